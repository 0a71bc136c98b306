"""Numbered copies of the database, of which the last few are kept."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from controller.store import database
from controller.store.database import FILE_NAME, StoreError

BACKUPS_KEPT = 7


def backups(data: Path) -> list[Path]:
    """Oldest first. Names count up, since dates may be wrong."""
    return sorted((data / "backups").glob("table-" + "[0-9]" * 6 + ".sqlite3"))


def _extent(connection: sqlite3.Connection) -> tuple[object, ...]:
    query = (
        "SELECT (SELECT max(id) FROM matches), (SELECT max(id) FROM entries), count(*) FROM players"
    )
    return tuple(connection.execute(query).fetchone())


def back_up(data: Path) -> None:
    """Add a copy unless the newest is up to date. Raises StoreError, sqlite3.Error or OSError."""
    old = backups(data)
    with closing(database.connect(data / FILE_NAME, write=False)) as source:
        if old:
            with suppress(StoreError), closing(database.connect(old[-1], write=False)) as newest:
                if _extent(newest) == _extent(source):
                    return
        number = int(old[-1].stem.removeprefix("table-")) + 1 if old else 1
        draft = data / "backups" / "draft"
        draft.parent.mkdir(exist_ok=True)
        draft.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            draft.rename(draft.with_name(f"table-{number:06}.sqlite3"))
        finally:
            draft.unlink(missing_ok=True)
    for stale in old[: 1 - BACKUPS_KEPT]:
        stale.unlink()
