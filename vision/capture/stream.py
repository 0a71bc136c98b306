"""A camera on the network, such as an old phone with a camera app: RTSP, or MJPEG over HTTP."""

import os
import re

import cv2

from vision.capture.device import READ_SECONDS, CameraDevice, CameraError
from vision.capture.video import LONGEST_SIDE
from vision.pixels import Picture, resized

SCHEMES = ("rtsp", "rtsps", "http", "https")
OPEN_SECONDS = 8


def without_secrets(source: str) -> str:
    """Return a source's name as it may be shown: of an address, only the scheme and the host.

    Camera apps put passwords before the host, in the path and in the query.
    """
    scheme, found, rest = source.partition("://")
    if not found:
        return source
    host = re.match(r"(\[[\w:]+\]|[\w.-]+)(:\d+)?", rest.rpartition("@")[2])
    # Where an @ follows a slash, the host cannot be told from the password.
    is_plain = host and not re.search("[/?#].*@", rest)
    return f"{scheme}://{host[0] if host and is_plain else '…'}"


def _silence_decoders() -> None:
    """Keep FFmpeg and OpenCV from printing lines of their own, with the address in them."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # Bookworm's OpenCV has this at its top level.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)


class StreamDevice(CameraDevice):
    """An RTSP or MJPEG stream. Its exposure and focus cannot be set from here."""

    def __init__(self, address: str) -> None:
        _silence_decoders()
        self._name = without_secrets(address)
        limits = [
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(1000 * OPEN_SECONDS)),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(1000 * READ_SECONDS)),
        ]
        self._capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)
        if not self._capture.isOpened():
            raise CameraError(f"no video at {self._name}; is the camera's app running?")

    def read(self) -> Picture:
        got, picture = self._capture.read()
        if not got:
            raise CameraError(f"the video at {self._name} has stopped")
        shrink = max(picture.shape) / LONGEST_SIDE
        rows, columns = picture.shape[:2]
        return resized(picture, columns / shrink, rows / shrink) if shrink > 1 else picture

    def close(self) -> None:
        self._capture.release()
