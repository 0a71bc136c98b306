"""How far a history has got, so that a database which has fallen back can be told.

SQLite drops the end of a damaged write-ahead log without a word. So the tip is also kept in a
small file beside the database.
"""

import json
import os
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from controller.storage import database, match_rows
from controller.storage.checksums import checksum, is_intact
from controller.storage.match_rows import MOVES, UNKNOWN, StoredLog
from controller.storage.salvage import SalvageReader

SUFFIX = ".tip"
# Always so long, so that it is overwritten in place even on a full disk.
_FILE_BYTES = 128


class Head(NamedTuple):
    """The latest match, how many lines it has, and a checksum of the last unless that is lost."""

    match_id: str = ""
    length: int = 0
    line: int | None = None

    @staticmethod
    def of(log: StoredLog | None, length: int | None = None) -> "Head":
        if log is None:
            return Head()
        lines = log.lines[:length]
        line = None if lines[-1] in (MOVES, UNKNOWN) else zlib.crc32(lines[-1])
        return Head(log.match_id, len(lines), line)

    def is_in(self, connection: sqlite3.Connection) -> bool:
        """Whether that database has come this far, and by this way."""
        if not self.length:
            return True
        query = "SELECT id FROM spare_matches WHERE origin = ? ORDER BY id DESC LIMIT 1"
        row = connection.execute(query, (self.match_id,)).fetchone()
        own = Head.of(row and match_rows.read(connection, row[0]), self.length)
        return own[:2] == self[:2] and self.line in (None, own.line)


def of_file(path: Path) -> Head | None:
    """Of a backup. None if it cannot be read."""
    with (
        suppress(*database.READ_ERRORS),
        closing(SalvageReader(path, database.reader_without_wal)) as reader,
    ):
        if reader.latest or reader.is_blank:
            return Head.of(reader.latest)
    return None


def noted(database_path: Path) -> Head | None:
    """None if it was never noted, or the note is damaged."""
    with suppress(OSError, ValueError, TypeError, LookupError):
        row = json.loads(database_path.with_suffix(SUFFIX).read_bytes())
        return Head(*row[:-1]) if is_intact(SUFFIX, row) else None
    return None


def note(database_path: Path, head: Head) -> None:
    """Only after the commit. It is not synced, so a power cut leaves it behind but never ahead."""
    text = json.dumps([*head, checksum(SUFFIX, head)]).ljust(_FILE_BYTES)
    with suppress(OSError):
        descriptor = os.open(database_path.with_suffix(SUFFIX), os.O_WRONLY | os.O_CREAT, 0o666)
        with os.fdopen(descriptor, "w") as file:
            file.write(text)
