"""The physical cards, and the table top that they are laid on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from controller.rules.cards import PACK, Card, Cards
from controller.sim.mishaps import Readers
from controller.station.station import Feature, Station


@dataclass(frozen=True, slots=True)
class PhysicalCard:
    """One physical card."""

    tag: str
    card: Card


PIECES = tuple(
    PhysicalCard(f"E0040150{0x5A00 + number:08X}", card) for number, card in enumerate(PACK)
)


def pieces_for(cards: Cards, among: Iterable[PhysicalCard]) -> list[PhysicalCard]:
    left, found = list(among), []
    for card in cards:
        found.append(next(piece for piece in left if piece.card is card))
        left.remove(found[-1])
    return found


@dataclass(frozen=True, slots=True)
class Arrangement:
    """How some cards lie."""

    # The share of each card that the next one covers.
    overlap: float = 0.35
    # How many decibels weaker their tags are than in the middle of a pad.
    distance: float = 0
    face_up: bool = True
    # They are still in a hand, which is near the table.
    held: bool = False


FANNED, STACKED = Arrangement(), Arrangement(0.97, face_up=False)


class Surface(ABC):
    """The table top, and the sensor below or above it."""

    camera = False
    # Whether tracked cards pass one dealing place in turn, not each seat's own zone.
    deals_in_turn = False

    def __init__(self, rng: Random, clock: Callable[[], float]) -> None:
        self._rng, self._clock = rng, clock
        self.readers = Readers()
        self.lying: list[list[PhysicalCard]] = [[] for _ in range(5)]

    def fit(self, readers: Readers) -> None:
        """Change the equipment, as for another evening."""
        self.readers = readers

    def connect(self, station: Station) -> None:
        """Give a station the real drivers, with this surface below them."""
        raise NotImplementedError

    @abstractmethod
    def unplug(self, seconds: float) -> None: ...

    @abstractmethod
    def spread(self, zone: int, cards: Sequence[PhysicalCard]) -> None:
        """Open out the latest fan, in which these cards were hidden."""

    def features(self, station: Station) -> list[Feature]:
        """What this surface adds to the window."""
        return []

    def lay(
        self,
        zone: int,
        cards: Sequence[PhysicalCard],
        arrangement: Arrangement = FANNED,
        hidden: Sequence[PhysicalCard] = (),
    ) -> None:
        """Lay cards that lie nowhere else. The `hidden` ones are wholly under another."""
        self.lying[zone] += cards

    def scatter(self, zone: int, cards: Sequence[PhysicalCard]) -> None:
        """Lay cards face down and apart, as in a shuffle."""
        self.lay(zone, cards, Arrangement(self._rng.uniform(0.2, 0.8), face_up=False))

    def lift(self, zone: int, cards: Sequence[PhysicalCard] | None = None) -> None:
        """Take these cards away, or all of them."""
        self.lying[zone] = [p for p in self.lying[zone] if cards is not None and p not in cards]

    def clear(self) -> None:
        for zone, lying in enumerate(self.lying):
            if lying:
                self.lift(zone)
