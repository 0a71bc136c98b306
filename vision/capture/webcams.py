"""Finds the webcams of any system, and reads them on Windows and macOS."""

import sys
from pathlib import Path

import cv2

from vision.capture.device import FRAME_RATE, CameraDevice, CameraError
from vision.pixels import Picture

STABLE_NAMES = Path("/dev/v4l/by-id")
MOST_WEBCAMS = 4


def find_webcams() -> list[str]:
    """Return a source for each webcam. Off Linux this opens each, so call it only when asked to."""
    if sys.platform == "linux":
        return sorted(map(str, STABLE_NAMES.glob("*-index0")))
    return [str(number) for number in range(MOST_WEBCAMS) if try_webcam(number)]


def try_webcam(number: int) -> bool:
    """Return whether a webcam opens. macOS asks for permission only on the main thread."""
    capture = _open(number)
    is_open = capture.isOpened()
    capture.release()
    return is_open


def ask_for_format(capture: cv2.VideoCapture, size: tuple[int, int]) -> None:
    """Ask a webcam for compressed pictures of this size."""
    # MJPG goes first: the size is chosen among the format's, and raw 1080p crawls.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    capture.set(cv2.CAP_PROP_FPS, FRAME_RATE)


def _open(number: int) -> cv2.VideoCapture:
    # Windows' default backend can take a minute to open a camera.
    backend = cv2.CAP_DSHOW if sys.platform == "win32" else cv2.CAP_ANY
    return cv2.VideoCapture(number, backend)


class PlainWebcam(CameraDevice):
    """A webcam on Windows or macOS. It keeps its own automatic exposure and focus."""

    def __init__(self, number: int, size: tuple[int, int]) -> None:
        self._number, self._capture = number, _open(number)
        if not self._capture.isOpened():
            raise CameraError(
                f"cannot open camera {number}; allow it in the system's privacy settings"
            )
        ask_for_format(self._capture, size)
        # DirectShow goes back to raw pictures whenever the size or the rate is set.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))

    def read(self) -> Picture:
        got, picture = self._capture.read()
        if not got:
            raise CameraError(f"camera {self._number} gives no picture")
        return picture

    def close(self) -> None:
        self._capture.release()
