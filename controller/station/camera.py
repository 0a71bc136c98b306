"""A camera as a source of scans."""

import threading
import time
from collections import deque
from itertools import count

from controller.rules.cards import Card
from controller.table.events import Scan, Sighting
from vision.calibration import Calibration
from vision.recogniser import Recogniser
from vision.sources import Frame, Source
from vision.watcher import Watcher

FRAME_SECONDS = 0.066
_lookouts = count()


class Lookout:
    """Advances by `step(now)`, which takes as long as recognising does."""

    def __init__(
        self, source: Source, recogniser: Recogniser, calibration: Calibration | None
    ) -> None:
        self.source, self.recogniser = source, recogniser
        self.frame: Frame | None = None
        self._due = float("-inf")
        self.calibrate(calibration)

    def calibrate(self, calibration: Calibration | None) -> None:
        self.calibration = calibration
        # Places are numbered afresh, and must not be taken for those in the log.
        run = f"{time.time_ns():x}.{next(_lookouts)}"
        self._watching = (Watcher(calibration, self.recogniser), run) if calibration else None

    def step(self, now: float) -> list[Scan]:
        if now < self._due:
            return []
        self._due = now + FRAME_SECONDS
        self.frame = self.source.newest(now)
        if not (watching := self._watching):
            return []
        watcher, run = watching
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
        return [self._scans.popleft() for _ in range(len(self._scans))]

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=2)
        self._lookout.close()

    def _run(self) -> None:
        while not self._stop.wait(0.01):
            self._scans.extend(self._lookout.step(time.monotonic()))
