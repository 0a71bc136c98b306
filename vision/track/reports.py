"""What a watcher says of the table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class SeenCard:
    # The card's identity for as long as it lies on the table.
    number: int
    # What it may be, each with its chance, the likeliest first. None if it is seen but unread.
    names: tuple[tuple[str, float], ...]
    # The chance that it has just been laid, and is neither a phantom nor an old card.
    new: float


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


@dataclass(frozen=True, slots=True)
class CannotRead:
    """No card can be read. It is said again every few seconds for as long as that lasts."""

    since: float
    cause: Hindrance


Report = CardsLaid | CardsGone | Shuffling | CannotRead
