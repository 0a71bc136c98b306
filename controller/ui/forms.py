"""A form: its fields, and its choices, each of which carries a command."""

import math
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from controller.views.standings import Grid
from controller.words.errors import WordedError
from controller.words.speech import Wording
from controller.words.text import Text

C = TypeVar("C")
LARGEST_NUMBER = 10_000
SAVE, YES = Text("Save"), Text("Yes")
CHANGED = Text("This has changed since you opened it. Check it, and try again")


class FormError(WordedError):
    """A field holds what will not do."""


@dataclass(frozen=True, slots=True)
class TextField:
    label: object
    value: str = ""

    def read(self, typed: str) -> str:
        return " ".join(typed.split())

    def shown(self, words: Wording) -> dict[str, object]:
        return {"kind": "text", "value": self.value}


@dataclass(frozen=True, slots=True)
class Checkbox:
    label: object
    value: bool = False

    def read(self, typed: str) -> bool:
        return bool(typed)

    def shown(self, words: Wording) -> dict[str, object]:
        return {"kind": "flag", "value": "on" * self.value}


@dataclass(frozen=True, slots=True)
class NumberField:
    label: object
    value: float | None = None
    whole: bool = True
    needed: bool = False
    limits: tuple[int, int] = (-LARGEST_NUMBER, LARGEST_NUMBER)

    def read(self, typed: str) -> float | None:
        """Return the number, or None for an empty field that is not needed. Raises FormError."""
        if not (typed := unicodedata.normalize("NFKC", typed).strip()) and not self.needed:
            return None
        try:
            found = int(typed) if self.whole else float(typed)
        except ValueError:
            found = math.nan
        least, most = self.limits
        if math.isnan(found):
            raise FormError(Text("{what}: that is no number which will do", what=self.label))
        if not least <= found <= most:
            raise FormError(
                Text("{what}: give {least} to {most}", what=self.label, least=least, most=most)
            )
        return found

    def shown(self, words: Wording) -> dict[str, object]:
        return {"kind": "number", "value": "" if self.value is None else words(self.value)}


@dataclass(frozen=True, slots=True)
class Dropdown:
    label: object
    options: Mapping[Any, object]
    """Each value, with its label."""
    value: object = None
    """Nothing is chosen at first, unless this is one of the options."""

    def read(self, typed: str) -> object:
        """Return the value whose place in the list was sent. Raises FormError."""
        by_place = {str(place): value for place, value in enumerate(self.options)}
        if typed not in by_place:
            raise FormError(Text("Choose: {what}", what=self.label))
        return by_place[typed]

    def shown(self, words: Wording) -> dict[str, object]:
        place = str(list(self.options).index(self.value)) if self.value in self.options else ""
        return {"kind": "choice", "value": place, "options": [*map(words, self.options.values())]}


Field = TextField | Checkbox | NumberField | Dropdown


@dataclass(frozen=True, slots=True)
class Choice(Generic[C]):
    label: object
    command: C
    submits: bool = True
    """Whether the command is given the fields' values, by their names."""


@dataclass(frozen=True, slots=True)
class Form(Generic[C]):
    title: object
    choices: Mapping[str, Choice[C]]
    fields: Mapping[str, Field] = field(default_factory=dict)
    lines: tuple[object, ...] = ()
    grid: Grid = ()
    if_stale: Text = CHANGED
    """What to say to somebody who sends the form with another stamp."""

    @property
    def stamp(self) -> str:
        """Changes when a choice would come to do something else than it did when it was shown."""
        options = [[*each.options] for each in self.fields.values() if isinstance(each, Dropdown)]
        meaning = [each.command for each in self.choices.values()], options
        return f"{zlib.crc32(repr(meaning).encode(errors='replace')):x}"

    def read(self, typed: Mapping[str, str]) -> dict[str, object]:
        """Return each field's value. Raises FormError."""
        return {name: each.read(typed.get(name, "")) for name, each in self.fields.items()}

    def shown(self, words: Wording) -> dict[str, object]:
        """Return the form as a page draws it."""
        return {
            "title": words(self.title),
            "stamp": self.stamp,
            "lines": list(map(words, self.lines)),
            "grid": [list(map(words, row)) for row in self.grid],
            "fields": [
                {"name": name, "label": words(each.label), **each.shown(words)}
                for name, each in self.fields.items()
            ],
            "actions": [
                {"name": name, "label": words(each.label), "submits": each.submits}
                for name, each in self.choices.items()
            ],
        }
