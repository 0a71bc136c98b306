"""Turns what a camera's watcher reports into evidence for the tracker."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from controller.rules.cards import Card
from controller.rules.seats import SEATS, Seat
from controller.station.station import CameraHindered, CameraState, DeviceEvent
from controller.tracker.evidence import (
    BLIND_SECONDS,
    Blind,
    CardId,
    Dealt,
    Guess,
    Laid,
    Left,
    ShuffleSeen,
    Sighting,
)
from controller.tracker.pads import DEALING_ZONE
from vision.calibration import Calibration
from vision.capture.sources import FULL_HD, Camera, FrameSource
from vision.detect.annotation import blurred_around
from vision.detect.cards import DetectedCard
from vision.detect.recogniser import Recogniser
from vision.edges import PictureEdge
from vision.pixels import Box, Frame, Picture, Point
from vision.track.dealing import DealingWatcher
from vision.track.jokers import JokerCorrections, JokerFigures
from vision.track.reports import CannotRead, CardsGone, CardsLaid, SeenCard, Shuffling
from vision.track.watcher import LOOK_SECONDS, OverheadWatcher

T = TypeVar("T")
DEALING_SECONDS = 0.066


class CameraScanner:
    """An evidence source that watches one camera, overhead or `dealing`.

    Each `step` takes as long as recognising does. The overhead camera needs no calibration, but the
    dealing camera sees nothing without one.
    """

    def __init__(
        self,
        source: FrameSource,
        recogniser: Recogniser,
        calibration: Calibration | None = None,
        dealing: bool = False,
        south: PictureEdge | None = None,
        jokers: JokerCorrections | None = None,
    ) -> None:
        self.source, self.recogniser, self._dealing = source, recogniser, dealing
        self.frame: Frame | None = None
        self._south, self.jokers = south, jokers or JokerCorrections()
        self._due = float("-inf")
        self._online: bool | None = None
        self._seen_at: float | None = None
        self._jobs: deque[Callable[[], None]] = deque()
        self.calibrate(calibration)

    def calibrate(self, calibration: Calibration | None) -> None:
        """Start watching afresh with this calibration."""
        self.calibration = calibration
        watcher: OverheadWatcher | DealingWatcher | None = OverheadWatcher(
            self.recogniser, calibration, self._south, JokerFigures(self.jokers)
        )
        if self._dealing:
            watcher = (
                DealingWatcher(self.recogniser, calibration.index_height) if calibration else None
            )
        # Cards are numbered afresh, and must not be taken for those in the log.
        run = f"{time.time_ns():x}"
        self._watching = watcher, run

    def set_south(self, south: PictureEdge) -> None:
        """Say at which edge of the overhead camera's picture south sits."""
        self._south = south
        if isinstance(watcher := self._watching[0], OverheadWatcher):
            watcher.south = south

    def edge_of(self, seat: Seat) -> PictureEdge:
        """Return the edge of the overhead camera's picture at which a seat is."""
        watcher, _ = self._known(())
        picture = Box.of(self.frame.picture) if self.frame else Box(0, 0, *FULL_HD)
        return watcher.seat_edges(picture)[seat]

    def lying(self) -> list[DetectedCard]:
        """Return the cards that show as they lie under the overhead camera."""
        return self._known(())[0].cards

    def blur_hands(self, picture: Picture) -> Picture:
        """Return the camera's picture, blurred wherever no card is known to lie."""
        return blurred_around(picture, [] if self._dealing else self.lying())

    def corners_of(self, card_ids: Iterable[CardId]) -> list[Point]:
        """Return the picture's points at the corners of these cards, if they still lie there."""
        watcher, numbers = self._known(card_ids)
        cards = map(watcher.card, numbers)
        return [corner for card in cards if card for corner in card.outline()]

    def correct(self, card_ids: Iterable[CardId], joker: Card) -> None:
        """Tell the watcher that these cards turned out to be that joker.

        If the watcher had misnamed them, the next step replaces `jokers`.
        """
        watcher, numbers = self._known(card_ids)

        def learn() -> None:
            if sum(watcher.jokers.correct(number, joker) for number in numbers):
                self.jokers = watcher.jokers.corrections

        self._jobs.append(learn)

    def forget_jokers(self) -> None:
        """Forget every joker's figure and correction."""
        self.jokers = JokerCorrections()
        self._known(())[0].jokers = JokerFigures()

    def _known(self, card_ids: Iterable[CardId]) -> tuple[OverheadWatcher, list[int]]:
        """Return the overhead watcher, and its numbers for those of the cards that it reported."""
        watcher, run = self._watching
        assert isinstance(watcher, OverheadWatcher)
        parts = (card_id.partition(":") for card_id in card_ids)
        return watcher, [int(number) for each, _, number in parts if each == run]

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Queue work for the next step, since only the stepping thread may use the recogniser."""
        future: Future[T] = Future()

        def job() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._jobs.append(job)
        return future

    def step(self, now: float) -> list[DeviceEvent]:
        """Do the queued work, look at the newest frame if a look is due, and return the signals."""
        while self._jobs:
            self._jobs.popleft()()
        if now < self._due:
            return []
        self._due = now + (DEALING_SECONDS if self._dealing else LOOK_SECONDS)
        self.frame = frame = self.source.newest(now)
        found: list[DeviceEvent] = []
        if self._online != (frame is not None):
            self._online = frame is not None
            found.append(CameraState((DEALING_ZONE,) if self._dealing else SEATS, self._online))
        if frame and not frame.focusing:
            last, self._seen_at = self._seen_at, now
            if last is not None and now - last > BLIND_SECONDS and not self._dealing:
                found.append(Blind(now, last))
            found += self._watch(frame, now)
        return found

    def _watch(self, frame: Frame, now: float) -> Iterator[DeviceEvent]:
        """Give the watcher a frame, and yield its reports as signals."""
        watcher, run = self._watching

        def sighting(seen: SeenCard) -> Sighting:
            faces = tuple(Guess(Card(name), chance) for name, chance in seen.names)
            return Sighting(f"{run}:{seen.number}", faces, seen.new)

        for report in watcher.step(frame) if watcher else ():
            match report:
                case SeenCard():
                    yield Dealt(now, sighting(report))
                case CardsLaid(since, cards, seats):
                    yield Laid(now, since, tuple(map(sighting, cards)), seats, face_up=True)
                case CardsGone(numbers):
                    yield Left(now, tuple(f"{run}:{number}" for number in numbers))
                case Shuffling(since):
                    yield ShuffleSeen(now, since)
                case CannotRead(since, cause):
                    yield CameraHindered(since, cause)
        if isinstance(self.source, Camera) and isinstance(watcher, OverheadWatcher):
            self.source.cards = watcher.in_plain_view

    def close(self) -> None:
        self.source.close()


class BackgroundScanner:
    """Steps a scanner on a thread, so that recognising never holds up the screen."""

    def __init__(self, scanner: CameraScanner) -> None:
        self._scanner = scanner
        self._signals: deque[DeviceEvent] = deque()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="scanner", daemon=True)
        self._thread.start()

    def step(self, now: float) -> list[DeviceEvent]:
        """Return the signals that the thread has gathered since the last call."""
        if not self._thread.is_alive():
            raise RuntimeError("the camera's thread has died")
        return [self._signals.popleft() for _ in range(len(self._signals))]

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=2)
        self._scanner.close()

    def _run(self) -> None:
        while not self._stop.wait(0.01):
            self._signals.extend(self._scanner.step(time.monotonic()))
