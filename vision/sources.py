"""Where frames come from. Every source answers `newest(now)` at once, with None when offline."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2

from vision.pictures import PictureError, load_picture
from vision.pixels import Picture

STALL_SECONDS = 1.5
RETRY_SECONDS = 1.0
HUNG_SECONDS = 15.0
"""Longer than V4L2 takes to give up on a read by itself."""
FULL_HD = (1920, 1080)


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Picture
    """Never changed once handed out."""
    at: float
    """When it arrived. A source that has nothing newer hands out the same frame again."""


class Source(Protocol):
    fault: str | None
    """Why it is offline, when that is known."""

    def newest(self, now: float) -> Frame | None: ...

    def close(self) -> None: ...


class CameraError(OSError):
    """A camera cannot be opened, or has stopped giving pictures."""


class Device(Protocol):
    """An open camera. `read` waits for the next picture."""

    def read(self) -> Picture: ...

    def close(self) -> None: ...


class Camera:
    """Drains a device on a thread, so that no old frame waits in a buffer, and reopens it."""

    def __init__(self, open_device: Callable[[], Device], retry: float = RETRY_SECONDS) -> None:
        self._open_device, self._retry = open_device, retry
        self.fault: str | None = None
        self._latest: Picture | None = None
        self._frame: Frame | None = None
        self._heard: float | None = None
        self._stop = self._start()

    def newest(self, now: float) -> Frame | None:
        latest = self._latest
        if latest is not None and (self._frame is None or latest is not self._frame.picture):
            self._frame, self._heard = Frame(latest, now), now
        if self._heard is None:
            self._heard = now
        if now - self._heard > HUNG_SECONDS:
            # A read that never returns cannot be interrupted, so its thread is left behind.
            self._stop.set()
            self._stop, self._heard = self._start(), now
        if latest is None or self._frame is None:
            return None
        if now - self._frame.at > STALL_SECONDS:
            self.fault = "the camera has stalled"
            return None
        return self._frame

    def close(self) -> None:
        self._stop.set()

    def _start(self) -> threading.Event:
        stop = threading.Event()
        threading.Thread(target=self._run, args=(stop,), name="camera", daemon=True).start()
        return stop

    def _run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self._drain(stop)
            # Camera libraries raise every kind of error, and none may end the evening.
            except Exception as error:
                self._latest, self.fault = None, str(error) or type(error).__name__
            stop.wait(self._retry)

    def _drain(self, stop: threading.Event) -> None:
        device = self._open_device()
        try:
            while not stop.is_set():
                self._latest, self.fault = device.read(), None
        finally:
            device.close()


class UsbDevice:
    def __init__(self, device: str | int, size: tuple[int, int]) -> None:
        self._name, self._capture = device, cv2.VideoCapture(device, cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(f"cannot open camera {device}")
        # MJPG goes first: the size is chosen among the format's, and raw 1080p crawls.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        self._capture.set(cv2.CAP_PROP_FPS, 15)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)

    def read(self) -> Picture:
        got, picture = self._capture.read()
        if not got:
            raise CameraError(f"camera {self._name} gives no picture")
        return picture

    def close(self) -> None:
        self._capture.release()


class RibbonDevice:
    SETTLING_FRAMES = 30

    def __init__(self, number: int, size: tuple[int, int]) -> None:
        from picamera2 import Picamera2

        self._camera, self._count = Picamera2(number), 0
        try:
            # picamera2's RGB888 is blue, green, red in memory.
            main = {"size": size, "format": "RGB888"}
            self._camera.configure(self._camera.create_video_configuration(main))
            self._set_focus(continuous=True)
            self._camera.start()
        except BaseException:
            self._camera.close()
            raise

    def read(self) -> Picture:
        self._count += 1
        if self._count == self.SETTLING_FRAMES:
            self._lock()
        picture: Picture = self._camera.capture_array()
        return picture

    def close(self) -> None:
        self._camera.close()

    def _set_focus(self, continuous: bool) -> None:
        if "AfMode" in self._camera.camera_controls:
            self._camera.set_controls({"AfMode": 2 if continuous else 0})

    def _lock(self) -> None:
        """Left automatic, focus and exposure would hunt whenever an arm passed."""
        settled = self._camera.capture_metadata()
        held = ("ExposureTime", "AnalogueGain", "ColourGains", "LensPosition")
        self._set_focus(continuous=False)
        self._camera.set_controls({name: settled[name] for name in held if name in settled})


def usb_camera(device: str | int = 0, size: tuple[int, int] = FULL_HD) -> Camera:
    return Camera(lambda: UsbDevice(device, size))


def ribbon_camera(number: int = 0, size: tuple[int, int] = FULL_HD) -> Camera:
    return Camera(lambda: RibbonDevice(number, size))


class VideoFile:
    """Plays by the caller's clock, so that a run can be repeated. The last frame stays."""

    MOST_SKIPPED = 4

    def __init__(self, path: Path) -> None:
        self._path, self._capture = path, cv2.VideoCapture()
        self.fault: str | None = None
        self._retry_at, self._started, self._count = -RETRY_SECONDS, 0.0, 0
        self._frame: Frame | None = None

    def newest(self, now: float) -> Frame | None:
        if not self._capture.isOpened() and not self._open(now):
            return None
        due = 1 + int((now - self._started) * (self._capture.get(cv2.CAP_PROP_FPS) or 25) + 1e-6)
        # A caller that fell far behind is caught up over several calls, not held in one.
        skipped = min(due - self._count, self.MOST_SKIPPED)
        self._count += skipped
        picture = self._frame.picture if self._frame else None
        for _ in range(skipped):
            got, decoded = self._capture.read()
            picture = decoded if got else picture
        if skipped > 0 and picture is not None:
            self._frame = Frame(picture, now)
        return self._frame

    def close(self) -> None:
        self._capture.release()

    def _open(self, now: float) -> bool:
        if now < self._retry_at:
            return False
        self._retry_at, self._started, self._count = now + RETRY_SECONDS, now, 0
        opened = self._path.is_file() and self._capture.open(str(self._path.resolve()))
        self.fault = None if opened else f"{self._path}: not a video file"
        return opened


