"""Writes the table's entries to the database, each in a transaction of its own."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from controller.storage import corrections, evidence, heads, match_rows, standings
from controller.storage.database import explain
from controller.storage.format import encode
from controller.storage.match_heads import head_of
from controller.storage.match_rows import Loss, StoredLog, match_id_of
from controller.storage.uptime import uptime
from controller.table.log import Accept, EvidenceNote, LogEntry, NewMatch, SaveError
from controller.table.match import Match
from controller.tracker.steps import Step

# Play after a longer break belongs to a new evening.
EVENING_GAP_SECONDS = 6 * 3600


class SqliteLogStore:
    """A `LogStore` on a database, which also keeps the standings in step with the log.

    `connection` may be replaced by one to a copy of the same database.
    """

    def __init__(
        self,
        connection: sqlite3.Connection,
        wall_clock: Callable[[], float] = time.time,
        steady_clock: Callable[[], float] = uptime,
    ) -> None:
        self.connection, self._wall_clock, self._steady_clock = connection, wall_clock, steady_clock
        # The latest match is packed from here, so that no damage on the disk is sealed into it.
        self._log = match_rows.latest(connection)
        self._backlog: deque[Callable[[], None]] = deque()
        self._deferring = False
        self._has_written = False
        # By the steady clock: when this evening's latest entry was written, if in this run.
        self._active_at: float | None = None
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
    def seconds_off(self) -> float:
        """The time since the last entry, by the wall clock. After an evening's end it is 0."""
        gone = 0 if self.last_written is None else self._wall_clock() - self.last_written
        return gone if 0 < gone < EVENING_GAP_SECONDS else 0

    @property
    def behind(self) -> bool:
        """Whether some of what was played is only in memory."""
        return bool(self._backlog)

    def append(self, entry: LogEntry, notes: Sequence[EvidenceNote] = ()) -> None:
        before, now = self._log, float(self._wall_clock())
        rested = self._after_a_break(now)
        log = self._log_for(entry, now, rested)
        # Abandoning or mending last week's match is no part of tonight, so the break goes on.
        is_tonight = not rested or log is not before
        lines = (*log.lines, encode(entry).encode())
        log = replace(log, lines=lines, written=now if is_tonight else log.written)
        self._backlog.append(lambda: self._write(before, log, notes))
        try:
            self._flush()
        except sqlite3.Error as error:
            if not self._deferring:
                self._backlog.pop()
                raise SaveError(explain(error)) from error
        self._log, self._has_written = log, True
        self._active_at = self._steady_clock() if is_tonight else self._active_at
        self.new_evening &= len(log.lines) > 1
        self._note_head()

    def note(self, notes: Sequence[EvidenceNote]) -> None:
        self._backlog.append(lambda: evidence.add(self.connection, notes))
        with suppress(sqlite3.Error):
            self._flush()

    def defer(self) -> None:
        self._deferring = True

    def settle(self, match: Match) -> None:
        """Bring the standings in line with the latest match, if that can be checked."""
        if (log := self._log) and (self._has_written or log.lost < Loss.RESULTS):
            self._backlog.append(
                lambda: standings.replace_player_results(self.connection, log, match)
            )
        self.catch_up()

    def catch_up(self) -> None:
        with suppress(sqlite3.Error):
            self._flush()
        self._note_head()

    def _flush(self) -> None:
        while self._backlog:
            with self.connection:
                self._backlog[0]()
            self._backlog.popleft()
        self._deferring = False

    def _note_head(self) -> None:
        """Write the head. It counts unsaved play, so the next start can say if that was lost."""
        with suppress(sqlite3.Error):
            if file := self.connection.execute("PRAGMA database_list").fetchone()[2]:
                heads.write(Path(file), head_of(self._log))

    def _log_for(self, entry: LogEntry, now: float, rested: bool) -> StoredLog:
        """Return the log that an entry goes into. A match that is played on moves to tonight."""
        log, change = self._log, entry.changes[0]
        if log and not isinstance(change, NewMatch):
            resumes = rested and isinstance(change, Step | Accept)
            return replace(log, evening=log.evening + 1) if resumes else log
        number, evening = self.match_number + 1, log.evening if log else 0
        return StoredLog(
            number, match_id_of(number, now), evening + (self.new_evening or rested), now
        )

    def _write(
        self, before: StoredLog | None, log: StoredLog, notes: Sequence[EvidenceNote]
    ) -> None:
        evidence.add(self.connection, notes)
        if before and len(log.lines) > 1:
            if log.evening != before.evening:
                match_rows.write_match_row(self.connection, log)
            match_rows.write_line(self.connection, log, len(log.lines) - 1)
            corrections.apply_corrections(self.connection, log.lines[-1:])
            return
        if before:
            match_rows.write(self.connection, replace(before, written=None))
        match_rows.write(self.connection, log)

    def _after_a_break(self, now: float) -> bool:
        # The wall clock jumps when a network appears, so it is asked only across a restart.
        if self._active_at is not None:
            return self._steady_clock() - self._active_at > EVENING_GAP_SECONDS
        return self.last_written is None or abs(now - self.last_written) > EVENING_GAP_SECONDS
