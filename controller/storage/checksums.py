"""The checksums by which a database row, or a line of an event's log, shows that it is intact.

Both are CRC-32 and cover the entry's place as well as its text, so a misplaced entry fails too.
"""

import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

from controller.storage.lines import UNKNOWN

Row = Sequence[Any]


def checksum(table: str, values: Row) -> int:
    """Return the checksum of a row of numbers and strings, whose last value may be bytes.

    The table's name counts too, since a page that is written to the wrong place holds intact rows.
    """
    # Unlike repr, ascii does not depend on which characters this Python knows.
    if isinstance(values[-1], bytes):
        return zlib.crc32(values[-1], zlib.crc32(ascii((table, *values[:-1])).encode()))
    return zlib.crc32(ascii((table, *values)).encode())


def is_intact(table: str, row: Row) -> bool:
    """Return whether a row ends in the checksum of its other values."""
    return len(row) > 1 and bool(checksum(table, row[:-1]) == row[-1])


def put(connection: sqlite3.Connection, table: str, *values: object) -> None:
    """Insert or replace a row, adding its checksum.

    Each value must be of the very type that its column gives back: 1.0, not 1, for a REAL.
    """
    row = (*values, checksum(table, values))
    connection.execute(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)


def checked_line(number: int, entry: str) -> bytes:
    """Return a line for a log file: a checksum, the entry's number from 0, and the entry."""
    body = f"{number} {entry}".encode()
    return b"%08x %s" % (zlib.crc32(body), body)


def entry_in(line: bytes) -> bytes:
    """Return the entry that a checked line holds."""
    return line.split(b" ", 2)[-1]


def is_intact_line(line: bytes) -> bool:
    """Return whether a line begins with the checksum of the rest."""
    return line[9:10].isdigit() and line[:9] == b"%08x " % zlib.crc32(line[9:])


def intact_lines(file: bytes) -> list[bytes]:
    """Return the intact lines of a log file, each in the place that its number gives."""
    found = {
        int(line.split(b" ", 2)[1]): line for line in file.splitlines() if is_intact_line(line)
    }
    return [found.get(number, UNKNOWN) for number in range(max(found, default=-1) + 1)]
