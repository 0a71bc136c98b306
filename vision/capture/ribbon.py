"""A Raspberry Pi camera module, through picamera2."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from vision.capture.device import (
    FRAME_RATE,
    READ_SECONDS,
    CameraDevice,
    CameraError,
    steady_exposure,
)
from vision.pixels import Picture

FOCUS_MANUAL, FOCUS_CONTINUOUS, FLICKER_MANUAL = 0, 2, 1
NEAREST_TABLE = 3.5
"""The nearest focus to try, in dioptres. No camera sees a whole table from under 29 cm."""
LENS_TOLERANCE = 0.02


class RibbonDevice(CameraDevice):
    """The Pi's camera module of that number, on its ribbon cable."""

    # `read` itself waits for the lens. One more picture lets it come to rest.
    lens_frames = 1

    def __init__(self, number: int, size: tuple[int, int], mains_hz: int) -> None:
        from picamera2 import Picamera2

        # Opening a camera that is not there leaks a file descriptor.
        if number >= len(Picamera2.global_camera_info()):
            raise CameraError("no ribbon camera is found; switch off, and check its cable")
        self._lens: float | None = None
        self._camera, self._mains_hz = Picamera2(number), mains_hz
        try:
            self._start(size)
        except BaseException:
            self._camera.close()
            raise

    def _start(self, size: tuple[int, int]) -> None:
        camera = self._camera
        mode = _full_field(camera.sensor_modes, size)
        camera.configure(
            camera.create_video_configuration(
                # picamera2's RGB888 is blue, green, red in memory.
                {"size": size, "format": "RGB888"},
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                controls={"FrameRate": min(FRAME_RATE, mode["fps"])},
                buffer_count=4,
            )
        )
        self._set(
            AfMode=FOCUS_CONTINUOUS,
            AeFlickerMode=FLICKER_MANUAL,
            AeFlickerPeriod=round(500_000 / self._mains_hz),
        )
        if lens := camera.camera_controls.get("LensPosition"):
            self.focus_range = lens[0], min(lens[1], NEAREST_TABLE)
        camera.start()

    def read(self) -> Picture:
        # The lens obeys some frames late. It may also stop short, so the wait is bounded.
        for _ in range(FRAME_RATE):
            (picture,), metadata = self._in_time(partial(self._camera.capture_arrays, ["main"]))
            lens = metadata.get("LensPosition", self._lens)
            if self._lens is None or abs(lens - self._lens) < LENS_TOLERANCE:
                break
        self._lens = None
        return np.asarray(picture)

    def close(self) -> None:
        self._camera.close()

    def expose(self, change: float, paper: tuple[float, float, float]) -> None:
        now = self._in_time(self._camera.capture_metadata)
        light = now["ExposureTime"] / 1e6 * now["AnalogueGain"] * change
        least, most, _ = self._camera.camera_controls["AnalogueGain"]
        seconds = steady_exposure(light / least, self._mains_hz)
        self._set(ExposureTime=round(seconds * 1e6), AnalogueGain=min(light / seconds, most))
        if gains := now.get("ColourGains"):
            blue, green, red = paper
            self._set(ColourGains=(gains[0] * green / red, gains[1] * green / blue))

    def focus(self, position: float) -> None:
        self._set(AfMode=FOCUS_MANUAL, LensPosition=position)
        self._lens = position

    def _set(self, **controls: object) -> None:
        """Set the given controls, leaving out those that this camera lacks."""
        known = self._camera.camera_controls.keys() & controls
        self._camera.set_controls({name: controls[name] for name in known})

    def _in_time(self, capture: Callable[..., Any]) -> Any:
        """Run a capture, and raise `CameraError` if it takes longer than `READ_SECONDS`."""
        try:
            return self._camera.wait(capture(wait=False), timeout=READ_SECONDS)
        except TimeoutError:
            # With the job still queued, closing the camera would wait for it too.
            self._camera.cancel_all_and_flush()
            raise CameraError("the ribbon camera gives no picture; check its cable") from None


def _full_field(modes: list[dict[str, Any]], size: tuple[int, int]) -> dict[str, Any]:
    """Return the smallest sensor mode that sees the sensor's whole width in enough pixels.

    Left to choose, libcamera takes Camera Module 2's 1080p mode, which is a crop.
    """
    widest = max(mode["crop_limits"][2] for mode in modes)
    whole = [mode for mode in modes if mode["crop_limits"][2] >= 0.98 * widest]
    whole.sort(key=lambda mode: mode["size"])
    return next((mode for mode in whole if mode["size"][0] >= size[0]), whole[-1])
