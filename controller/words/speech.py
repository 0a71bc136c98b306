"""Puts texts and their facts into one language."""

import gettext
from enum import StrEnum
from functools import cache
from importlib.resources import files
from io import BytesIO

import polib

from controller.rules.cards import Card, Rank, Suit
from controller.rules.moves import Reading
from controller.rules.seats import Seat, Team
from controller.words import names
from controller.words.text import Joined, Text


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


def say(fact: object, language: Language) -> str:
    """Word a text, or any fact that a text may hold. A plain string stays as it is."""
    match fact:
        case Text(template, facts):
            worded = {name: say(value, language) for name, value in facts}
            return _catalogue(language).gettext(template).format(**worded)
        case Joined(parts, between):
            return between.join(say(part, language) for part in parts)
        case tuple():
            return " ".join(say(part, language) for part in fact)
        case Seat():
            return say(names.SEATS[fact], language)
        case Team():
            return say(names.TEAMS[fact], language)
        case Rank():
            return say(names.rank(fact), language)
        case Suit():
            return names.SUIT_SIGNS[fact]
        case Card():
            return say(fact.suit or "", language) + say(fact.rank, language)
        case Reading():
            return say(names.reading(fact), language)
    return str(fact)
