"""Rooms with sensors but no table, which keep the evidence that a table would be given."""

from collections.abc import Callable
from math import inf
from random import Random

from controller.exchange.decks import all_tags
from controller.fitting.camera_reports import ReportingCamera
from controller.rules.seats import SEATS, Seat
from controller.sim import pads
from controller.sim.room import Room
from controller.sim.surface import PIECES, PhysicalCard, Surface
from controller.tracker.evidence import CardId, Evidence, Pressed
from controller.tracker.pads import SweepInterpreter
from hardware.events import ButtonName

PRESS_SECONDS = 0.075


class RecordingRoom(Room):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface)
        self.evidence: list[Evidence] = []
        # The physical card behind each identity in the evidence. A phantom has none.
        self.card_by_id: dict[CardId, PhysicalCard] = {}

    def push(self, seat: Seat, name: ButtonName) -> None:
        self.evidence.append(Pressed(self.now, seat, declines=name == "pass"))
        self.wait(PRESS_SECONDS)

    def restart(self) -> None:
        self.surface.unplug(2)

    def _run_until(self, end: float, next_at: Callable[[], float], act: Callable[[], None]) -> None:
        """Carry out the plans, and the sensor's own acts, in the order of their times."""
        while (at := min(next_at(), self._plans[0][0] if self._plans else inf)) <= end:
            self.now = max(self.now, at)
            self._carry_out_plans()
            if next_at() <= self.now:
                act()
        self.now = end


class _Antennas(pads.FakePads):
    """Pads with no cables, whose readers may all fall silent."""

    silent_until = 0.0

    def unplug(self, seconds: float) -> None:
        self.silent_until = self._clock() + seconds


class PadRoom(RecordingRoom):
    """Each pad has its own reader, or one reader sweeps them in turn."""

    def __init__(self, rng: Random) -> None:
        self._antennas, self._rng = _Antennas(rng, lambda: self.now), rng
        super().__init__(self._antennas)
        self.card_by_id = {piece.tag: piece for piece in PIECES}
        self._tags, self._pads = all_tags({"simulated": pads.TAGS}), SweepInterpreter()
        # For each reader: when its sweep ends, of which pad, and what it has found.
        self._sweeps: list[tuple[float, int, list[str]]] = []

    def wait(self, seconds: float) -> None:
        if not self._sweeps:
            zones = SEATS[:1] if self.evening.readers.multiplexed else SEATS
            self._sweeps = [(zone / 50, zone, []) for zone in zones]
        self._run_until(self.now + seconds, lambda: self._sweeps[0][0], self._end_sweep)

    def _end_sweep(self) -> None:
        readers, (_, zone, found) = self.evening.readers, self._sweeps.pop(0)
        if cut_short := bool(found) and self._rng.random() < readers.cut_short:
            found = found[: self._rng.randrange(len(found))]
        if self.now >= self._antennas.silent_until:
            tags = {tag: self._tags[tag] for tag in found}
            self.evidence += self._pads.sweep(zone, self.now, tags, not cut_short)
        zone = (zone + readers.multiplexed) % len(SEATS)
        found = self._antennas.field(zone)
        seconds = readers.sweep_seconds + readers.tag_seconds * len(found)
        self._sweeps.append((self.now + seconds, zone, found))
        self._sweeps.sort()


class CameraRoom(RecordingRoom):
    def __init__(self, rng: Random, perfect: bool) -> None:
        self._camera = ReportingCamera(rng, lambda: self.now, perfect)
        super().__init__(self._camera)
        self.card_by_id = self._camera.card_by_id

    def wait(self, seconds: float) -> None:
        camera = self._camera
        self._run_until(
            self.now + seconds, camera.next_at, lambda: self.evidence.extend(camera.report())
        )
