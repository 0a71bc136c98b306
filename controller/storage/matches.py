"""Reading stored matches."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from controller.storage import match_rows
from controller.storage.database import SCORE_COPY
from controller.storage.format import decode_entry
from controller.storage.lines import MOVES
from controller.storage.match_rows import Loss, StoredLog
from controller.table.log import LogEntry, LostEntry
from controller.table.match import Match
from controller.table.match_log import replay

RECENT = 30
_LOST_MOVES = LogEntry((LostEntry(only_moves=True),))


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """A match as it is replayed from the database, with its number and when it began."""

    number: int
    # By the wall clock, which on a Pi with no network may be far out.
    started: float
    # None if none of it can be read.
    match: Match | None

    @property
    def day(self) -> date:
        return date.fromtimestamp(self.started)


def entries_of(log: StoredLog | None) -> list[LogEntry]:
    """Decode a log's lines into entries."""
    return (
        [_LOST_MOVES if line == MOVES else decode_entry(line) for line in log.lines] if log else []
    )


def match_of(log: StoredLog | None) -> Match | None:
    replayed = replay(entries_of(log))
    return replayed.match if replayed else None


def open_log(connection: sqlite3.Connection) -> list[LogEntry]:
    """Return the entries of the latest match."""
    return entries_of(match_rows.latest(connection))


def stored_logs(
    connection: sqlite3.Connection, number: int | None = None
) -> Iterator[tuple[int, float, StoredLog | None]]:
    """Yield each match's number, start and log, without decoding it. A damaged log is None."""
    query = "SELECT id, started FROM matches WHERE ?1 IS NULL OR id = ?1 ORDER BY id"
    for found, started in connection.execute(query, (number,)).fetchall():
        yield found, started, match_rows.read(connection, found)


def stored_matches(
    connection: sqlite3.Connection, number: int | None = None
) -> Iterator[StoredMatch]:
    """Yield every stored match, or only the one with this number."""
    for found, started, log in stored_logs(connection, number):
        yield StoredMatch(found, started, match_of(log))


def recent_matches(connection: sqlite3.Connection, before: int | None = None) -> list[StoredMatch]:
    """Return the latest matches, or those `before` a number, with their scores but no moves."""
    query = "SELECT id, started FROM matches WHERE ?1 IS NULL OR id < ?1 ORDER BY id DESC LIMIT ?2"
    return [
        StoredMatch(number, started, match_of(match_rows.read(connection, number, SCORE_COPY)))
        for number, started in connection.execute(query, (before, RECENT)).fetchall()
    ]


def matches_with_lost_results(connection: sqlite3.Connection) -> list[int]:
    """Return the numbers of the matches that may have lost a result."""
    query = "SELECT id FROM spare_matches WHERE lost = ? ORDER BY id"
    return [number for (number,) in connection.execute(query, (Loss.RESULTS,))]
