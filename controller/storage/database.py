"""The SQLite file: its schema, the ways to open it, and the ways that it can fail."""

import errno
import sqlite3
from contextlib import suppress
from pathlib import Path

from controller.words.errors import WordedError
from controller.words.text import Text

FILE_NAME = "table.sqlite3"
SCHEMA_VERSION = 4
APPLICATION_ID = 0x43544200 + SCHEMA_VERSION
# The tables of matches and entries come twice. The spare pair holds what decides the score.
FULL, SCORE_COPY = "", "spare_"

_LOG = """
CREATE TABLE {copy}matches (
    id INTEGER PRIMARY KEY,
    -- Names the match in every copy of the database, even one that numbers it otherwise.
    origin TEXT NOT NULL,
    evening INTEGER NOT NULL,
    started REAL NOT NULL,
    lost INTEGER NOT NULL,
    -- How many rows of `shares` it has, once a later match has begun.
    shares INTEGER NOT NULL,
    -- The entries, one a line and deflated, once a later match has begun.
    log BLOB,
    seal INTEGER NOT NULL
);
-- Those of the latest match. Each names its match, so that it can stand without that row.
CREATE TABLE {copy}entries (
    id INTEGER PRIMARY KEY,
    match INTEGER NOT NULL,
    origin TEXT NOT NULL,
    evening INTEGER NOT NULL,
    started REAL NOT NULL,
    at REAL NOT NULL,
    body BLOB NOT NULL,
    seal INTEGER NOT NULL
);
"""
_SCHEMA = f"""
{_LOG.format(copy=FULL)}
{_LOG.format(copy=SCORE_COPY)}
CREATE TABLE players (name TEXT PRIMARY KEY, seal INTEGER NOT NULL) WITHOUT ROWID;
-- Each player's part in each finished match, with each partner. It can be rebuilt from the logs.
CREATE TABLE shares (
    match INTEGER NOT NULL,
    name TEXT NOT NULL,
    partner TEXT NOT NULL,
    game TEXT NOT NULL,
    evening INTEGER NOT NULL,
    won INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    level_difference INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    firsts INTEGER NOT NULL,
    doubles INTEGER NOT NULL,
    attacks INTEGER NOT NULL,
    attack_points INTEGER NOT NULL,
    seal INTEGER NOT NULL,
    PRIMARY KEY (match, name, partner)
) WITHOUT ROWID;
-- What the sensors saw in the last deals, which are numbered as they begin.
CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    deal INTEGER NOT NULL,
    body TEXT NOT NULL,
    seal INTEGER NOT NULL
);
CREATE INDEX evidence_by_deal ON evidence (deal);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
"""
TABLES = ("matches", "entries", "spare_matches", "spare_entries", "players", "shares", "evidence")
# What reading a damaged file can raise.
READ_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, MemoryError)


class StoreError(WordedError):
    """A stored file cannot be used."""


def newer(path: Path) -> StoreError:
    """Return the error for a file that a later version wrote."""
    return StoreError(
        Text("{path} was written by a newer cardtable. Upgrade to open it", path=str(path))
    )


def explain(error: sqlite3.Error | OSError) -> Text:
    """Say in the players' words why the disk or the database failed."""
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_FULL" or getattr(error, "errno", None) == errno.ENOSPC:
        return Text("The disk is full")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")) or isinstance(error, OSError):
        return Text("The data folder cannot be written: {error}", error=str(error))
    return Text("The disk reported an error: {error}", error=str(error))


def in_memory() -> sqlite3.Connection:
    """Return an empty database that is kept in memory."""
    connection = sqlite3.connect(":memory:")
    connection.executescript(_SCHEMA)
    return connection


def connect(path: Path) -> sqlite3.Connection:
    """Open a database for writing. The file must be known to be intact, or not exist yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=2)
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        # NORMAL would keep the file sound, but could lose the last plays to a power cut.
        connection.execute("PRAGMA synchronous = FULL")
        # SQLite opens a file that it may not write without a word, and stays that way.
        connection.executescript(
            f"BEGIN IMMEDIATE; {'' if version(connection) else _SCHEMA} COMMIT"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def reader(path: Path) -> sqlite3.Connection:
    """Open a database only for reading, which works beside a running table or on a full disk."""
    # SQLite would delete the write-ahead log of an empty file.
    if not path.stat().st_size:
        return reader_without_wal(path)
    connection = _read_only(path, "mode=ro")
    with suppress(sqlite3.OperationalError):
        version(connection)
        return connection
    connection.close()
    if not Path(f"{path}-wal").exists():
        return reader_without_wal(path)
    # Only so does SQLite keep its index of the write-ahead log in memory, and not on the disk.
    connection = _read_only(path, "mode=ro&vfs=unix-none")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def reader_without_wal(path: Path) -> sqlite3.Connection:
    """Reads a file that nothing is writing, without its write-ahead log."""
    return _read_only(path, "immutable=1")


def _read_only(path: Path, options: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?{options}", uri=True)
    # Or a file that is cut short, or has one table's definition damaged, gives no row at all.
    connection.execute("PRAGMA writable_schema = ON")
    return connection


def version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def is_newer(connection: sqlite3.Connection) -> bool:
    """Return whether a later version wrote this database.

    The version is in the application's id too, so that a flipped bit does not pass for one.
    """
    found, own = version(connection), connection.execute("PRAGMA application_id").fetchone()[0]
    flipped = own == APPLICATION_ID and (found ^ SCHEMA_VERSION).bit_count() == 1
    return found > SCHEMA_VERSION and not flipped
