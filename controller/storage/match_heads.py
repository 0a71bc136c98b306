"""The head of a database, which is that of its latest match."""

import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

from controller.storage import database, match_rows
from controller.storage.heads import Head
from controller.storage.lines import MOVES, UNKNOWN
from controller.storage.match_rows import StoredLog
from controller.storage.salvage import SalvageReader


def head_of(log: StoredLog | None, length: int | None = None) -> Head:
    """Return the head of a match's log, or of its first `length` lines."""
    if log is None:
        return Head()
    lines = log.lines[:length]
    last = None if lines[-1] in (MOVES, UNKNOWN) else zlib.crc32(lines[-1])
    return Head(log.match_id, len(lines), last)


def has_reached(connection: sqlite3.Connection, head: Head) -> bool:
    """Return whether a database holds the entry at which this head was taken."""
    if not head.length:
        return True
    query = "SELECT id FROM spare_matches WHERE origin = ? ORDER BY id DESC LIMIT 1"
    row = connection.execute(query, (head.log_id,)).fetchone()
    own = head_of(row and match_rows.read(connection, row[0]), head.length)
    return own[:2] == head[:2] and head.checksum in (None, own.checksum)


def head_of_backup(path: Path) -> Head | None:
    """Return the head of a copy of the database, or None if the copy is too damaged to tell."""
    with (
        suppress(*database.READ_ERRORS),
        closing(SalvageReader(path, database.reader_without_wal)) as reader,
    ):
        if reader.latest or reader.is_blank:
            return head_of(reader.latest)
    return None
