"""Opponents of three strengths, all from the hint engine's ranking."""

from collections.abc import Sequence
from enum import StrEnum
from random import Random

from controller.bots.view import Suggestion
from controller.rules.moves import Move


class Strength(StrEnum):
    BEGINNER = "beginner"
    CLUB = "club"
    EXPERT = "expert"


# How often each takes any of the engine's few suggestions, and not its first.
_CARELESS = {Strength.BEGINNER: 0.7, Strength.CLUB: 0.25, Strength.EXPERT: 0.0}


def chosen(advice: Sequence[Suggestion], strength: Strength, rng: Random) -> Move | None:
    """Return the move that an opponent makes, given the suggestions with the best first."""
    if not advice:
        return None
    is_careless = _CARELESS[strength] and rng.random() < _CARELESS[strength]
    return (rng.choice(advice) if is_careless else advice[0]).move
