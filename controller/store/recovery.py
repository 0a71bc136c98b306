"""Getting a database to play on, whatever state the disk is in."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from shutil import copyfile

from controller.store import database
from controller.store.backups import backups
from controller.store.database import FILE_NAME, DamagedError, StoreError
from controller.words.text import Text

_SIDE_FILES = ("", "-wal", "-shm")


@dataclass(frozen=True, slots=True)
class Opened:
    connection: sqlite3.Connection
    # What was done about a damaged file.
    report: tuple[Text, ...] = ()
    # Why play is only in memory.
    unsaved: Text | None = None


def lock(data: Path) -> sqlite3.Connection | None:
    """Held for as long as the program runs. The system frees it however the program ends."""
    try:
        data.mkdir(parents=True, exist_ok=True)
        held = sqlite3.connect(data / "table.lock", timeout=0)
        held.execute("PRAGMA journal_mode = OFF")
        held.execute("BEGIN EXCLUSIVE")
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise StoreError(
                Text(
                    "A table is already running on {path}. Stop it first",
                    path=str(data),
                )
            ) from None
        # Where nothing can be written, two copies cannot harm each other.
        return None
    return held


def open_table(data: Path) -> Opened:
    path = data / FILE_NAME
    try:
        try:
            return Opened(database.connect(path))
        except DamagedError as damage:
            report = (damage.cause, *_recover(data))
            return Opened(database.connect(path), report)
    except (StoreError, OSError) as error:
        cause = error.cause if isinstance(error, StoreError) else database.explain(error)
        return Opened(_copy_in_memory(path), unsaved=cause)


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    memory = database.in_memory()
    with suppress(StoreError, sqlite3.Error), closing(database.connect(path, write=False)) as disk:
        disk.backup(memory)
    database.upgrade(memory)
    return memory


def _recover(data: Path) -> tuple[Text, Text]:
    names = (f"table.damaged-{number}.sqlite3" for number in count(1))
    kept = next(name for name in names if not (data / name).exists())
    # The database goes last: its write-ahead log must never be left to a restored file.
    for side in reversed(_SIDE_FILES):
        with suppress(FileNotFoundError):
            (data / f"{FILE_NAME}{side}").rename(data / f"{kept}{side}")
    moved = Text("It is kept as {name}", name=kept)
    for backup in reversed(backups(data)):
        with suppress(StoreError):
            database.connect(backup, write=False).close()
            copyfile(backup, data / FILE_NAME)
            return moved, Text("Scores are back to the last backup")
    return moved, Text("There is no backup, so scores start afresh")
