"""Keeps the backup on a USB stick up to date, if the stick is left in the table."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from controller.storage import archive, folder, history
from controller.storage.database import StoreError
from controller.words.text import Text

T = TypeVar("T")
FILE_NAME = "cardtable-auto-{}.zip"
# Late enough not to slow the start.
FIRST_LOOK_SECONDS = 20
LOOK_SECONDS = 5
RETRY_SECONDS = 120
# The rest after an update is this many times as long as the update, to bound the processor's load.
REST_FACTOR = 10

# It outlives a station, since the work that one station began may go on under the next.
_ONE_AT_A_TIME = threading.Lock()

log = logging.getLogger("cardtable")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Do some work on a stick, after any that has begun.

    The thread is a daemon, unlike an executor's, so a stick that hangs cannot keep the program up.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            with _ONE_AT_A_TIME:
                outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="stick", daemon=True).start()
    return outcome


def zip_files(stick: Path) -> list[Path]:
    """Return the zip files at the top of a stick, less the hidden ones that macOS leaves."""
    return sorted(filter(Path.is_file, stick.glob("[!.]*.[zZ][iI][pP]")), reverse=True)


def cause_of(error: BaseException) -> Text:
    """Say why some work on a stick failed."""
    if isinstance(error, StoreError):
        return error.cause
    return Text("Cause: {detail}", detail=getattr(error, "strerror", None) or str(error))


def update(stick: Path, data: Path) -> None:
    """Write the automatic backup on a stick, but only if it holds a backup of this data folder.

    The backups that people made are left as they are, and so is any with more than the folder has.
    """
    if not (backups := list(filter(_is_backup, zip_files(stick)))):
        return
    with history.reading(data) as (connection, _):
        automatic = [path for path in backups if path.match(FILE_NAME.format("*"))]
        own = (path for path in automatic + backups if archive.is_backup_of(path, connection, data))
        if found := next(own, None):
            path = found if found in automatic else folder.unused(stick / FILE_NAME)
            archive.write(connection, data, path)


def _is_backup(path: Path) -> bool:
    with suppress(StoreError):
        return bool(archive.contents_of(path))
    return False


class StickUpdater:
    """Looks for sticks every few seconds, and updates each whose backup may be out of date.

    All that touches a stick or the disk is done in the background, so the table never waits.
    """

    def __init__(self, data: Path, find_sticks: Callable[[], list[Path]]) -> None:
        self._data, self._find_sticks = data, find_sticks
        # It goes up whenever a score does. Other changes show in the files.
        self.score_changes = 0
        # For each stick that is in, the state of the data folder when the stick was last updated.
        self._updated: dict[Path, object] = {}
        self._work: Future[float] | None = None
        self._due: float | None = None
        self._is_failing = False

    def state(self) -> object:
        """Return a value that changes whenever a backup would."""
        return self.score_changes, archive.stamp(self._data)

    def mark_updated(self, stick: Path, state: object) -> None:
        """Note that a stick has a backup of this state, so that it is left alone for now."""
        self._updated[stick] = state

    def step(self, now: float) -> Text | None:
        """Begin an update if one is due. Return the cause of a failure, once until it is over."""
        if self._due is None:
            self._due = now + FIRST_LOOK_SECONDS
        if not self._work:
            self._work = in_background(self._update_all) if now >= self._due else None
            return None
        if not self._work.done():
            return None
        work, self._work, was_failing = self._work, None, self._is_failing
        self._is_failing = (error := work.exception()) is not None
        if error is None:
            self._due = now + max(LOOK_SECONDS, REST_FACTOR * work.result())
            return None
        log.warning("The backup on the USB stick was not updated: %s", error)
        self._due = now + RETRY_SECONDS
        return None if was_failing else cause_of(error)

    def finish(self, seconds: float) -> None:
        """Make a last update before the table is switched off, waiting at most so long for it."""
        wait([in_background(self._update_all)], seconds)

    def _update_all(self) -> float:
        """Update each stick that is behind, and return how many seconds that took."""
        began, sticks, failure = time.monotonic(), self._find_sticks(), None
        self._updated = {stick: self._updated.get(stick) for stick in sticks}
        for stick in sticks:
            try:
                if self._updated[stick] != (state := self.state()):
                    update(stick, self._data)
                    self.mark_updated(stick, state)
            except (StoreError, sqlite3.Error, OSError) as error:
                # A stick that was pulled out has not failed.
                failure = error if stick in self._find_sticks() else failure
        if failure:
            raise failure
        return time.monotonic() - began
