"""A loudspeaker on a virtual clock, which keeps what it was given to say."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

CLIP_SECONDS = 0.8


class FakeSpeaker:
    """Stands in for `Loudspeaker`, and notes each call in `played`."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._until = clock, 0.0
        # Each call's files, and when it began.
        self.played: list[tuple[list[Path], float]] = []

    @property
    def busy(self) -> bool:
        return self._clock() < self._until

    def play(self, clips: Sequence[Iterable[Path]], volume: float) -> None:
        self.played.append(([next(iter(files)) for files in clips], self._clock()))
        self._until = self._clock() + CLIP_SECONDS * len(clips)

    def stop(self) -> None:
        self._until = 0

    def close(self) -> None:
        self.stop()
