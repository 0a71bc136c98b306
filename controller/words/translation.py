"""Translates a `Text`, and the cards, seats and other values in it, into one language."""

import gettext
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from io import BytesIO

import polib

from controller.rules.cards import Card, Rank, Suit
from controller.rules.moves import Reading
from controller.rules.seats import Seat, Team
from controller.words import names
from controller.words.shortening import shortened
from controller.words.text import Joined, Seated, Text


class Language(StrEnum):
    """A language of the table. Its value is the name of its folders and its setting."""

    CHINESE = "zh"
    ENGLISH = "en"


@cache
def _catalogue(language: Language) -> gettext.NullTranslations:
    catalogue = gettext.NullTranslations()
    if language is not Language.ENGLISH:
        for source in files("controller.words").joinpath(language).iterdir():
            compiled = polib.pofile(source.read_text(encoding="utf-8")).to_binary()
            catalogue.add_fallback(gettext.GNUTranslations(BytesIO(compiled)))
    return catalogue


@dataclass(frozen=True, slots=True)
class Wording:
    """A callable that turns a `Text`, or any value that a text may hold, into a string.

    A plain string stays as it is. Seats and teams go by the names in `players`, where those are
    given, and otherwise by the compass.
    """

    language: Language
    players: tuple[str, ...] = ()

    def __call__(self, fact: object) -> str:
        match fact:
            case Text(template, facts):
                worded = {name: self(value) for name, value in facts}
                return _catalogue(self.language).gettext(template).format(**worded)
            case Joined(parts, between):
                return between.join(map(self, parts))
            case Seated(inner, players):
                return Wording(self.language, players)(inner)
            case tuple():
                return " ".join(map(self, fact))
            case Seat():
                return shortened(self._name(fact), self.players) or self(names.COMPASS[fact])
            case Team() if self.is_named(fact):
                return self(Text("{one} & {other}", one=fact.seats[0], other=fact.seats[1]))
            case Team():
                return self(names.TEAMS[fact])
            case Rank():
                return self(names.rank(fact))
            case Suit():
                return names.SUIT_SIGNS[fact]
            case Card():
                return self(fact.suit or "") + self(fact.rank)
            case Reading():
                return self(names.reading(fact))
            case float():
                return str(plain_number(fact))
        return str(fact)

    def is_named(self, team: Team) -> bool:
        """Return whether either player of a team has a name."""
        return any(map(self._name, team.seats))

    def _name(self, seat: Seat) -> str:
        return self.players[seat] if self.players else ""


def say(fact: object, language: Language) -> str:
    """Return a `Text` or other value as a string, with seats and teams named by the compass."""
    return Wording(language)(fact)


def plain_number(value: float) -> float:
    """Round a number for display: 2, and not 2.0 or 2.0000001."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded
