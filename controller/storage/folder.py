"""The files of a data folder: the lock, and putting a database in place or aside."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from controller.storage.database import FILE_NAME, StoreError
from controller.storage.safe_writes import sync
from controller.words.text import Text

BACKUPS = "backups"
DRAFT = "table.draft.sqlite3"
# The database goes last: its write-ahead log must never be left to another file.
SIDE_FILES = ("-shm", "-wal", "")
_HALL_LOCK = "hall.lock"


class FileState(NamedTuple):
    """What the file system says of a file, without its being read."""

    name: str
    size: int
    changed_ns: int


Stamp = tuple[FileState, ...]


class BusyError(StoreError):
    """A table or a hall is running on the data folder."""


def stamp(files: Iterable[Path]) -> Stamp:
    """Return the name, size and time of each file that exists, by which a change is noticed."""
    found = []
    for file in files:
        with suppress(OSError):
            status = file.stat()
            found.append(FileState(file.name, status.st_size, status.st_mtime_ns))
    return tuple(found)


def exclusive(path: Path, seconds: float) -> sqlite3.Connection:
    """Take a lock, waiting up to so many `seconds`. It lasts until it is closed or we exit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        held = stack.enter_context(closing(sqlite3.connect(path, timeout=seconds)))
        held.execute("PRAGMA journal_mode = OFF")
        held.execute("BEGIN EXCLUSIVE")
        stack.pop_all()
    return held


def lock(data: Path) -> sqlite3.Connection | None:
    """Held for as long as the table runs."""
    try:
        return exclusive(data / "table.lock", 0)
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            cause = Text("A table is already running on {path}. Stop it first", path=str(data))
            raise BusyError(cause) from None
        # Where nothing can be written, two copies cannot harm each other.
        return None


@contextmanager
def locked(data: Path) -> Iterator[None]:
    """Hold the data folder's lock. Raises BusyError if a table is running on it."""
    held = lock(data)
    with closing(held) if held else nullcontext():
        yield


@contextmanager
def used_by_hall(data: Path) -> Iterator[None]:
    """Mark a data folder as in use by a hall, so that no restore swaps its events meanwhile."""
    with ExitStack() as stack:
        # Where nothing can be written, nothing can be restored either.
        with suppress(sqlite3.Error):
            held = stack.enter_context(closing(sqlite3.connect(data / _HALL_LOCK)))
            # A reader's lock, which any number of halls can share.
            held.execute("BEGIN")
            held.execute("SELECT * FROM sqlite_master").fetchall()
        yield


def check_no_hall(data: Path) -> None:
    """Raise BusyError if a hall is running on a data folder."""
    try:
        if (data / _HALL_LOCK).exists():
            exclusive(data / _HALL_LOCK, 0).close()
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            cause = Text("A hall is running on {path}. Stop it first", path=str(data))
            raise BusyError(cause) from None


def unused(pattern: Path) -> Path:
    """Return the first such path that is free, with a number from 1 in place of `{}`."""
    paths = (pattern.with_name(pattern.name.format(number)) for number in count(1))
    return next(path for path in paths if not any(path.parent.glob(f"{path.name}*")))


def set_aside(path: Path, kind: str, data: Path) -> Path:
    """Move a database out of use, and return its new name."""
    kept = unused(data / f"table.{kind}-{{}}.sqlite3")
    for side in SIDE_FILES:
        with suppress(FileNotFoundError):
            Path(f"{path}{side}").rename(f"{kept}{side}")
    return kept


def holds_anything(path: Path) -> bool:
    """Return whether a database, or its write-ahead log, has any bytes in it."""
    return any(each.exists() and each.stat().st_size for each in (path, Path(f"{path}-wal")))


def delete(path: Path) -> None:
    for side in SIDE_FILES:
        Path(f"{path}{side}").unlink(missing_ok=True)


def databases_set_aside(data: Path) -> list[Path]:
    """Return the damaged and earlier databases that were kept, the latest first."""
    return sorted(data.glob("table.*-*.sqlite3"), key=lambda path: -path.stat().st_mtime_ns)


def write_copy(source: sqlite3.Connection, path: Path) -> None:
    """Copy a database into one file, and sync it. Raises sqlite3.Error or OSError."""
    pages, size = (source.execute(f"PRAGMA page_{n}").fetchone()[0] for n in ("count", "size"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    if shutil.disk_usage(path.parent).free < pages * size:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    try:
        with closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        sync(path)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def install(source: sqlite3.Connection, data: Path, kind: str) -> Path | None:
    """Make a copy of `source` the database. Returns where any old one is kept, as that `kind`."""
    path = data / FILE_NAME
    write_copy(source, data / DRAFT)
    kept = set_aside(path, kind, data) if holds_anything(path) else None
    delete(path)
    (data / DRAFT).replace(path)
    sync(data)
    return kept
