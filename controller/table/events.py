"""What reaches the table from its devices."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from controller.rules.cards import Card, Cards
from controller.rules.seats import Seat

DEALING_ZONE = 4
# What tells one physical card from its twin: a tag, or a place in the picture.
Mark = str
Health = Literal["complete", "partial", "offline"]


@dataclass(frozen=True, slots=True)
class Sighting:
    mark: Mark
    card: Card
    sure: bool = True
    # What else an unsure card might be.
    others: Cards = ()


@dataclass(frozen=True, slots=True)
class Scan:
    zone: int
    at: float
    sightings: tuple[Sighting, ...]
    health: Health


class Button(StrEnum):
    PLAY = "play"
    PASS = "pass"
    HINT = "hint"


@dataclass(frozen=True, slots=True)
class Press:
    # None is the shared panel, the touch screen or the keyboard.
    seat: Seat | None
    button: Button
    at: float
    held: bool = False
