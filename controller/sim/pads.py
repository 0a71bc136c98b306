"""Four RFID pads, each on its own FEIG reader, that miss tags and overhear their neighbours."""

from collections.abc import Callable, Sequence
from random import Random

from controller.rules.seats import SEATS
from controller.sim.mishaps import Rates
from controller.sim.surface import PIECES, Piece, Surface
from controller.station.station import Station
from controller.store.decks import all_tags
from hardware.fakes.feig import FakeFeig
from hardware.fakes.wire import Wire
from hardware.feig import Antenna, FeigReader

TAGS = {piece.tag: piece.card for piece in PIECES}


class Pads(Surface):
    def __init__(self, rates: Rates, chance: Random, clock: Callable[[], float]) -> None:
        super().__init__(rates, chance, clock)
        # The share of sweeps that a tag can answer, where others lie squarely on it.
        self._muffled: dict[Piece, float] = {}
        self._wires = [
            Wire(f"simulated reader {seat.value}", FakeFeig([Antenna(seat)], self.field), clock)
            for seat in SEATS
        ]

    def connect(self, station: Station) -> None:
        station.tags = all_tags({"simulated": TAGS})
        station.sources += [
            FeigReader(wire.link(), [Antenna(seat)]) for seat, wire in enumerate(self._wires)
        ]

    def unplug(self, seconds: float) -> None:
        self._chance.choice(self._wires).unplug(seconds)

    def lay(
        self,
        zone: int,
        pieces: Sequence[Piece],
        hidden: Sequence[Piece] = (),
        stacked: bool = False,
    ) -> None:
        super().lay(zone, pieces)
        self._muffled |= dict.fromkeys(pieces, 1 / len(pieces) ** 0.7 if stacked else 1)
        self._muffled |= dict.fromkeys(hidden, 0)

    def spread(self, zone: int) -> None:
        self._muffled |= dict.fromkeys(self.latest[zone], 1)

    def field(self, zone: int) -> list[str]:
        """The tags that one sweep finds."""
        random, rates = self._chance.random, self._rates
        found = [p for p in self.lying[zone] if random() < (1 - rates.missed) * self._muffled[p]]
        if random() < rates.stray:
            neighbour = SEATS[(zone + self._chance.choice((1, 3))) % 4]
            near = self.lying[neighbour] or self.held(neighbour)
            found += [self._chance.choice(near)] if near else []
        return [piece.tag for piece in found]
