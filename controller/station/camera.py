"""A camera as a source of scans."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from typing import TypeVar

from controller.rules.cards import Card
from controller.table.events import Scan, Sighting
from vision.bumps import BumpDetector
from vision.calibration import Calibration
from vision.recogniser import Recogniser
from vision.sources import Frame, Source
from vision.watcher import Watcher

T = TypeVar("T")
FRAME_SECONDS = 0.066
_lookouts = count()


class Lookout:
    """Advances by `step(now)`, which takes as long as recognising does."""

    def __init__(
        self, source: Source, recogniser: Recogniser, calibration: Calibration | None
    ) -> None:
        self.source, self.recogniser = source, recogniser
        self.frame: Frame | None = None
        self.bumped = False
        self._due = float("-inf")
        self._jobs: deque[Callable[[], None]] = deque()
        self.calibrate(calibration)

    def calibrate(self, calibration: Calibration | None) -> None:
        self.calibration = calibration
        # Places are numbered afresh, and must not be taken for those in the log.
        run = f"{time.time_ns():x}.{next(_lookouts)}"
        self._watching = calibration and (
            Watcher(calibration, self.recogniser),
            BumpDetector(calibration),
            run,
        )

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Have the next step do some other work with the recogniser, which one thread owns."""
        future: Future[T] = Future()

        def job() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._jobs.append(job)
        return future

    def step(self, now: float) -> list[Scan]:
        while self._jobs:
            self._jobs.popleft()()
        if now < self._due:
            return []
        self._due = now + FRAME_SECONDS
        self.frame = self.source.newest(now)
        if not (watching := self._watching):
            return []
        watcher, bumps, run = watching
        self.bumped = bumps.step(self.frame, now)
        return [
            Scan(
                reading.zone,
                now,
                tuple(
                    Sighting(f"{run}:{s.place}", Card(s.card), s.sure, tuple(map(Card, s.others)))
                    for s in reading.cards
                ),
                reading.health,
            )
            for reading in watcher.step(self.frame, now)
        ]

    def close(self) -> None:
        self.source.close()


class InBackground:
    """Steps a lookout on a thread, so that recognising never holds up the screen."""

    def __init__(self, lookout: Lookout) -> None:
        self._lookout = lookout
        self._scans: deque[Scan] = deque(maxlen=400)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lookout", daemon=True)
        self._thread.start()

    def step(self, now: float) -> list[Scan]:
        if not self._thread.is_alive():
            raise RuntimeError("the camera's thread has died")
        return [self._scans.popleft() for _ in range(len(self._scans))]

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=2)
        self._lookout.close()

    def _run(self) -> None:
        while not self._stop.wait(0.01):
            self._scans.extend(self._lookout.step(time.monotonic()))
