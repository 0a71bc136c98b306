"""Looking after the box: backups, a clock that jumps, and switching off."""

import logging
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from controller.station.station import Feature, Station
from controller.store import vault
from controller.store.database import StoreError
from controller.table import notices
from controller.table.dialogue.dialog import CANCEL, Dialog, Next, Option
from controller.words.text import Text

# Late enough not to slow the start.
FIRST_BACKUP_SECONDS = 20
JUMP_SECONDS = 600

log = logging.getLogger("cardtable")


class Backups(Feature):
    """Copies the database soon after the start, and after each deal."""

    def __init__(self, station: Station, data: Path) -> None:
        self._station, self._data = station, data
        self._due: float | None = None
        self._book: object = self
        self._thread: threading.Thread | None = None
        self._failed = False

    def step(self, now: float) -> None:
        match = self._station.table.desk.match
        if (book := match and match.book) is not self._book:
            self._due = now + (FIRST_BACKUP_SECONDS if self._book is self else 1)
            self._book = book
        if (
            self._due is not None
            and now >= self._due
            and not (self._thread and self._thread.is_alive())
        ):
            self._due, self._thread = None, threading.Thread(target=self._copy, name="backup")
            self._thread.start()
        if self._failed:
            self._failed = False
            self._station.table.tell(notices.info(Text("The backup failed. Is the disk full?")))

    def close(self) -> None:
        if self._thread:
            self._thread.join()

    def _copy(self) -> None:
        try:
            vault.back_up(self._data)
        except (StoreError, sqlite3.Error, OSError) as error:
            log.warning("The backup failed: %s", error)
            self._failed = True


class ClockWatch(Feature):
    """Order and timers never use the wall clock. Only dates, and what counts as tonight, do."""

    def __init__(self, station: Station, wall_clock: Callable[[], float] = time.time) -> None:
        self._station, self._wall_clock = station, wall_clock
        self._offset: float | None = None

    def step(self, now: float) -> None:
        wall = self._wall_clock()
        if self._offset is None:
            jumped = wall < (self._station.journal.last_written() or 0) - JUMP_SECONDS
        else:
            jumped = abs(wall - now - self._offset) > JUMP_SECONDS
        self._offset = wall - now
        if jumped:
            advice = Text("Play is not affected. Standings can start a new evening")
            self._station.table.tell(notices.info(Text("The clock has changed"), advice))


class Power(Feature):
    def __init__(
        self, station: Station, command: Sequence[str] = ("systemctl", "poweroff")
    ) -> None:
        self._station, self._command = station, command

    def options(self) -> Sequence[Option]:
        label = Text("Switch off")
        lines = (Text("Pull the plug once the screen has gone dark"),)
        ask = Dialog(
            "power",
            Text("Switch the table off?"),
            (CANCEL, Option("yes", label, self._switch_off)),
            lines,
        )
        return [Option("power", label, lambda: ask)]

    def _switch_off(self) -> Next:
        self._station.journal.catch_up()
        try:
            subprocess.run(self._command, check=True, capture_output=True, timeout=10)
        except (OSError, subprocess.SubprocessError) as error:
            return notices.info(
                Text("Could not switch off"), Text("Cause: {detail}", detail=str(error))
            )
        return notices.info(Text("Switching off…"))
