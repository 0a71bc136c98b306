"""The physical cards, and the table top that they are laid on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from controller.rules.cards import PACK, Card, Cards
from controller.rules.seats import Seat
from controller.sim.mishaps import Rates
from controller.station.station import Feature, Station


@dataclass(frozen=True, slots=True)
class Piece:
    """One physical card."""

    tag: str
    card: Card


PIECES = tuple(Piece(f"E0040150{0x5A00 + number:08X}", card) for number, card in enumerate(PACK))


def pieces_for(cards: Cards, among: Iterable[Piece]) -> list[Piece]:
    left, found = list(among), []
    for card in cards:
        found.append(next(piece for piece in left if piece.card is card))
        left.remove(found[-1])
    return found


class Surface(ABC):
    """The table top, and the sensor below or above it."""

    camera = False
    # Whether tracked cards pass one dealing place in turn, not each seat's own zone.
    deals_in_turn = False

    def __init__(self, rates: Rates, chance: Random, clock: Callable[[], float]) -> None:
        self._rates, self._chance, self._clock = rates, chance, clock
        self.lying: list[list[Piece]] = [[] for _ in range(5)]
        self.latest: list[list[Piece]] = [[] for _ in self.lying]
        # Cards in the players' hands, which a reader may glimpse.
        self.held: Callable[[Seat], Sequence[Piece]] = lambda seat: ()

    @abstractmethod
    def connect(self, station: Station) -> None:
        """Give a station the real drivers, with this surface below them."""

    @abstractmethod
    def unplug(self, seconds: float) -> None: ...

    @abstractmethod
    def spread(self, zone: int) -> None:
        """Open out the latest cards, so that none is hidden."""

    def features(self, station: Station) -> list[Feature]:
        """What this surface adds to the window."""
        return []

    def lay(
        self,
        zone: int,
        pieces: Sequence[Piece],
        hidden: Sequence[Piece] = (),
        stacked: bool = False,
    ) -> None:
        """In a fan that covers the `hidden` ones, or `stacked` squarely and face down."""
        self.lying[zone] += pieces
        self.latest[zone] = list(pieces)

    def scatter(self, zone: int, pieces: Sequence[Piece]) -> None:
        """Face down and apart, as in a shuffle."""
        self.lay(zone, pieces)

    def lift(self, zone: int, pieces: Sequence[Piece] | None = None) -> None:
        """Take these cards away, or all of them."""
        self.lying[zone] = [p for p in self.lying[zone] if pieces is not None and p not in pieces]

    def clear(self) -> None:
        for zone, lying in enumerate(self.lying):
            if lying:
                self.lift(zone)
