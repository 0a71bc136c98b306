"""A rendered table under the real recogniser, with hands that reach across it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from controller.rules.deal import Stage
from controller.sim.surface import FANNED, Arrangement, PhysicalCard, Surface
from controller.station.devices.camera import CameraScanner
from controller.station.setup.viewfinder import preview
from controller.station.station import Feature, Station
from controller.tracker.pads import DEALING_ZONE
from controller.ui.actions import (
    Action,
    CloseAll,
    Invoke,
)
from controller.ui.menus.entries import MenuEntry, MenuGroup
from controller.words.text import Text
from display.scene import Picture, Scene
from vision.detect.recogniser import Recogniser
from vision.pixels import Frame
from vision.render.fakes import FakeDealingCamera, FakeOverheadCamera

REACH_SECONDS = 0.25


class _UnreliableCamera:
    """The overhead camera, whose frames are now and then blurred or crossed by a hand."""

    def __init__(self, camera: FakeOverheadCamera, rate: Callable[[], float], rng: Random) -> None:
        self._camera, self._rate, self._rng = camera, rate, rng
        self.fault: str | None = None

    def newest(self, now: float) -> Frame | None:
        if self._rng.random() < self._rate():
            if self._rng.random() < 0.5:
                self._camera.blur()
            else:
                self._camera.reach(self._rng.randrange(4), 0.01)
        frame, self.fault = self._camera.newest(now), self._camera.fault
        return frame

    def close(self) -> None:
        """Leave the fake camera on, so that it is still there when the program starts again."""


class CameraInset(Feature):
    """Shows the camera's picture beside the table. The menu switches it off and on."""

    def __init__(self, station: Station, scanner: CameraScanner) -> None:
        self._station, self._scanner = station, scanner
        self._on = True
        self._shown: tuple[object, Picture] | None = None

    def entries(self) -> Sequence[MenuEntry]:
        label = Text("Show or hide the camera")
        return [MenuEntry("inset", label, Invoke(CameraInset._switch), MenuGroup.TABLE)]

    def _switch(self) -> Action:
        self._on = not self._on
        return CloseAll()

    def step(self, now: float) -> None:
        frame = self._scanner.frame
        if self._on and frame and (self._shown is None or self._shown[0] is not frame.picture):
            self._shown = frame.picture, preview(frame.picture)
            self._station.redraw()

    def decorate(self, scene: Scene) -> Scene:
        deal = self._station.table.deal
        # Two returned cards (还贡) are revealed together, and until then each is secret.
        secret = deal is not None and deal.stage is Stage.RETURN
        return (
            replace(scene, inset=self._shown[1])
            if self._on and self._shown and not secret
            else scene
        )


class RenderedTable(Surface):
    """A simulated table whose cards are drawn by the fake cameras and read by the real pipeline."""

    camera = True
    deals_in_turn = True

    def __init__(self, rng: Random, clock: Callable[[], float]) -> None:
        super().__init__(rng, clock)
        deck = rng.randrange(1 << 30)
        self._camera, self._dealing_camera = FakeOverheadCamera(deck), FakeDealingCamera(deck)
        self._recogniser = Recogniser()
        self.overhead: CameraScanner | None = None

    def connect(self, station: Station) -> None:
        camera = _UnreliableCamera(self._camera, lambda: self.readers.missed, self._rng)
        self.overhead = CameraScanner(camera, self._recogniser)
        self._dealing_camera.plug()
        station.sources += [
            self.overhead,
            CameraScanner(
                self._dealing_camera,
                self._recogniser,
                self._dealing_camera.calibration,
                dealing=True,
            ),
        ]

    def features(self, station: Station) -> list[Feature]:
        assert self.overhead
        return [CameraInset(station, self.overhead)]

    def unplug(self, seconds: float) -> None:
        self._camera.unplug(seconds)

    def lay(
        self,
        zone: int,
        pieces: Sequence[PhysicalCard],
        lie: Arrangement = FANNED,
        hidden: Sequence[PhysicalCard] = (),
    ) -> None:
        super().lay(zone, pieces)
        if zone == DEALING_ZONE:
            self._dealing_camera.show(pieces[0].card)
            return
        if not lie.held:
            self._camera.lay(zone, {piece: piece.card for piece in pieces}, hidden, not lie.face_up)
        self._camera.reach(zone, REACH_SECONDS)

    def scatter(self, zone: int, pieces: Sequence[PhysicalCard]) -> None:
        super().lay(zone, pieces)
        for piece in pieces:
            self._camera.lay(zone, {piece: piece.card}, face_down=True)
        self._camera.reach(zone, 2 * REACH_SECONDS)

    def lift(self, zone: int, pieces: Sequence[PhysicalCard] | None = None) -> None:
        super().lift(zone, pieces)
        if zone == DEALING_ZONE:
            self._dealing_camera.clear()
        else:
            self._camera.lift(zone, pieces)
            self._camera.reach(zone, REACH_SECONDS)

    def spread(self, zone: int, pieces: Sequence[PhysicalCard]) -> None:
        self._camera.spread(zone)
        self._camera.reach(zone, REACH_SECONDS)
