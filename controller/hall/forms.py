"""The organiser's forms as values. The page draws any, and sends back what was filled in."""

import math
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from controller.table.notices import NOT_NOW
from controller.views.standings import Grid
from controller.words.errors import WordedError
from controller.words.speech import Wording
from controller.words.text import Text
from display.web.messages import Json

T = TypeVar("T")
LARGEST_NUMBER = 10_000
# A form's name, and the numbers of what it is about.
Address = tuple[str, *tuple[int, ...]]


class FormError(WordedError):
    """A field holds what will not do."""


@dataclass(frozen=True, slots=True)
class Field:
    label: object
    kind: Literal["text", "number", "flag", "choice"]
    # Makes a value of what the page sends. Raises FormError.
    read: Callable[[str], Any]
    shown: object = ""
    options: Sequence[object] = ()


def text(label: object, value: str = "") -> Field:
    return Field(label, "text", lambda typed: " ".join(typed.split()), value)


def flag(label: object, value: bool) -> Field:
    return Field(label, "flag", bool, "on" * value)


def number(
    label: Text, value: float | None = None, whole: bool = True, needed: bool = False
) -> Field:
    def read(typed: str) -> float | None:
        if not (typed := unicodedata.normalize("NFKC", typed).strip()) and not needed:
            return None
        try:
            found = int(typed) if whole else float(typed)
        except ValueError:
            found = math.nan
        if not abs(found) <= LARGEST_NUMBER:
            raise FormError(Text("{what}: that is no number which will do", what=label))
        return found

    return Field(label, "number", read, "" if value is None else value)


def choice(label: object, options: Mapping[T, object], value: T | None = None) -> Field:
    keys = list(options)

    def read(typed: str) -> T:
        if typed not in map(str, range(len(keys))):
            raise FormError(Text("Choose: {what}", what=label))
        return keys[int(typed)]

    return Field(
        label, "choice", read, keys.index(value) if value in keys else "", [*options.values()]
    )


@dataclass(frozen=True, slots=True)
class Action:
    label: object
    # Given the fields by name. It says why not, or which form comes next, or nothing when done.
    act: Callable[..., Text | Address | None]
    # Whether it reads the fields.
    submits: bool = True


def link(label: object, *address: Any) -> Action:
    return Action(label, lambda: address, submits=False)


@dataclass(frozen=True, slots=True)
class Form:
    title: object
    actions: Mapping[str, Action]
    fields: Mapping[str, Field] = field(default_factory=dict)
    lines: tuple[object, ...] = ()
    grid: Grid = ()

    def shown(self, words: Wording) -> Json:
        return {
            "title": words(self.title),
            "lines": list(map(words, self.lines)),
            "grid": [list(map(words, row)) for row in self.grid],
            "fields": [
                {
                    "name": name,
                    "label": words(each.label),
                    "kind": each.kind,
                    "value": words(each.shown),
                    "options": list(map(words, each.options)),
                }
                for name, each in self.fields.items()
            ],
            "actions": [
                {"name": name, "label": words(each.label), "submits": each.submits}
                for name, each in self.actions.items()
            ],
        }

    def run(self, name: str, values: Mapping[str, str]) -> Text | Address | None:
        if not (action := self.actions.get(name)):
            return NOT_NOW.text
        try:
            read = self.fields.items() if action.submits else ()
            return action.act(**{key: each.read(values.get(key, "")) for key, each in read})
        except FormError as error:
            return error.cause
