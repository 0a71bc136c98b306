"""The hall's clock. Setting the computer's time must not use up or add to a round's minutes."""

import time
from collections.abc import Callable

from controller.storage.uptime import uptime

LEAST_JUMP_SECONDS = 3


class Clock:
    """Gives the time of day. It follows a jump of the wall clock only when `catch_up` is called."""

    def __init__(
        self, wall: Callable[[], float] = time.time, steady: Callable[[], float] = uptime
    ) -> None:
        self._wall, self.steady = wall, steady
        self._offset = wall() - steady()

    def __call__(self) -> float:
        return self.steady() + self._offset

    def catch_up(self) -> float:
        """Move to the wall clock if that has been set. Return the jump in seconds, or 0."""
        jump = self._wall() - self()
        if abs(jump) < LEAST_JUMP_SECONDS:
            return 0
        self._offset += jump
        return jump
