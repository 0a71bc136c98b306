"""Cameras faked at the level of their drivers, with a model of light, flicker and focus."""

import errno
from collections import deque
from functools import cache, lru_cache
from types import SimpleNamespace

import cv2
import numpy as np

from vision.capture import usb
from vision.pixels import Box
from vision.render.fakes import FakeOverheadCamera

GAMMA = 2.2


@cache
def table():
    """Linear light: a corner of dark cloth, the same with a fan on it, and a box on the fan."""
    camera = FakeOverheadCamera(2)
    bare = camera.picture()
    camera.lay(0, {1: "S8", 2: "H9", 3: "CT"})
    view = Box.around([camera.position(0, 2)], 160).within(Box.of(bare))
    card = Box.around([camera.position(0, 3) - view.origin], 54)
    lights = [np.float32(view.cut(each) / 255) ** GAMMA for each in (bare, camera.picture())]
    return *lights, card


@cache
def brightest_cloth():
    return np.percentile(table()[0], 98)


@lru_cache(maxsize=64)
def exposed(cards, light, blur):
    """Return the table's picture. A camera that has settled asks for the same one every frame."""
    linear = cv2.GaussianBlur(np.minimum(table()[cards] * np.float32(light), 1), (0, 0), blur)
    return cv2.convertScaleAbs(cv2.pow(linear, 1 / GAMMA), alpha=255)


class Optics:
    """`lamp` is how bright the room is: at 1, paper is white in 20 ms. It pulses at 100 Hz."""

    lag = 5

    def __init__(self, sharp_at, blur_a_step):
        self.lamp, self.cards, self.frames = 1.0, False, 0
        self.automatic, self.seconds, self.gain = True, 0.02, 1.0
        # Each position that the lens was sent to, and the frame in which it will be there.
        self.orders = deque()
        self.lens, self.sharp_at, self.blur_a_step = 0, sharp_at, blur_a_step

    def send_lens(self, position):
        self.orders.append((self.frames + 1 + self.lag, position))

    def picture(self):
        self.frames += 1
        while self.orders and self.orders[0][0] <= self.frames:
            self.lens = self.orders.popleft()[1]
        if self.automatic:
            # As libcamera does, lift the brightest of the cloth to half scale.
            wanted = 0.5 / (brightest_cloth() * self.lamp / 0.02)
            self.seconds = min(wanted, 0.0334)
            self.gain = wanted / self.seconds
        start, pulse = self.frames / 14.9, 2 * np.pi * 100
        ripple = (np.sin(pulse * (start + self.seconds)) - np.sin(pulse * start)) / pulse
        light = self.lamp / 0.02 * (self.seconds + 0.9 * ripple) * self.gain
        blur = 0.01 + abs(self.lens - self.sharp_at) * self.blur_a_step
        return exposed(self.cards, round(float(light), 3), min(blur, 9))


class FakeWebcam(Optics):
    """Both the capture and its V4L2 controls. It has no gain to set."""

    def __init__(self, monkeypatch, lacks=()):
        super().__init__(sharp_at=70, blur_a_step=0.1)
        self.asked, self.controls, self.lacks = [], {}, lacks
        self.flat = False
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: self)
        monkeypatch.setattr(usb, "fcntl", self)
        files = SimpleNamespace(open=lambda *_: 0, close=lambda _: None, O_RDWR=0)
        monkeypatch.setattr(usb, "os", files)

    def isOpened(self):  # noqa: N802
        return True

    def set(self, setting, value):
        self.asked.append(setting)

    def get(self, setting):
        return {cv2.CAP_PROP_FRAME_HEIGHT: float(len(table()[0]))}[setting]

    def read(self):
        return True, self.picture().reshape(1, -1) if self.flat else self.picture()

    def release(self):
        pass

    def ioctl(self, _, request, packed):
        control, value = usb.VALUE.unpack(packed[:8])
        if control in self.lacks:
            raise OSError(errno.EINVAL, "no such control")
        if request == usb.QUERY_CONTROL:
            return usb.QUERY.pack(
                control, *((0, 250) if control == usb.Control.FOCUS else (3, 2047))
            )
        if request == usb.GET_CONTROL:
            return usb.VALUE.pack(control, round(self.seconds / usb.EXPOSURE_UNIT))
        self.controls[control] = value
        if control == usb.Control.EXPOSURE_MODE:
            self.automatic, self.gain = value != usb.MANUAL, 1.0
        elif control == usb.Control.EXPOSURE and not self.automatic:
            self.seconds = value * usb.EXPOSURE_UNIT
        elif control == usb.Control.FOCUS and not self.controls[usb.Control.AUTOFOCUS]:
            self.send_lens(value)
        return packed


def _mode(size, crop, fps):
    return {"size": size, "bit_depth": 10, "fps": fps, "crop_limits": (0, 0, *crop)}


MODULE_2 = [
    _mode((640, 480), (1280, 960), 200),
    _mode((1640, 1232), (3280, 2464), 41),
    _mode((1920, 1080), (1920, 1080), 47),
    _mode((3280, 2464), (3280, 2464), 21),
]
MODULE_3 = [
    _mode((1536, 864), (3072, 1728), 120),
    _mode((2304, 1296), (4608, 2592), 56),
    _mode((4608, 2592), (4608, 2592), 14),
]


class FakePicamera(Optics):
    def __init__(self, modes=MODULE_3):
        super().__init__(sharp_at=1.3, blur_a_step=5)
        self.sensor_modes, self.controls, self.hung, self.jobs = modes, {}, False, []
        names = ("ExposureTime", "ColourGains", "AfMode", "AeFlickerMode", "AeFlickerPeriod")
        self.camera_controls = dict.fromkeys(names) | {"AnalogueGain": (1.0, 16.0, 1.0)}
        self.camera_controls["LensPosition"] = (0.0, 32.0, 1.0)
        self.closed = False

    def create_video_configuration(self, main, sensor, controls, buffer_count):
        return sensor

    def configure(self, sensor):
        self.sensor_size = sensor["output_size"]

    def start(self):
        pass

    def set_controls(self, controls):
        self.controls |= controls
        if "ExposureTime" in controls:
            self.automatic, self.seconds = False, controls["ExposureTime"] / 1e6
            self.gain = controls["AnalogueGain"]
        if self.controls.get("AfMode") == 0 and "LensPosition" in controls:
            self.send_lens(controls["LensPosition"])

    def capture_arrays(self, names, wait):
        return self._job(lambda: ([self.picture()], {"LensPosition": self.lens}), wait)

    def capture_metadata(self, wait):
        return self._job(
            lambda: {"ExposureTime": self.seconds * 1e6, "AnalogueGain": self.gain}, wait
        )

    def _job(self, work, wait):
        assert wait is False, "this would wait for ever on a hung camera"
        self.jobs.append(work)
        return work

    def wait(self, job, timeout):
        if self.hung:
            raise TimeoutError
        self.jobs.remove(job)
        return job()

    def cancel_all_and_flush(self):
        self.jobs.clear()

    def close(self):
        assert not self.jobs, "this would wait behind the job that hangs"
        self.closed = True
