"""A video file read once from start to end, on its own clock."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from vision.pixels import Frame, Picture, resized

LONGEST_SIDE = 1920
"""Larger frames are shrunk to this."""
SILENT = 0
MISSING_SECONDS = 2.0
"""A file that ends this long before its header says it should was cut off."""


def silence_decoders() -> None:
    """FFmpeg and OpenCV would print lines of their own beside our one."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # Bookworm's OpenCV has this at its top level.
    getattr(cv2.utils, "logging", cv2).setLogLevel(SILENT)


def fitted(picture: Picture) -> Picture:
    shrink = max(picture.shape) / LONGEST_SIDE
    rows, columns = picture.shape[:2]
    return resized(picture, columns / shrink, rows / shrink) if shrink > 1 else picture


class Film:
    """A `Source` whose newest frame is the one that `times` has come to. Raises ValueError."""

    def __init__(self, path: Path) -> None:
        silence_decoders()
        self._path, self._capture = path, cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            raise ValueError(f"{path}: not a video, or one whose recording was never finished")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self._rate = self._capture.get(cv2.CAP_PROP_FPS) or 25
        self._length = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) / self._rate
        self._frames, self._at = 0, 0.0
        self._frame: Frame | None = None
        self.fault: str | None = None

    @property
    def progress(self) -> float:
        return min(1, self._at / self._length) if self._length > 0 else 0

    def times(self) -> Iterator[float]:
        while self._capture.grab():
            # Phones vary their frame rate, so the file's own times are used where it has them.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._at = stamp if stamp > self._at or not self._frames else self._at + 1 / self._rate
            self._frames += 1
            yield self._at
        if not self._frames:
            raise ValueError(f"{self._path}: the video has no picture that can be read")
        if max(self._at, self._frames / self._rate) < self._length - MISSING_SECONDS:
            raise ValueError(
                f"{self._path}: the video is cut off or damaged after {self._at:.0f} s"
                f" of {self._length:.0f}"
            )

    def newest(self, now: float) -> Frame | None:
        if self._frames and not (self._frame and self._frame.at == self._at):
            got, picture = self._capture.retrieve()
            self._frame = Frame(fitted(picture), self._at) if got else None
        return self._frame

    def close(self) -> None:
        self._capture.release()
