"""Recordings as a station's source and clock: a tape of the text bridge, or a video."""

import math
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol

from controller.exchange.json_lines import read_lines
from controller.station.devices.fault_notices import CAUTIONS
from controller.station.station import CameraHindered, DeviceEvent, EvidenceSource
from controller.tracker.evidence import LIKELY, Laid
from controller.words.text import Text
from hardware import bridge_lines
from hardware.events import ButtonEdge, Sweep
from vision import edges
from vision.track.reports import Hindrance

if TYPE_CHECKING:
    from vision.detect.recogniser import Recogniser


class Recording(EvidenceSource, Protocol):
    """An evidence source that is read from a file, and also gives the station its clock."""

    def times(self) -> Iterator[float]:
        """Yield each time at which to step the station. Raise ValueError where the file is bad."""

    @property
    def progress(self) -> float:
        """The share of the recording that has been read, from 0 to 1."""


class Tape:
    """A recording of an RFID bridge.

    Each line is a time in seconds and what the bridge sent, as in `12.35 $SCAN,0,1*1E`.
    """

    def __init__(self, path: Path, file: BinaryIO, tags: Container[str]) -> None:
        self._path, self._file, self._tags = path, file, tags
        self._has_tags = self._fits_map = False
        self._size = max(path.stat().st_size, 1)
        self._due: list[DeviceEvent] = []

    @property
    def progress(self) -> float:
        return self._file.tell() / self._size

    def times(self) -> Iterator[float]:
        now = -math.inf
        for line in read_lines(self._file):
            try:
                at, signal = _read(line.text(), now)
            except ValueError as error:
                yield from [now] if self._due else []
                raise ValueError(f"{self._path}, line {line.number}: {error}") from None
            if self._due and at > now:
                yield now
            now = at
            self._due += [self._of_this_deck(signal)] if signal else []
        if now == -math.inf:
            raise ValueError(f"{self._path}: the tape is empty")
        if self._has_tags and not self._fits_map:
            raise ValueError(f"{self._path}: none of its tags is in the tag map")
        yield now

    def _of_this_deck(self, signal: Sweep | ButtonEdge) -> Sweep | ButtonEdge:
        """Return the signal, but with no tags until some tag of the tag map has been seen.

        So the wrong tag map gets one error at the end, and not a warning for every card.
        """
        if self._fits_map or not isinstance(signal, Sweep) or not signal.tags:
            return signal
        self._fits_map, self._has_tags = any(tag in self._tags for tag in signal.tags), True
        return signal if self._fits_map else replace(signal, tags=frozenset())

    def step(self, now: float) -> list[DeviceEvent]:
        due, self._due = self._due, []
        return due

    def close(self) -> None:
        self._file.close()


def _read(text: str, latest: float) -> tuple[float, Sweep | ButtonEdge | None]:
    """Return a line's time and signal. A comment has the `latest` time and no signal."""
    if text.lstrip().startswith("#"):
        return latest, None
    stamp, *sent = text.split(maxsplit=1)
    try:
        at = float(stamp)
    except ValueError:
        at = math.nan
    if not math.isfinite(at):
        raise ValueError("a line must begin with its time in seconds, as in 12.35 $SCAN,0,1*1E")
    if at < latest:
        raise ValueError(f"the time runs backwards, from {latest:g} to {at:g}")
    event = bridge_lines.decode("".join(sent).strip().encode(), at)
    return at, None if isinstance(event, bridge_lines.PadFault) else event


class Video:
    """A film from above the table, given to a camera's scanner frame by frame."""

    def __init__(
        self,
        path: Path,
        south: edges.PictureEdge | None = None,
        recogniser: "Recogniser | None" = None,
    ) -> None:
        # OpenCV takes a second to load, which a tape need not spend.
        from controller.station.devices.camera import CameraScanner
        from vision.capture.video import VideoReader
        from vision.detect.recogniser import Recogniser

        self._film = VideoReader(path)
        self.scanner = CameraScanner(self._film, recogniser or Recogniser(), south=south)
        self.saw_cards = False
        self.hindrance: Hindrance | None = None

    @property
    def progress(self) -> float:
        return self._film.progress

    def times(self) -> Iterator[float]:
        return self._film.times()

    def step(self, now: float) -> list[DeviceEvent]:
        signals = self.scanner.step(now)
        for signal in signals:
            self.hindrance = signal.cause if isinstance(signal, CameraHindered) else self.hindrance
            if isinstance(signal, Laid):
                self.saw_cards |= any(card.faces and card.new > LIKELY for card in signal.cards)
        return signals

    def why_unread(self) -> Text:
        """Return why plays may not have been seen. Ask once the video has ended."""
        from vision.track.hindrances import hindrance_in

        frame = self.scanner.frame
        cause = self.hindrance or (frame and hindrance_in(frame.picture))
        return CAUTIONS[cause] if cause else Text("No card is laid face up near enough to be read")

    def close(self) -> None:
        self.scanner.close()
