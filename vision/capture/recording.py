"""Writes a live camera's frames to a video file, on a thread of its own."""

import shutil
import threading
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import av

from vision.pixels import Frame

FRAME_RATE, BITS_A_SECOND = 10, 6_000_000
LONGEST_SECONDS = 30 * 60
# A video must never leave the scores without room.
LEAST_FREE_BYTES = 500_000_000


class VideoRecorder:
    """Records until it is stopped, the time is up, or the disk is nearly full.

    The file is Matroska, which can be played up to wherever a power cut has ended it.
    """

    def __init__(self, newest: Callable[[], Frame | None], path: Path) -> None:
        self._newest, self.path = newest, path
        # Why it ended by itself, if that was a failure.
        self.fault: str | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    @property
    def is_recording(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """End the video, and wait briefly for its file to be closed."""
        self._stop.set()
        self._thread.join(timeout=2)

    def _run(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with av.open(str(self.path), "w", format="matroska") as file:
                self._record(file)
        except (OSError, av.FFmpegError) as error:
            self.fault = str(error)

    def _record(self, file: av.container.OutputContainer) -> None:
        stream = file.add_stream("mpeg4", rate=FRAME_RATE)
        began, written = None, -1
        while written < LONGEST_SECONDS * FRAME_RATE and not self._stop.wait(0.5 / FRAME_RATE):
            if shutil.disk_usage(self.path.parent).free < LEAST_FREE_BYTES:
                raise OSError("the disk is nearly full")
            if not (frame := self._newest()):
                continue
            if began is None:
                began, (rows, columns) = frame.at, frame.picture.shape[:2]
                encoder = stream.codec_context
                encoder.width, encoder.height = columns // 2 * 2, rows // 2 * 2
                encoder.bit_rate = BITS_A_SECOND
            if (number := round((frame.at - began) * FRAME_RATE)) > written:
                picture = av.VideoFrame.from_ndarray(frame.picture, "bgr24")
                picture.pts, picture.time_base, written = number, Fraction(1, FRAME_RATE), number
                file.mux(stream.encode(picture))
        if began is not None:
            file.mux(stream.encode(None))
