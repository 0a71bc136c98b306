"""Looks after the database while the table runs."""

import logging
import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor

from controller.station.station import RETRY_SAVE_SECONDS, Feature, Station
from controller.storage.backups import back_up
from controller.storage.event_copies import back_up_events
from controller.storage.history import History
from controller.table import notices
from controller.table.events import Event, HistoryChanged
from controller.words.text import Text

# Late enough not to slow the start.
FIRST_BACKUP_SECONDS = 20

log = logging.getLogger("cardtable")


class Autosave(Feature):
    """Copies the database after the start and each deal, and retries a disk that refused it."""

    def __init__(self, station: Station, history: History) -> None:
        self._station, self._history = station, history
        self._due: float | None = None
        # How long after the next pass a copy is wanted.
        self._wanted_in: float | None = FIRST_BACKUP_SECONDS
        self._thread = ThreadPoolExecutor(1, "backup")
        self._copying: Future[bool] | None = None
        self._retry_at = 0.0
        self._has_seen_events = False
        station.unsaved = history.unsaved

    def hear(self, event: Event) -> None:
        if isinstance(event, HistoryChanged):
            self._wanted_in = 1

    def step(self, now: float) -> None:
        history = self._history
        if history.unsaved and now >= self._retry_at:
            self._retry_at = now + RETRY_SAVE_SECONDS
            history.save()
            self._station.store.connection = history.connection
            self._station.unsaved = history.unsaved
        if self._wanted_in is not None:
            self._due, self._wanted_in = now + self._wanted_in, None
        if self._copying and self._copying.done():
            self._tell_of(self._copying)
            self._copying = None
        waiting = self._copying or history.unsaved or self._station.store.behind
        if self._due is not None and now >= self._due and not waiting:
            self._due, self._copying = None, self._thread.submit(self._back_up)

    def close(self) -> None:
        self._thread.shutdown()

    def _back_up(self) -> bool:
        """Copy the database, and once also the events. Return whether the database is intact."""
        is_intact = back_up(self._history.data)
        if not self._has_seen_events:
            self._has_seen_events = True
            back_up_events(self._history.data)
        return is_intact

    def _tell_of(self, copying: Future[bool]) -> None:
        try:
            if not copying.result():
                advice = Text("Switch the table off and on to mend them")
                notice = notices.info(Text("The saved scores are damaged"), advice)
                self._station.menus.tell(notice)
        except (sqlite3.Error, OSError) as error:
            log.warning("The backup failed: %s", error)
            self._station.menus.tell(notices.info(Text("The backup failed. Is the disk full?")))
