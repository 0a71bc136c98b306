"""The reports that a watcher makes about the table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class SeenCard:
    """One physical card that has come into view."""

    number: int
    """The card's identity for as long as it lies on the table."""
    names: tuple[tuple[str, float], ...]
    """What the card may be, with chances, the likeliest first. Empty if the card is unread."""
    new: float
    """The chance that the card has just been laid, and is neither a phantom nor an old card."""


@dataclass(frozen=True, slots=True)
class CardsLaid:
    """Cards that came to rest together at `since`, with the chance that each seat laid them."""

    since: float
    cards: tuple[SeenCard, ...]
    seats: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class CardsGone:
    """Cards that were lifted, swept away or turned over."""

    numbers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Shuffling:
    """The cards are being shuffled on the table."""

    since: float


Hindrance = Literal["dark", "blur", "small"]
"""What keeps every card from being read."""


@dataclass(frozen=True, slots=True)
class CannotRead:
    """No card can be read. The report is repeated every few seconds for as long as that lasts."""

    since: float
    cause: Hindrance


Report = CardsLaid | CardsGone | Shuffling | CannotRead
