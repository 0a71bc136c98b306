"""Numbered copies of the database: the last few, and the last of each recent day."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from controller.storage import database, folder, integrity, match_rows
from controller.storage.database import FILE_NAME
from controller.storage.match_heads import has_reached, head_of, head_of_backup
from controller.storage.safe_writes import sync

LAST_KEPT = DAYS_KEPT = 7


def backups(data: Path) -> list[Path]:
    """Return the database's backups, oldest first. They are numbered, as dates may be wrong."""
    return sorted((data / folder.BACKUPS).glob("table-" + "[0-9]" * 6 + ".sqlite3"))


def _extent(connection: sqlite3.Connection) -> tuple[object, ...]:
    names = connection.execute("SELECT * FROM players").fetchall()
    return head_of(match_rows.latest(connection)), names


def back_up(data: Path) -> bool:
    """Add a copy unless the newest is up to date. Raises sqlite3.Error or OSError.

    Returns whether the database is sound. If not, the older copies are needed, and all stay.
    """
    old = backups(data)
    with closing(database.reader(data / FILE_NAME)) as source:
        if old:
            with closing(database.reader_without_wal(old[-1])) as newest:
                if _is_up_to_date(newest, source):
                    return True
        folder.write_copy(source, draft := data / folder.BACKUPS / "draft")
    number = int(old[-1].stem.removeprefix("table-")) + 1 if old else 1
    new = draft.rename(draft.with_name(f"table-{number:06}.sqlite3"))
    sync(new.parent)
    with closing(database.reader_without_wal(new)) as copy:
        if not integrity.is_whole(copy):
            return False
        for stale in _stale([*old, new]):
            # One that the new copy does not contain may be the only copy of something.
            if (head := head_of_backup(stale)) and has_reached(copy, head):
                stale.unlink()
    return True


def _is_up_to_date(backup: sqlite3.Connection, source: sqlite3.Connection) -> bool:
    try:
        return _extent(backup) == _extent(source) and integrity.is_whole(backup)
    except database.READ_ERRORS:
        return False


def _stale(paths: list[Path]) -> list[Path]:
    last_of_day = {date.fromtimestamp(path.stat().st_mtime): path for path in paths}
    kept = {*paths[-LAST_KEPT:], *sorted(last_of_day.values())[-DAYS_KEPT:]}
    return [path for path in paths if path not in kept]
