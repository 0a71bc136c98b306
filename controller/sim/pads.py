"""Four RFID pads, whose tags detune each other, miss sweeps and are overheard by a neighbour."""

from collections.abc import Callable, Sequence
from math import exp, log10
from random import Random

from controller.exchange.decks import all_tags
from controller.rules.seats import SEATS
from controller.sim.mishaps import Readers
from controller.sim.surface import FANNED, PIECES, Arrangement, PhysicalCard, Surface
from controller.station.station import Station
from hardware.fakes.feig import FakeFeig
from hardware.fakes.ports import FakePort
from hardware.feig import Antenna, FeigReader

TAGS = {piece.tag: piece.card for piece in PIECES}


class FakePads(Surface):
    def __init__(self, rng: Random, clock: Callable[[], float]) -> None:
        super().__init__(rng, clock)
        # By pad, the chance that each tag answers a sweep.
        self._answering: list[dict[PhysicalCard, float]] = [{} for _ in self.lying]
        self._damage: dict[PhysicalCard, float] = {}
        self._silent_until: dict[PhysicalCard, float] = {}
        self._swept_at = [0.0] * len(self.lying)
        self._wires = [
            FakePort(f"simulated reader {seat.value}", FakeFeig([Antenna(seat)], self.field), clock)
            for seat in SEATS
        ]

    def fit(self, readers: Readers) -> None:
        super().fit(readers)
        worn = self._rng.sample(PIECES, readers.dead_tags + readers.weak_tags)
        self._damage = {piece: readers.headroom * self._rng.uniform(0.4, 0.8) for piece in worn}
        self._damage |= dict.fromkeys(worn[: readers.dead_tags], 10 * readers.headroom)

    def connect(self, station: Station) -> None:
        station.tags = all_tags({"simulated": TAGS})
        station.sources += [
            FeigReader(wire.link(), [Antenna(seat)]) for seat, wire in enumerate(self._wires)
        ]

    def unplug(self, seconds: float) -> None:
        self._rng.choice(self._wires).unplug(seconds)

    def lay(
        self,
        zone: int,
        cards: Sequence[PhysicalCard],
        arrangement: Arrangement = FANNED,
        hidden: Sequence[PhysicalCard] = (),
    ) -> None:
        super().lay(zone, cards)
        rng, overlap = self._rng, arrangement.overlap
        for place, piece in enumerate(cards):
            sides = place, len(cards) - 1 - place
            coils = sum(overlap * (1 - overlap**side) / (1 - overlap) for side in sides)
            loss = self.readers.detuning * log10(1 + coils) + arrangement.distance
            answers = self._answers(piece, loss + 0.08 * len(self.lying[zone]))
            covered = rng.choice((0, 0.02)) if piece in hidden else 1
            self._answering[zone][piece] = answers * covered
            if zone < len(SEATS) and rng.random() < self.readers.cross_read:
                neighbour = (zone + rng.choice((1, 3))) % len(SEATS)
                self._answering[neighbour][piece] = answers * rng.random() ** 1.5

    def lift(self, zone: int, cards: Sequence[PhysicalCard] | None = None) -> None:
        for piece in [p for p in self.lying[zone] if cards is None or p in cards]:
            for answering in self._answering:
                answering.pop(piece, None)
        super().lift(zone, cards)

    def spread(self, zone: int, cards: Sequence[PhysicalCard]) -> None:
        for piece in filter(self.lying[zone].__contains__, cards):
            self._answering[zone][piece] = self._answers(piece, self.readers.detuning / 4)

    def field(self, zone: int) -> list[str]:
        """Return the tags that one sweep finds."""
        rng, readers, now = self._rng, self.readers, self._clock()
        dropout, found = readers.dropout * (now - self._swept_at[zone]), []
        self._swept_at[zone] = now
        for piece, answers in self._answering[zone].items():
            if dropout and rng.random() < dropout:
                self._silent_until[piece] = now + rng.uniform(0.3, 4)
            if rng.random() < answers and now >= self._silent_until.get(piece, 0):
                found.append(piece.tag)
        if rng.random() < readers.stray and (stray := rng.choice(PIECES)) not in self._damage:
            found.append(stray.tag)
        return list(dict.fromkeys(found))

    def _answers(self, piece: PhysicalCard, loss: float) -> float:
        readers = self.readers
        margin = self._rng.gauss(readers.headroom - loss, readers.placing)
        margin -= self._damage.get(piece, 0)
        return (1 - readers.missed) / (1 + exp(min(-margin / readers.noise, 50)))
