"""What the simulated players' hands do, and a log of what they meant by it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import NamedTuple

from controller.rules.seats import SEATS, Seat
from controller.sim.room import Room
from controller.sim.script import Script
from controller.sim.surface import FANNED, Arrangement, PhysicalCard


class IntendedCard(NamedTuple):
    """A card that was laid as part of a play, or with no `trick` as a bid or tribute."""

    at: float
    piece: PhysicalCard
    zone: Seat
    trick: int | None
    play: int


@dataclass(slots=True)
class ActedDeal:
    """What really happened in one deal, and when."""

    script: Script
    began: float
    intended: list[IntendedCard] = field(default_factory=list)
    # When the hands were drawn and sorted, when the play stopped, and when the shuffle began.
    drawn: float = inf
    ended: float = inf
    shuffled: float = inf
    # How many plays were made one by one, if the rest was claimed or conceded.
    stopped_after: int | None = None
    thrown_in: bool = False


class Gestures:
    """Nothing here may read the table's state."""

    def __init__(self, room: Room, rng: Random) -> None:
        self.room, self.rng = room, rng
        self.mishaps: Counter[str] = Counter()
        self.hands: list[list[PhysicalCard]] = [[] for _ in SEATS]
        # The tricks that have been gathered.
        self.old_tricks: list[list[tuple[Seat, Sequence[PhysicalCard]]]] = []
        # Where each card lies, and what stands for the gesture that put it there.
        self._placed: dict[PhysicalCard, tuple[int, object]] = {}

    def happens(self, habit: str) -> bool:
        happens = bool(self.rng.random() < getattr(self.room.evening.habits, habit))
        self.mishaps[habit] += happens
        return happens

    def pause(self, least: float, most: float) -> None:
        self.room.wait(self.rng.uniform(least, most))

    def pause_about(self, median: float) -> None:
        self.room.wait(median * self.rng.lognormvariate(0, self.room.evening.tempo.spread))

    def in_hand(self, seat: Seat) -> list[PhysicalCard]:
        """Return those of a seat's cards that it has not put down."""
        return [piece for piece in self.hands[seat] if piece not in self._placed]

    def lies(self, piece: PhysicalCard) -> bool:
        return piece in self._placed

    def squared(self) -> Arrangement:
        """Return some way for a pile to lie face down."""
        return Arrangement(self.rng.uniform(0.6, 0.98), self.rng.uniform(0, 6), face_up=False)

    def put(
        self,
        zone: int,
        cards: Sequence[PhysicalCard],
        arrangement: Arrangement = FANNED,
        hidden: Sequence[PhysicalCard] = (),
    ) -> object:
        """Move cards to a zone from wherever they are, and return a token for this gesture."""
        self.take(cards)
        if cards:
            self.room.surface.lay(zone, cards, arrangement, hidden)
        self._placed |= dict.fromkeys(cards, (zone, token := object()))
        return token

    def take(self, cards: Sequence[PhysicalCard], put_by: object = None) -> None:
        """Take cards off the table: all of these, or those that a gesture has left there."""
        by_zone: dict[int, list[PhysicalCard]] = {}
        for piece in filter(self._placed.__contains__, cards):
            if put_by in (None, self._placed[piece][1]):
                by_zone.setdefault(self._placed.pop(piece)[0], []).append(piece)
        for zone, lifted in by_zone.items():
            self.room.surface.lift(zone, lifted)

    def leave(
        self,
        zone: int,
        cards: Sequence[PhysicalCard],
        seconds: float,
        arrangement: Arrangement = FANNED,
    ) -> None:
        """Put cards down for a while, during which the game goes on."""
        token = self.put(zone, cards, arrangement)
        self.room.plan(seconds, lambda: self.take(cards, token))

    def show(
        self,
        zone: int,
        cards: Sequence[PhysicalCard],
        seconds: float,
        arrangement: Arrangement = FANNED,
    ) -> None:
        """Put cards down while everybody waits."""
        self.put(zone, cards, arrangement)
        self.room.wait(seconds)
        self.take(cards)

    def clear(self) -> None:
        self.take(list(self._placed))
