"""Sources of frames: a live camera, a video file, or a folder of pictures."""

import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from vision.capture.device import CameraDevice
from vision.capture.pictures import PictureError, load_picture
from vision.capture.ribbon import RibbonDevice
from vision.capture.stream import SCHEMES, StreamDevice
from vision.capture.tuning import Tuner
from vision.capture.video import VideoReader
from vision.capture.webcams import PlainWebcam, try_webcam
from vision.pixels import Box, Frame, Picture

STALL_SECONDS = 1.5
"""A camera whose newest picture is older than this counts as offline."""
RETRY_SECONDS, MOST_RETRIES_WAITED = 1.0, 8
HUNG_SECONDS = 15.0
"""A camera that is silent for this long is opened afresh. V4L2 gives up on a read sooner."""
FULL_HD = (1920, 1080)


class FrameSource(Protocol):
    """Anything that hands out frames without making its caller wait."""

    fault: str | None
    """Why the source is offline, when that is known."""

    def newest(self, now: float) -> Frame | None:
        """Return the newest frame at once, or None if the source is offline."""

    def close(self) -> None: ...


class Camera:
    """A live camera as a `FrameSource`.

    A thread reads the device without pause, so that no old frame waits in a buffer. It also tunes
    exposure and focus, and reopens a device that fails.
    """

    def __init__(
        self,
        open_device: Callable[[], CameraDevice],
        focus_file: Path | None = None,
        retry: float = RETRY_SECONDS,
    ) -> None:
        self._open_device, self._focus_file, self._retry = open_device, focus_file, retry
        # Where cards lie in plain view. Whoever reads the frames keeps this up to date.
        self.cards: Sequence[Box] = ()
        self._focusing, self._failures = False, 0
        self.fault: str | None = None
        self._latest: Picture | None = None
        self._frame: Frame | None = None
        self._heard: float | None = None
        self._stop = self._start()

    def newest(self, now: float) -> Frame | None:
        latest = self._latest
        if latest is not None and (self._frame is None or latest is not self._frame.picture):
            self._frame, self._heard = Frame(latest, now, self._focusing), now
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
        """Open and read the device again and again, until told to stop."""
        while not stop.is_set():
            try:
                self._drain(stop)
            # Camera libraries raise every kind of error, and none may end the evening.
            except Exception as error:
                self._failures = 1 if self._latest is not None else self._failures + 1
                self._latest, self.fault = None, str(error) or type(error).__name__
            # A camera that stays away is asked for less often.
            stop.wait(self._retry * min(self._failures, MOST_RETRIES_WAITED))

    def _drain(self, stop: threading.Event) -> None:
        """Open the device, and read its pictures until it fails or `stop` is set."""
        device = self._open_device()
        try:
            tuner = Tuner(device, self._focus_file)
            while not stop.is_set():
                picture = device.read()
                self._focusing, self._latest, self.fault = tuner.focusing, picture, None
                tuner.step(picture, self.cards)
        finally:
            device.close()


class VideoFile:
    """A video file as a `FrameSource`. After its end, the last frame stays.

    It plays by the caller's clock, so that a run can be repeated.
    """

    MOST_SKIPPED = 4

    def __init__(self, path: Path) -> None:
        self._path = path
        self.fault: str | None = None
        self._retry_at, self._started, self._shown_at = -RETRY_SECONDS, 0.0, -math.inf
        self._video: VideoReader | None = None
        self._times: Iterator[float] = iter(())

    def newest(self, now: float) -> Frame | None:
        if not (video := self._video or self._open(now)):
            return None
        # A caller that fell far behind is caught up over several calls, not held in one.
        for _ in range(self.MOST_SKIPPED):
            if self._shown_at + video.interval > now - self._started + 1e-6:
                break
            try:
                self._shown_at = next(self._times)
            except (StopIteration, ValueError):
                break
        frame = video.newest(now)
        return frame and Frame(frame.picture, self._started + frame.at)

    def close(self) -> None:
        if self._video:
            self._video.close()

    def _open(self, now: float) -> VideoReader | None:
        if now >= self._retry_at:
            self._retry_at, self._started = now + RETRY_SECONDS, now
            try:
                self._video, self.fault = VideoReader(self._path), None
                self._times = self._video.times()
            except ValueError as error:
                self.fault = str(error)
        return self._video


class PictureFolder:
    """A folder of pictures as a `FrameSource`, which shows each for a while in order of name.

    The last picture stays until another is added.
    """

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
        """Show the next file that is a picture, if there is one."""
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


def open_source(
    name: str, size: tuple[int, int] = FULL_HD, mains_hz: int = 50, focus_file: Path | None = None
) -> FrameSource:
    """Open the source that a `source` setting names.

    `0` or `/dev/...` is a USB camera, `ribbon` or `ribbon:1` a camera module, and a URL a stream.
    Anything else is a folder of pictures or a video file.
    """
    kind, _, number = name.partition(":")
    if kind == "ribbon" and (not number or number.isdecimal()):
        return Camera(lambda: RibbonDevice(int(number or 0), size, mains_hz), focus_file)
    if kind.lower() in SCHEMES:
        return Camera(lambda: StreamDevice(name))
    if name.isdecimal() and sys.platform != "linux":
        try_webcam(int(name))
        return Camera(lambda: PlainWebcam(int(name), size))
    if name.isdecimal() or name.startswith("/dev/"):
        # V4L2 is Linux's alone, and the rest must load on any laptop.
        from vision.capture.usb import UsbDevice

        path = f"/dev/video{name}" if name.isdecimal() else name
        return Camera(lambda: UsbDevice(path, size, mains_hz), focus_file)
    return PictureFolder(Path(name)) if Path(name).is_dir() else VideoFile(Path(name))
