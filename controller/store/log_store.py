"""Writes the table's entries to the database, each in a transaction of its own."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from controller.store import corrections, evidence, match_rows, standings, tips
from controller.store.database import explain
from controller.store.format import encode
from controller.store.match_rows import Lost, StoredLog, origin_of
from controller.store.tips import Tip
from controller.table.log import Entry, NewMatch, Note, SaveError
from controller.table.match import Match

# A longer break between matches begins a new evening.
EVENING_GAP_SECONDS = 6 * 3600


class SqliteLogStore:
    """A `LogStore` on a database, which also keeps the standings in step with the log.

    `connection` may be replaced by one to a copy of the same database.
    """

    def __init__(
        self, connection: sqlite3.Connection, wall_clock: Callable[[], float] = time.time
    ) -> None:
        self.connection, self._wall_clock = connection, wall_clock
        # The latest match is packed from here, so that no damage on the disk is sealed into it.
        self._log = match_rows.latest(connection)
        self._backlog: deque[Callable[[], None]] = deque()
        self._deferring = False
        self._wrote_at: float | None = None
        self.new_evening = False

    @property
    def match_number(self) -> int:
        return self._log.number if self._log else 0

    @property
    def started(self) -> float:
        """When the latest match began, by the wall clock."""
        return self._log.started if self._log else 0

    @property
    def last_written(self) -> float | None:
        """By the wall clock."""
        return self._log.written if self._log else None

    @property
    def behind(self) -> bool:
        """Whether some of what was played is only in memory."""
        return bool(self._backlog)

    def append(self, entry: Entry, notes: Sequence[Note] = ()) -> None:
        before, now = self._log, float(self._wall_clock())
        log = before if before and not isinstance(entry.changes[0], NewMatch) else self._begun(now)
        log = replace(log, lines=(*log.lines, encode(entry).encode()), written=now)
        self._backlog.append(lambda: self._write(before, log, notes))
        try:
            self._flush()
        except sqlite3.Error as error:
            if not self._deferring:
                self._backlog.pop()
                raise SaveError(explain(error)) from error
        self._log, self._wrote_at = log, time.monotonic()
        self.new_evening &= len(log.lines) > 1
        self._note_tip()

    def note(self, notes: Sequence[Note]) -> None:
        self._backlog.append(lambda: evidence.add(self.connection, notes))
        with suppress(sqlite3.Error):
            self._flush()

    def defer(self) -> None:
        self._deferring = True

    def settle(self, match: Match) -> None:
        """Bring the standings in line with the latest match, if that can be checked."""
        if (log := self._log) and (self._wrote_at is not None or log.lost < Lost.RESULTS):
            self._backlog.append(lambda: standings.replace_shares(self.connection, log, match))
        self.catch_up()

    def catch_up(self) -> None:
        with suppress(sqlite3.Error):
            self._flush()
        self._note_tip()

    def _flush(self) -> None:
        while self._backlog:
            with self.connection:
                self._backlog[0]()
            self._backlog.popleft()
        self._deferring = False

    def _note_tip(self) -> None:
        """Of unsaved play too, so that the next start can say that it is lost."""
        with suppress(sqlite3.Error):
            if file := self.connection.execute("PRAGMA database_list").fetchone()[2]:
                tips.note(Path(file), Tip.of(self._log))

    def _begun(self, now: float) -> StoredLog:
        number, evening = self.match_number + 1, self._log.evening if self._log else 0
        evening += self.new_evening or self._after_a_break(now)
        return StoredLog(number, origin_of(number, now), evening, now)

    def _write(self, before: StoredLog | None, log: StoredLog, notes: Sequence[Note]) -> None:
        evidence.add(self.connection, notes)
        if len(log.lines) > 1:
            match_rows.write_line(self.connection, log, len(log.lines) - 1)
            corrections.carry_out(self.connection, log.lines[-1:])
            return
        if before:
            match_rows.write(self.connection, replace(before, written=None))
        match_rows.write(self.connection, log)

    def _after_a_break(self, now: float) -> bool:
        # The wall clock jumps when a network appears, so it is asked only across a restart.
        if self._wrote_at is not None:
            return time.monotonic() - self._wrote_at > EVENING_GAP_SECONDS
        return self.last_written is None or abs(now - self.last_written) > EVENING_GAP_SECONDS