class PictureFolder:
    """Shows each file for a while, in order of name. The last stays until another is added."""

    def __init__(self, folder: Path, seconds_each: float = 1.0) -> None:
        self._folder, self._seconds_each = folder, seconds_each
        self.fault: str | None = None
        self._shown: Path | None = None
        self._picture: Picture | None = None
        self._next_at = float("-inf")

    def newest(self, now: float) -> Frame | None:
        if now >= self._next_at:
            self._next_at = now + self._seconds_each
            self._advance()
        return None if self._picture is None else Frame(self._picture, now)

    def close(self) -> None:
        self._picture = None

    def _advance(self) -> None:
        files = sorted(path for path in self._folder.glob("[!.]*") if path.is_file())
        if not files:
            self._shown, self._picture, self.fault = None, None, f"{self._folder}: no pictures"
        for path in files:
            if self._shown is None or path > self._shown:
                self._shown = path
                try:
                    self._picture, self.fault = load_picture(path), None
                    return
                except PictureError as error:
                    self.fault = f"{path}: {error}"


def open_source(name: str, size: tuple[int, int] = FULL_HD) -> Source:
    """`0` or `/dev/...` is USB, `ribbon` or `ribbon:1` picamera2, and the rest files."""
    kind, _, number = name.partition(":")
    if kind == "ribbon" and (not number or number.isdecimal()):
        return ribbon_camera(int(number or 0), size)
    if name.isdecimal() or name.startswith("/dev/"):
        return usb_camera(int(name) if name.isdecimal() else name, size)
    return PictureFolder(Path(name)) if Path(name).is_dir() else VideoFile(Path(name))
