"""A camera on the network, such as an old phone with a camera app: RTSP, or MJPEG over HTTP."""

import re

import cv2

from vision.devices.device import READ_SECONDS, CameraError, Device
from vision.film import fitted, silence_decoders
from vision.pixels import Picture

SCHEMES = ("rtsp", "rtsps", "http", "https")
OPEN_SECONDS = 8


def without_secrets(source: str) -> str:
    """A source's name as it may be shown or logged. An address can hold a password."""
    return re.sub(r"(?<=://).*@", "", source).partition("?")[0]


class StreamDevice(Device):
    def __init__(self, address: str) -> None:
        silence_decoders()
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
        return fitted(picture)

    def close(self) -> None:
        self._capture.release()
