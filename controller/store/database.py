"""Opening the SQLite file: its schema, its checks, and the ways that it can fail."""

import sqlite3
from pathlib import Path

from controller.words.text import Text

FILE_NAME = "table.sqlite3"

# Each script brings the schema from one version to the next, and never changes once released.
_VERSION_1 = """
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    evening INTEGER NOT NULL,
    started REAL NOT NULL,
    -- The entries, one a line and deflated, once a later match has begun.
    log BLOB
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    body TEXT NOT NULL
);
CREATE TABLE players (name TEXT PRIMARY KEY) WITHOUT ROWID;
-- Each named player's part in each finished match. It can be rebuilt from the logs.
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
    PRIMARY KEY (match, name)
) WITHOUT ROWID;
"""
_VERSION_2 = """
-- What the sensors saw in the last deals, which are numbered as they begin.
CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    deal INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX evidence_by_deal ON evidence (deal);
"""
_SCRIPTS = (_VERSION_1, _VERSION_2)
SCHEMA_VERSION = len(_SCRIPTS)


class StoreError(Exception):
    def __init__(self, cause: Text) -> None:
        super().__init__(cause.template)
        self.cause = cause


class DamagedError(StoreError):
    pass


def explain(error: sqlite3.Error | OSError) -> Text:
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_FULL":
        return Text("The disk is full")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")) or isinstance(error, OSError):
        return Text("The data folder cannot be written: {error}", error=str(error))
    return Text("The disk reported an error: {error}", error=str(error))


def in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:")
    upgrade(connection)
    return connection


def upgrade(connection: sqlite3.Connection) -> None:
    """Bring the schema up to date, in one transaction."""
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if scripts := "".join(_SCRIPTS[version:]):
        connection.executescript(
            f"BEGIN; {scripts} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
        )


def connect(path: Path, write: bool = True) -> sqlite3.Connection:
    """Open and check a database. One that is damaged or too new is left as it was."""
    try:
        if path.exists():
            reader = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
            try:
                is_blank = _check(reader, path)
            except BaseException:
                reader.close()
                raise
            if not write and not is_blank:
                return reader
            reader.close()
        return _open_for_writing(path) if write else in_memory()
    except (sqlite3.OperationalError, OSError) as error:
        raise StoreError(explain(error)) from error
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, detail: object) -> DamagedError:
    return DamagedError(
        Text("{path} is damaged: {detail}", path=str(path), detail=str(detail)[:80])
    )


def _check(connection: sqlite3.Connection, path: Path) -> bool:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise StoreError(
            Text("{path} was written by a newer cardtable. Upgrade to open it", path=str(path))
        )
    if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise _damaged(path, verdict)
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    if (version or tables) and not {"matches", "entries", "players", "shares"} <= tables:
        raise _damaged(path, "tables are missing")
    return not tables


def _open_for_writing(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=2)
    connection.execute("PRAGMA journal_mode = WAL")
    # NORMAL would keep the file sound, but could lose the last plays to a power cut.
    connection.execute("PRAGMA synchronous = FULL")
    upgrade(connection)
    return connection
