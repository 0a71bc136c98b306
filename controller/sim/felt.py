"""A rendered table under the real recogniser, with hands that reach across it."""

from collections.abc import Callable, Sequence
from random import Random

from controller.sim.mishaps import Rates
from controller.sim.surface import Piece, Surface
from controller.station.camera import Lookout
from controller.station.station import Station
from controller.table.events import DEALING_ZONE
from controller.table.tuning import CAMERA
from vision.fakes import DealingWindow, Felt
from vision.recogniser import Recogniser
from vision.sources import Frame

REACH_SECONDS = 0.25


class _Troubled:
    """The overhead camera, whose frames are now and then blurred or crossed by a hand."""

    def __init__(self, felt: Felt, rate: float, chance: Random) -> None:
        self._felt, self._rate, self._chance = felt, rate, chance
        self.fault: str | None = None

    def newest(self, now: float) -> Frame | None:
        if self._chance.random() < self._rate:
            if self._chance.random() < 0.5:
                self._felt.blur()
            else:
                self._felt.reach(self._chance.randrange(4), 0.01)
        frame, self.fault = self._felt.newest(now), self._felt.fault
        return frame

    def close(self) -> None:
        """The picture is still there when the program starts again."""


class Cloth(Surface):
    tuning = CAMERA
    deals_in_turn = True

    def __init__(self, rates: Rates, chance: Random, clock: Callable[[], float]) -> None:
        super().__init__(rates, chance, clock)
        deck = chance.randrange(1 << 30)
        self._felt, self._window = Felt(deck), DealingWindow(deck)
        self._recogniser = Recogniser()
        self.overhead: Lookout | None = None

    def connect(self, station: Station) -> None:
        camera = _Troubled(self._felt, self._rates.missed, self._chance)
        self.overhead = Lookout(camera, self._recogniser, self._felt.calibration)
        self._window.plug()
        station.sources += [
            self.overhead,
            Lookout(self._window, self._recogniser, self._window.calibration),
        ]

    def unplug(self, seconds: float) -> None:
        self._felt.unplug(seconds)

    def lay(
        self,
        zone: int,
        pieces: Sequence[Piece],
        hidden: Sequence[Piece] = (),
        face_down: bool = False,
    ) -> None:
        super().lay(zone, pieces)
        if zone == DEALING_ZONE:
            self._window.show(pieces[0].card)
        else:
            self._felt.lay(zone, {piece: piece.card for piece in pieces}, hidden, face_down)
            self._felt.reach(zone, REACH_SECONDS)

    def lift(self, zone: int, pieces: Sequence[Piece] | None = None) -> None:
        super().lift(zone, pieces)
        if zone == DEALING_ZONE:
            self._window.clear()
        else:
            self._felt.lift(zone, pieces)
            self._felt.reach(zone, REACH_SECONDS)

    def spread(self, zone: int) -> None:
        self._felt.spread(zone)
        self._felt.reach(zone, REACH_SECONDS)
