"""A USB camera. OpenCV takes its pictures, and V4L2 its controls, of which OpenCV lacks some."""

import fcntl
import os
import struct
from contextlib import suppress
from enum import IntEnum

import cv2

from vision.capture.device import CameraDevice, CameraError, steady_exposure
from vision.capture.webcams import ask_for_format
from vision.pixels import Picture

# From the kernel's videodev2.h and v4l2-controls.h.
GET_CONTROL, SET_CONTROL, QUERY_CONTROL = 0xC008561B, 0xC008561C, 0xC0445624
VALUE, QUERY = struct.Struct("Ii"), struct.Struct("I36xii20x")
MANUAL, AUTOMATIC = 1, 3
EXPOSURE_UNIT = 0.0001


class Control(IntEnum):
    """The V4L2 numbers of the controls that are used."""

    MAINS = 0x00980918
    EXPOSURE_MODE = 0x009A0901
    EXPOSURE = 0x009A0902
    FOCUS = 0x009A090A
    AUTOFOCUS = 0x009A090C


class UsbDevice(CameraDevice):
    """A USB webcam. A camera that lacks a control, as cheap cameras do, is used without it."""

    def __init__(self, path: str, size: tuple[int, int], mains_hz: int) -> None:
        self._path, self._mains_hz = path, mains_hz
        self._capture = cv2.VideoCapture(path, cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(f"cannot open camera {path}")
        ask_for_format(self._capture, size)
        self._rows = round(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        self._controls = os.open(path, os.O_RDWR)
        # A camera remembers what the last program set.
        self._set(Control.MAINS, 1 if mains_hz == 50 else 2)
        self._set(Control.EXPOSURE_MODE, AUTOMATIC)
        self._set(Control.AUTOFOCUS, 1)
        self.focus_range = self._range(Control.FOCUS)

    def read(self) -> Picture:
        got, picture = self._capture.read()
        if not got:
            raise CameraError(f"camera {self._path} gives no picture")
        # OpenCV 4.11, which Bookworm gets, leaves a frame flat if it needed no converting.
        return picture if picture.ndim == 3 else picture.reshape(self._rows, -1, 3)

    def close(self) -> None:
        self._capture.release()
        os.close(self._controls)

    def expose(self, change: float, paper: tuple[float, float, float]) -> None:
        if not (limits := self._range(Control.EXPOSURE)):
            return
        _, now = VALUE.unpack(
            fcntl.ioctl(self._controls, GET_CONTROL, VALUE.pack(Control.EXPOSURE, 0))
        )
        # With no gain to make up the rest, round to the nearer pulse, leaning to the darker.
        seconds = now * EXPOSURE_UNIT * change
        seconds = steady_exposure(
            seconds * (1.3 if seconds > 0.4 / self._mains_hz else 1), self._mains_hz
        )
        self._set(Control.EXPOSURE_MODE, MANUAL)
        self._set(Control.EXPOSURE, min(max(seconds / EXPOSURE_UNIT, limits[0]), limits[1]))

    def focus(self, position: float) -> None:
        self._set(Control.AUTOFOCUS, 0)
        self._set(Control.FOCUS, position)

    def _set(self, control: Control, value: float) -> None:
        with suppress(OSError):
            fcntl.ioctl(self._controls, SET_CONTROL, VALUE.pack(control, round(value)))

    def _range(self, control: Control) -> tuple[float, float] | None:
        """Return a control's least and greatest value, or None if the camera lacks it."""
        try:
            answer = fcntl.ioctl(self._controls, QUERY_CONTROL, QUERY.pack(control, 0, 0))
        except OSError:
            return None
        _, least, most = QUERY.unpack(answer)
        return least, most
