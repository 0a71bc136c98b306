"""A video file read once from start to end, on its own clock."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vision.pixels import Frame, Picture

LONGEST_SIDE = 1920
"""Larger frames are shrunk to this."""
MISSING_SECONDS = 2.0
"""A file that ends this long before its header says it should was cut off."""
USUAL_RATE = 25


class VideoReader:
    """Decodes a video file. It raises ValueError if the file is no video or is cut off.

    It is a `FrameSource` whose newest frame is the frame that `times` has come to.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            # The whitelist keeps a playlist that is named as a video off the network.
            self._file = av.open(f"file:{path}", options={"protocol_whitelist": "file"})
            self._stream = self._file.streams.video[0]
        except (av.FFmpegError, IndexError):
            cause = "not a video, or one whose recording was never finished"
            raise ValueError(f"{path}: {cause}") from None
        self._length = (self._file.duration or 0) / av.time_base
        if self._stream.frames and self._stream.duration and self._stream.time_base:
            # A cut AVI file has its first length only in its count of frames, one for each tick.
            ticks = max(self._stream.duration, self._stream.frames)
            self._length = float(ticks * self._stream.time_base)
        self.interval = 1 / float(self._stream.average_rate or USUAL_RATE)
        self._at, self._reformatter = 0.0, VideoReformatter()
        self._decoded: av.VideoFrame | None = None
        self._frame: Frame | None = None
        self.fault: str | None = None

    @property
    def progress(self) -> float:
        """The share of the video that has been decoded, from 0 to 1."""
        return min(1, self._at / self._length) if self._length > 0 else 0

    def times(self) -> Iterator[float]:
        """Decode each frame in turn and yield its time. Only `newest` makes pixels of a frame."""
        start = None
        for frame in self._frames():
            # Phones vary their frame rate, so the file's own times are used where it has them.
            start = (frame.time or 0) if start is None else start
            stamp = (frame.time or 0) - start
            self._at = stamp if stamp > self._at or not self._decoded else self._at + self.interval
            self._decoded = frame
            yield self._at
        if not self._decoded:
            raise ValueError(f"{self._path}: the video has no picture that can be read")

    def _frames(self) -> Iterator[av.VideoFrame]:
        """Yield what can be decoded, and then raise an error if the file is cut off."""
        start, end = (self._file.start_time or 0) / av.time_base, 0.0
        try:
            # Sound counts towards a file's length, and may outlast the pictures.
            for packet in self._file.demux():
                if packet.dts is not None and packet.time_base:
                    end = max(end, float((packet.dts + (packet.duration or 0)) * packet.time_base))
                yield from self._decode(packet) if packet.stream is self._stream else ()
        except av.FFmpegError:
            pass
        if self._decoded and end - start < self._length - MISSING_SECONDS:
            raise ValueError(
                f"{self._path}: the video is cut off or damaged after {self._at:.0f} s"
                f" of {self._length:.0f}"
            )

    def _decode(self, packet: "av.Packet[Any]") -> list[av.VideoFrame]:
        try:
            return self._stream.decode(packet)
        except av.InvalidDataError:
            # The frames after a damaged one are still worth having.
            return []

    def newest(self, now: float) -> Frame | None:
        """Return the frame that was last decoded, turned upright. `now` is not used."""
        if self._decoded and not (self._frame and self._frame.at == self._at):
            self._frame = Frame(self._pixels(self._decoded), self._at)
        return self._frame

    def close(self) -> None:
        self._file.close()

    def _pixels(self, frame: av.VideoFrame) -> Picture:
        shrink = max(1, max(frame.width, frame.height) / LONGEST_SIDE)
        width, height = (max(1, round(side / shrink)) for side in (frame.width, frame.height))
        picture = self._reformatter.reformat(frame, width, height, "bgr24").to_ndarray()
        return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))
