"""Tells the players when the wall clock has jumped."""

import time
from collections.abc import Callable

from controller.station.station import Feature, Station
from controller.table import notices
from controller.words.text import Text

JUMP_SECONDS = 600


class ClockJumpDetector(Feature):
    """Shows a notice when the wall clock jumps, as it does when a Pi finds a network.

    Only dates, and what counts as tonight, depend on the wall clock. Order and timers do not.
    """

    def __init__(self, station: Station, wall_clock: Callable[[], float] = time.time) -> None:
        self._station, self._wall_clock = station, wall_clock
        self._offset: float | None = None

    def step(self, now: float) -> None:
        wall = self._wall_clock()
        if self._offset is None:
            jumped = wall < (self._station.store.last_written or 0) - JUMP_SECONDS
        else:
            jumped = abs(wall - now - self._offset) > JUMP_SECONDS
        self._offset = wall - now
        if jumped:
            advice = Text("Play is not affected. Standings can start a new evening")
            self._station.menus.tell(notices.info(Text("The clock has changed"), advice))
