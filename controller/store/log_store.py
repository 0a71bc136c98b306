"""Writes the table's entries to the database, each in a transaction of its own."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from controller.store import evidence, matches, standings
from controller.store.database import explain
from controller.store.format import encode
from controller.table.log import Entry, NewMatch, Note, SaveError
from controller.table.match import Match

# A longer break between matches begins a new evening.
EVENING_GAP_SECONDS = 6 * 3600


class SqliteLogStore:
    """A `LogStore` on a database, which also keeps the standings in step with the log."""

    def __init__(
        self, connection: sqlite3.Connection, wall_clock: Callable[[], float] = time.time
    ) -> None:
        self.connection, self._wall_clock = connection, wall_clock
        self._backlog: deque[Callable[[], None]] = deque()
        self._deferring = False
        self._wrote_at: float | None = None
        self.new_evening = False
        self.match_number = self._latest()[0]

    @property
    def behind(self) -> bool:
        """Whether some of what was played is only in memory."""
        return bool(self._backlog)

    def append(self, entry: Entry, notes: Sequence[Note] = ()) -> None:
        self._backlog.append(lambda: self._write(entry, notes))
        try:
            self._flush()
        except sqlite3.Error as error:
            if not self._deferring:
                self._backlog.pop()
                raise SaveError(explain(error)) from error
        self.match_number += isinstance(entry.changes[0], NewMatch)

    def note(self, notes: Sequence[Note]) -> None:
        self._backlog.append(lambda: evidence.add(self.connection, notes))
        self.catch_up()

    def defer(self) -> None:
        self._deferring = True

    def settle(self, match: Match) -> None:
        """Bring the standings in line with the latest match."""
        self._backlog.append(lambda: self._write_shares(match))
        self.catch_up()

    def catch_up(self) -> None:
        with suppress(sqlite3.Error):
            self._flush()

    def _flush(self) -> None:
        while self._backlog:
            with self.connection:
                self._backlog[0]()
            self._backlog.popleft()
        self._deferring = False

    def _latest(self) -> tuple[int, int]:
        row = self.connection.execute("SELECT id, evening FROM matches ORDER BY id DESC").fetchone()
        return (row[0], row[1]) if row else (0, 0)

    def _write_shares(self, match: Match) -> None:
        standings.replace_shares(self.connection, *self._latest(), match)

    def _write(self, entry: Entry, notes: Sequence[Note]) -> None:
        evidence.add(self.connection, notes)
        if isinstance(entry.changes[0], NewMatch):
            self._begin_match()
        values = self._wall_clock(), encode(entry)
        self.connection.execute("INSERT INTO entries (at, body) VALUES (?, ?)", values)
        self._wrote_at = time.monotonic()

    def _begin_match(self) -> None:
        execute, (number, evening) = self.connection.execute, self._latest()
        evening += self.new_evening or self._after_a_break()
        execute(
            "UPDATE matches SET log = ? WHERE id = ?",
            (matches.pack(matches.open_bodies(self.connection)), number),
        )
        execute("DELETE FROM entries")
        execute(
            "INSERT INTO matches (evening, started) VALUES (?, ?)", (evening, self._wall_clock())
        )
        self.new_evening = False

    def _after_a_break(self) -> bool:
        # The wall clock jumps when a network appears, so it is asked only across a restart.
        if self._wrote_at is not None:
            return time.monotonic() - self._wrote_at > EVENING_GAP_SECONDS
        last = self.last_written()
        return last is None or abs(self._wall_clock() - last) > EVENING_GAP_SECONDS

    def last_written(self) -> float | None:
        row = self.connection.execute("SELECT at FROM entries ORDER BY id DESC").fetchone()
        return float(row[0]) if row else None
