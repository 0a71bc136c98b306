"""A match's log as lines, and how those lie in the database's rows."""

import sqlite3
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from controller.storage.checksums import Row, is_intact, put
from controller.storage.database import FULL, SCORE_COPY
from controller.storage.format import only_moves
from controller.storage.lines import MOVES, UNKNOWN


class Loss(IntEnum):
    """What no sound copy was found of."""

    NOTHING = 0
    MOVES = 1
    RESULTS = 2


@dataclass(frozen=True, slots=True)
class StoredLog:
    """A line keeps its place for good, so that copies of one log can be laid side by side."""

    number: int
    match_id: str
    evening: int
    # By the wall clock, which on a Pi with no network may be far out.
    started: float
    lines: tuple[bytes, ...] = ()
    # When its last line was written. None once a later match has begun.
    written: float | None = None

    @property
    def lost(self) -> Loss:
        if UNKNOWN in self.lines:
            return Loss.RESULTS
        return Loss.MOVES if MOVES in self.lines else Loss.NOTHING

    @property
    def score_copy(self) -> "StoredLog":
        return replace(self, lines=tuple(map(_score_line, self.lines)))


def match_id_of(number: int, started: float) -> str:
    return f"{number}@{started!r}"


def _score_line(line: bytes) -> bytes:
    return MOVES if only_moves(line) else line


def write(connection: sqlite3.Connection, log: StoredLog) -> None:
    """Write a whole match, once its players' results are written and earlier ones packed."""
    write_match_row(connection, log)
    for copy in (FULL, SCORE_COPY):
        connection.execute(f"DELETE FROM {copy}entries")
    for place in range(len(log.lines)) if log.written is not None else ():
        write_line(connection, log, place)


def write_match_row(connection: sqlite3.Connection, log: StoredLog) -> None:
    """Write a match's rows of `matches`, which hold its log too once a later match has begun."""
    player_results = connection.execute(
        "SELECT count(*) FROM shares WHERE match = ?", (log.number,)
    )
    columns = (
        log.number,
        log.match_id,
        log.evening,
        log.started,
        int(log.lost),
        player_results.fetchone()[0],
    )
    for copy, lines in ((FULL, log.lines), (SCORE_COPY, log.score_copy.lines)):
        packed = zlib.compress(b"\n".join(lines)) if log.written is None else None
        put(connection, f"{copy}matches", *columns, packed)


def write_line(connection: sqlite3.Connection, log: StoredLog, place: int) -> None:
    """Write the latest match's entry at this place, counted from 0."""
    columns = place + 1, log.number, log.match_id, log.evening, log.started, log.written
    put(connection, f"{FULL}entries", *columns, log.lines[place])
    put(connection, f"{SCORE_COPY}entries", *columns, _score_line(log.lines[place]))


def from_packed(copy: str, row: Row) -> StoredLog | None:
    """Return the log in a row of `matches`, or None if the row is damaged or is the latest."""
    if not is_intact(f"{copy}matches", row) or row[-2] is None:
        return None
    number, match_id, evening, started, *_, packed, _ = row
    return StoredLog(
        number, match_id, evening, started, tuple(zlib.decompress(packed).split(b"\n"))
    )


def from_entries(copy: str, rows: Iterable[Row]) -> StoredLog | None:
    """Return the log of the latest match that the intact rows of `entries` name."""
    sound = [row for row in rows if is_intact(f"{copy}entries", row)]
    sound.sort(key=lambda row: (row[1], row[0]))
    if not sound:
        return None
    length, number, match_id, evening, started, written, *_ = sound[-1]
    bodies = {row[0]: row[6] for row in sound if row[2] == match_id}
    lines = tuple(bodies.get(place, UNKNOWN) for place in range(1, length + 1))
    return StoredLog(number, match_id, evening, started, lines, written)


def latest(connection: sqlite3.Connection, copy: str = FULL) -> StoredLog | None:
    return from_entries(copy, connection.execute(f"SELECT * FROM {copy}entries"))


def read(connection: sqlite3.Connection, number: int, copy: str = FULL) -> StoredLog | None:
    """Return a match's log, or None if there is no such match or its row is damaged."""
    row = connection.execute(f"SELECT * FROM {copy}matches WHERE id = ?", (number,)).fetchone()
    return row and (latest(connection, copy) if row[-2] is None else from_packed(copy, row))
