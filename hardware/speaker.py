"""A loudspeaker that may be absent. A thread decodes and plays, so that nothing waits for it."""

import logging
import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pygame

RATE, BUFFER = 48_000, 1024
RETRY_SECONDS = 20
LONGEST_CLIP_SECONDS = 6

log = logging.getLogger("cardtable")


def open_device(cards: Sequence[str] = ()) -> str | None:
    """Open the first of these ALSA cards that works, or else the default. Return any fault."""
    for card in cards:
        # SDL's own list names the raw devices, and a Pi's raw HDMI takes no ordinary samples.
        with _audio_device(f"sysdefault:CARD={card}"), suppress(pygame.error, NotImplementedError):
            pygame.mixer.init(RATE, channels=2, buffer=BUFFER)
            return None
    try:
        pygame.mixer.init(RATE, channels=2, buffer=BUFFER)
    except (pygame.error, NotImplementedError) as error:
        return str(error)
    return None


@contextmanager
def _audio_device(name: str) -> Iterator[None]:
    """Have SDL open this ALSA device meanwhile."""
    before, os.environ["AUDIODEV"] = os.environ.get("AUDIODEV"), name
    try:
        yield
    finally:
        del os.environ["AUDIODEV"]
        os.environ.update({"AUDIODEV": before} if before else {})


class Loudspeaker:
    """Plays sound files through pygame's mixer. With no device it is silent, and retries."""

    def __init__(self, cards: Sequence[str] = ()) -> None:
        """`cards` are the ALSA cards to try before the system's default."""
        self._cards = cards
        self._thread = ThreadPoolExecutor(1, "speaker")
        self._stopped = threading.Event()
        self._retry_at = 0.0
        self._warned: set[object] = set()
        self._work: Future[None] | None = None
        # Opened at once, since a television takes a second to notice that sound has begun.
        self._is_open()

    @property
    def busy(self) -> bool:
        """Whether a call is still being played."""
        return self._work is not None and not self._work.done()

    def play(self, clips: Sequence[Iterable[Path]], volume: float) -> None:
        """Start playing clips in turn, in place of any call in progress.

        Each clip is the first of its files that opens. `volume` is from 0 to 1.
        """
        self.stop()
        self._stopped = threading.Event()
        if self._is_open():
            self._work = self._thread.submit(self._play, clips, volume, self._stopped)

    def stop(self) -> None:
        self._stopped.set()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()
        pygame.mixer.quit()

    def _is_open(self) -> bool:
        """Return whether the device is open, after trying to open it if a try is due.

        Call this on the main thread only: SDL cannot start sound on one thread while it starts the
        screen on another.
        """
        if not pygame.mixer.get_init() and time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            if fault := open_device(self._cards):
                self._warn_once(
                    "device", f"No sound ({fault}). The table plays on, and keeps trying."
                )
        return bool(pygame.mixer.get_init())

    def _play(self, clips: Sequence[Iterable[Path]], volume: float, stop: threading.Event) -> None:
        for files in clips:
            if stop.is_set():
                return
            if sound := next(filter(None, map(self._decode, files)), None):
                sound.set_volume(volume)
                sound.play()
                stop.wait(min(sound.get_length(), LONGEST_CLIP_SECONDS) + BUFFER / RATE)
                sound.stop()

    def _decode(self, path: Path) -> pygame.mixer.Sound | None:
        try:
            return pygame.mixer.Sound(str(path))
        except (pygame.error, OSError) as error:
            self._warn_once(path, f"{path} cannot be played: {error}")
            return None

    def _warn_once(self, about: object, message: str) -> None:
        """Log a warning, once for each subject."""
        if about not in self._warned:
            self._warned.add(about)
            log.warning("%s", message)
