"""Whether a database can be played on as it is."""

import sqlite3
from contextlib import closing
from itertools import starmap

from controller.storage import database
from controller.storage.checksums import is_intact
from controller.storage.database import FULL, READ_ERRORS, SCORE_COPY, TABLES

FIRST_WITH_CHECKSUMS = 3
_MATCHES = "SELECT id, origin, log IS NULL FROM {}matches ORDER BY id"
_LACKING_PLAYER_RESULTS = """
SELECT 1 FROM spare_matches
WHERE log IS NOT NULL AND shares != (SELECT count(*) FROM shares WHERE match = spare_matches.id)
"""


def is_well_formed(connection: sqlite3.Connection) -> bool:
    """Return whether SQLite's own check passes. Version 1 can be checked no further."""
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except READ_ERRORS:
        return False


def is_whole(connection: sqlite3.Connection) -> bool:
    """Return whether a database is of this version, and has every row intact and none missing."""
    try:
        with closing(database.in_memory()) as model:
            return _schema_of(connection) == _schema_of(model) and _has_intact_rows(connection)
    except READ_ERRORS:
        return False


def is_whole_of_earlier_version(connection: sqlite3.Connection) -> bool:
    """Return whether an earlier release wrote a database that passes its version's checks."""
    try:
        version = database.version(connection)
        own_id = connection.execute("PRAGMA application_id").fetchone()[0]
        if own_id == database.APPLICATION_ID or not 0 < version < database.SCHEMA_VERSION:
            return False
        has_checksums = version >= FIRST_WITH_CHECKSUMS
        return _has_intact_rows(connection) if has_checksums else is_well_formed(connection)
    except READ_ERRORS:
        return False


def _has_intact_rows(connection: sqlite3.Connection) -> bool:
    rows = (
        (table, row) for table in TABLES for row in connection.execute(f"SELECT * FROM {table}")
    )
    return (
        is_well_formed(connection) and all(starmap(is_intact, rows)) and _is_consistent(connection)
    )


def _schema_of(connection: sqlite3.Connection) -> list[object]:
    queries = (
        "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name",
        "PRAGMA user_version",
        "PRAGMA application_id",
    )
    return [connection.execute(query).fetchall() for query in queries]


def _is_consistent(connection: sqlite3.Connection) -> bool:
    """Return whether the rows agree with each other.

    A page that the disk never wrote leaves rows that are intact but out of date.
    """
    matches, copied_matches = (
        connection.execute(_MATCHES.format(c)).fetchall() for c in (FULL, SCORE_COPY)
    )
    entries, copied_entries = (
        connection.execute(f"SELECT id, origin FROM {copy}entries ORDER BY id").fetchall()
        for copy in (FULL, SCORE_COPY)
    )
    latest = matches[-1][1] if matches else None
    return (
        (matches, entries) == (copied_matches, copied_entries)
        and [(number, is_open) for number, _, is_open in matches]
        == [(number, number == len(matches)) for number in range(1, len(matches) + 1)]
        and entries == [(place, latest) for place in range(1, len(entries) + 1)]
        and bool(entries) == bool(matches)
        and not connection.execute(_LACKING_PLAYER_RESULTS).fetchone()
    )
