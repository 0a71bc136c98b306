"""Four RFID pads, each on its own FEIG reader, that miss tags and overhear their neighbours."""

from collections.abc import Callable, Sequence
from random import Random

from controller.rules.seats import SEATS
from controller.sim.mishaps import Rates
from controller.sim.surface import PIECES, Piece, Surface
from controller.station.station import Station
from controller.table.tuning import RFID
from hardware.fakes.feig import FakeFeig
from hardware.fakes.wire import Wire
from hardware.feig import Antenna, FeigReader

TAGS = {piece.tag: piece.card for piece in PIECES}


class Pads(Surface):
    tuning = RFID

    def __init__(self, rates: Rates, chance: Random, clock: Callable[[], float]) -> None:
        super().__init__(rates, chance, clock)
        self._hidden: set[Piece] = set()
        self._wires = [
            Wire(f"simulated reader {seat.value}", FakeFeig([Antenna(seat)], self.field), clock)
            for seat in SEATS
        ]

    def connect(self, station: Station) -> None:
        station.tags = TAGS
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
        face_down: bool = False,
    ) -> None:
        super().lay(zone, pieces)
        self._hidden = (self._hidden - set(pieces)) | set(hidden)

    def spread(self, zone: int) -> None:
        self._hidden -= set(self.latest[zone])

    def field(self, zone: int) -> list[str]:
        """The tags that one sweep finds."""
        random, rates = self._chance.random, self._rates
        found = [p for p in self.lying[zone] if p not in self._hidden and random() >= rates.missed]
        if random() < rates.stray:
            neighbour = SEATS[(zone + self._chance.choice((1, 3))) % 4]
            near = self.lying[neighbour] or self.held(neighbour)
            found += [self._chance.choice(near)] if near else []
        return [piece.tag for piece in found]
