"""Reading stored matches."""

import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from controller.store.format import decode_entry
from controller.table.log import Entry, Unreadable
from controller.table.match import Match
from controller.table.match_log import replay


@dataclass(frozen=True, slots=True)
class Stored:
    number: int
    evening: int
    # By the wall clock, which on a Pi with no network may be far out.
    started: float
    # None if not even its start can be read.
    match: Match | None


def pack(bodies: list[bytes]) -> bytes:
    return zlib.compress(b"\n".join(bodies))


def open_bodies(connection: sqlite3.Connection) -> list[bytes]:
    rows = connection.execute("SELECT CAST(body AS BLOB) FROM entries ORDER BY id")
    return [body for (body,) in rows]


def open_log(connection: sqlite3.Connection) -> list[Entry]:
    """The entries of the latest match."""
    return [decode_entry(body) for body in open_bodies(connection)]


def _unpack(log: bytes) -> list[Entry]:
    try:
        return [decode_entry(body) for body in zlib.decompress(log).split(b"\n")]
    except zlib.error:
        return [Entry((Unreadable(),))]


def stored_matches(connection: sqlite3.Connection, number: int | None = None) -> Iterator[Stored]:
    query = "SELECT id, evening, started, log FROM matches WHERE ?1 IS NULL OR id = ?1 ORDER BY id"
    for found, evening, started, log in connection.execute(query, (number,)):
        log = replay(open_log(connection) if log is None else _unpack(log))
        yield Stored(found, evening, started, log.match if log else None)
