"""Makes the database's backups while the table runs."""

import logging
import sqlite3
import threading
from pathlib import Path

from controller.station.station import Feature, Station
from controller.store.backups import back_up
from controller.store.database import StoreError
from controller.table import notices
from controller.table.commands import Tell
from controller.table.events import Event, MatchStarted, ScoreChanged
from controller.words.text import Text

# Late enough not to slow the start.
FIRST_BACKUP_SECONDS = 20

log = logging.getLogger("cardtable")


class Backups(Feature):
    """Copies the database soon after the start, and after each deal."""

    def __init__(self, station: Station, data: Path) -> None:
        self._station, self._data = station, data
        self._due: float | None = None
        # How long after the next pass a copy is wanted.
        self._wanted_in: float | None = FIRST_BACKUP_SECONDS
        self._thread: threading.Thread | None = None
        self._failed = False

    def hear(self, event: Event) -> None:
        if isinstance(event, MatchStarted | ScoreChanged):
            self._wanted_in = 1

    def step(self, now: float) -> None:
        if self._wanted_in is not None:
            self._due, self._wanted_in = now + self._wanted_in, None
        if (
            self._due is not None
            and now >= self._due
            and not (self._thread and self._thread.is_alive())
        ):
            self._due, self._thread = None, threading.Thread(target=self._copy, name="backup")
            self._thread.start()
        if self._failed:
            self._failed = False
            self._station.send(Tell(notices.info(Text("The backup failed. Is the disk full?"))))

    def close(self) -> None:
        if self._thread:
            self._thread.join()

    def _copy(self) -> None:
        try:
            back_up(self._data)
        except (StoreError, sqlite3.Error, OSError) as error:
            log.warning("The backup failed: %s", error)
            self._failed = True
