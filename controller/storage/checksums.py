"""Every stored row ends in a checksum of its other values, by which it proves itself sound."""

import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

Row = Sequence[Any]


def checksum(table: str, values: Row) -> int:
    """Of plain numbers and strings, of which the last may be bytes instead.

    The table counts too, since a page that is written to the wrong place holds sound rows.
    """
    # Unlike repr, ascii does not depend on which characters this Python knows.
    if isinstance(values[-1], bytes):
        return zlib.crc32(values[-1], zlib.crc32(ascii((table, *values[:-1])).encode()))
    return zlib.crc32(ascii((table, *values)).encode())


def is_intact(table: str, row: Row) -> bool:
    return len(row) > 1 and bool(checksum(table, row[:-1]) == row[-1])


def put(connection: sqlite3.Connection, table: str, *values: object) -> None:
    """Write a sealed row. Each value must be of the very type that its column gives back."""
    row = (*values, checksum(table, values))
    connection.execute(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
