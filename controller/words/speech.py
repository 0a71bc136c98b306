"""Puts texts and their facts into one language."""

import gettext
from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import accumulate
from unicodedata import east_asian_width

import polib

from controller.rules.cards import Card, Rank, Suit
from controller.rules.moves import Reading
from controller.rules.seats import Seat, Team
from controller.words import names
from controller.words.text import Joined, Text

# In Latin letters, of which a Chinese character takes two.
WIDEST_NAME = 12


class Language(StrEnum):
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
    """Words a text, or any fact that a text may hold. A plain string stays as it is.

    Seats and teams go by the names of their `players`, where those are given.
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
            case tuple():
                return " ".join(map(self, fact))
            case Seat():
                return shortened(self._name(fact)) or self(names.COMPASS[fact])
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
        return any(map(self._name, team.seats))

    def _name(self, seat: Seat) -> str:
        return self.players[seat] if self.players else ""


def say(fact: object, language: Language) -> str:
    """With seats and teams named by the compass."""
    return Wording(language)(fact)


def plain_number(value: float) -> float:
    """2, and not 2.0 or 2.0000001."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def shortened(name: str) -> str:
    """A long name is cut, since it would otherwise shrink every line that it stands in."""
    widths = list(accumulate(1 + (east_asian_width(each) in "WF") for each in name))
    if not widths or widths[-1] <= WIDEST_NAME:
        return name
    return name[: bisect_right(widths, WIDEST_NAME - 2)].rstrip() + "…"
