"""Menus and forms as plain values: text, fields, and choices that each carry a command.

Every kind of field has `read`, which turns what was typed into a value, and `shown`, which returns
the field as JSON for a web page.
"""

import math
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Generic, TypeVar

from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.seats import Seat, Team
from controller.ui.views.faces import faces
from controller.words.errors import WordedError
from controller.words.text import Text
from controller.words.translation import Wording
from display.scene import Chart, ReplayFrame

Grid = tuple[tuple[object, ...], ...]
"""A table whose first row is its heading."""
C = TypeVar("C", covariant=True)
LARGEST_NUMBER = 10_000
SAVE, YES = Text("Save"), Text("Yes")
CHANGED = Text("This has changed since you opened it. Check it, and try again")


class FormError(WordedError):
    """What was typed into a field is not acceptable."""


@dataclass(frozen=True, slots=True)
class TextField:
    """A line of text. Runs of white space are read as one space."""

    label: object
    value: str = ""
    suggestions: tuple[str, ...] = ()

    def read(self, typed: str) -> str:
        return " ".join(typed.split())

    def shown(self, words: Wording) -> dict[str, object]:
        return {"kind": "text", "value": self.value, "options": self.suggestions}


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
    """A number within `limits`, which may be left empty unless it is `needed`."""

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
    """A choice of one value from a list."""

    label: object
    options: Mapping[Any, object]
    """Each value, with its label."""
    value: object = None
    """Nothing is chosen at first, unless this is one of the options."""

    def read(self, typed: str) -> object:
        """Return the option at the index that the page sent. Raises FormError."""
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
    """One button of a form: its label, the command that it carries, and what it shows beside."""

    label: object
    """A Text, or any fact that one may hold."""
    command: C
    value: object = None
    cards: Cards = ()
    submits: bool = False
    """Whether the command is given the fields' values, by their names."""
    minor: bool = False
    """It is no answer to the form's question, so a phone sets it apart from those."""
    kiosk_only: bool = False


@dataclass(frozen=True, slots=True)
class Tile:
    """A large labelled value, such as a level, that can be read from across the room."""

    label: object
    value: object
    team: Team | None = None


@dataclass(frozen=True, slots=True)
class Form(Generic[C]):
    """A menu or form, whose choices carry commands of type `C`.

    The kiosk, the phones, the slips and the organiser's page all draw this one value.
    """

    title: object
    choices: Mapping[str, Choice[C]]
    fields: Mapping[str, Field] = field(default_factory=dict)
    lines: tuple[object, ...] = ()
    grid: Grid = ()
    key: str = ""
    """Names the form to the parts of the program that look out for it."""
    tiles: tuple[Tile, ...] = ()
    cards: tuple[tuple[object, Cards], ...] = ()
    """Rows of cards, each after its label."""
    deal: Deal | None = None
    """The deal whose wildcards or trumps are marked, if not the one in play."""
    players: tuple[str, ...] | None = None
    """The names for its seats and teams, if not those of the form that led to it."""
    figure: object = None
    """A picture that the kiosk knows how to draw. Phones draw a chart and a replay."""
    focus: str | None = None
    """The choice at which the kiosk's highlight starts."""
    back: str | None = None
    """The choice that going back stands for."""
    large: bool = False
    """Its few choices fill the kiosk's screen."""
    latest_rows_first: bool = False
    """A grid of several pages opens at its end."""
    voters: tuple[Seat, ...] = ()
    """If there are any, only these seats' own buttons answer."""
    by_own_button: bool = False
    """A seat's own 出牌 takes the choice whose key is that seat's number."""
    lasting: bool = False
    """It changes no score, so on a phone it stays open when the score changes."""
    if_stale: Text = CHANGED
    """What to say to somebody who sends the form with another stamp."""

    @property
    def stamp(self) -> str:
        """A checksum of what the choices would do.

        A page sends the stamp back with a tap, so that a tap on a stale form can be refused.
        """
        options = [[*each.options] for each in self.fields.values() if isinstance(each, Dropdown)]
        meaning = [each.command for each in self.choices.values()], options
        return f"{zlib.crc32(repr(meaning).encode(errors='replace')):x}"

    def read(self, typed: Mapping[str, str]) -> dict[str, object]:
        """Return each field's value. Raises FormError."""
        return {name: each.read(typed.get(name, "")) for name, each in self.fields.items()}

    def shown(self, words: Wording) -> dict[str, object]:
        """Return the form as JSON for a web page, in the language of `words`."""

        def drawn(cards: Cards) -> list[dict[str, object]]:
            return list(map(asdict, faces(cards, self.deal)))

        return {
            "title": words(self.title),
            "stamp": self.stamp,
            "lines": list(map(words, self.lines)),
            "tiles": [(words(each.label), words(each.value), each.team) for each in self.tiles],
            "cards": [(words(label), drawn(cards)) for label, cards in self.cards],
            "grid": [list(map(words, row)) for row in self.grid],
            "chart": asdict(self.figure) if isinstance(self.figure, Chart) else None,
            "replay": asdict(self.figure) if isinstance(self.figure, ReplayFrame) else None,
            "fields": [
                {"name": name, "label": words(each.label), **each.shown(words)}
                for name, each in self.fields.items()
            ],
            "actions": [
                {
                    "name": name,
                    "label": words(each.label),
                    "value": "" if each.value is None else words(each.value),
                    "submits": each.submits,
                    "minor": each.minor,
                }
                for name, each in self.choices.items()
            ],
        }
