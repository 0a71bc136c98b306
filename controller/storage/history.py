"""The fullest sound history in a data folder, whatever state its files and its disk are in."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from controller.storage import database, folder, heads, integrity, match_rows, reports, standings
from controller.storage.backups import backups
from controller.storage.database import FILE_NAME, READ_ERRORS, StoreError
from controller.storage.heads import Head
from controller.storage.match_heads import has_reached, head_of, head_of_backup
from controller.storage.match_rows import Loss
from controller.storage.matches import matches_with_lost_results
from controller.storage.merging import MergedDatabase, merge
from controller.storage.reports import Report
from controller.storage.salvage import SalvageReader
from controller.words.text import Joined, Text

MOST_NAMED = 8


class _State(Enum):
    """Of the database's own file."""

    INTACT = auto()
    NEW = auto()
    OLD_VERSION = auto()
    MISSING = auto()
    BEHIND = auto()
    DAMAGED = auto()


_CAUSES = {
    _State.MISSING: Text("The file of scores was missing or empty"),
    _State.BEHIND: Text("The file of scores lacked some of the play"),
    _State.DAMAGED: Text("The file of scores was damaged"),
}


@dataclass(slots=True)
class _Best:
    """A snapshot of the sound file, or else what was put together in memory."""

    connection: sqlite3.Connection
    state: _State
    report: Report = ()
    conflicting: set[Path] = field(default_factory=set)


@contextmanager
def reading(data: Path) -> Iterator[tuple[sqlite3.Connection, Report]]:
    """Yield the merged history, and a report of any damage.

    No file is changed, so a table may be running.
    """
    best = _best(data)
    with closing(best.connection):
        if best.state is _State.INTACT:
            # This hides the file's own table, which cannot be written.
            best.connection.execute("CREATE TEMP TABLE shares AS SELECT * FROM main.shares")
            standings.recompute_latest(best.connection)
        yield best.connection, best.report


class History:
    """Holds a data folder for writing, and mends it. Raises BusyError if another program does.

    Where the disk refuses, `connection` is in memory and `unsaved` says why, until `save` succeeds.
    """

    def __init__(self, data: Path) -> None:
        self.data, self._lock = data, folder.lock(data)
        self.unsaved: Text | None = None
        # What was wrong with the files, and what was done about it.
        self.report: Report = ()
        self._best: _Best | None = None
        try:
            best = _best(data)
        except StoreError as error:
            self.connection, self.unsaved = database.in_memory(), error.cause
            return
        self.connection, self.report = best.connection, best.report
        if best.state is _State.INTACT:
            with closing(best.connection):
                self.connection = database.in_memory()
                with suppress(sqlite3.Error, OSError):
                    self._use_the_file()
                    return
                best.connection.backup(self.connection)
        self._best = best
        self.save()

    def save(self) -> None:
        """Try to put what is only in memory on the disk. `connection` is another afterwards."""
        if not (best := self._best):
            return
        try:
            self._lock = self._lock or folder.lock(self.data)
            self._install(best)
            self._use_the_file()
        except StoreError as error:
            self._best, self.unsaved = None, error.cause
        except (sqlite3.Error, OSError) as error:
            self.unsaved = database.explain(error)
        else:
            self._best = self.unsaved = None

    def close(self) -> None:
        self.save()
        self.connection.close()
        if self._lock:
            self._lock.close()

    def _install(self, best: _Best) -> None:
        kind = "damaged" if best.report else "earlier"
        old = folder.install(self.connection, self.data, kind)
        self._best = _Best(self.connection, _State.INTACT)
        # A sound file that only could not be written holds nothing that the new one lacks.
        if old and best.state is _State.INTACT:
            folder.delete(old)
        kept = [
            old,
            *(folder.set_aside(path, kind, self.data) for path in sorted(best.conflicting)),
        ]
        if best.report:
            self.report += reports.kept_as([path for path in kept if path])

    def _use_the_file(self) -> None:
        path, in_memory = self.data / FILE_NAME, self.connection
        self.connection = database.connect(path)
        in_memory.close()
        with suppress(sqlite3.Error), self.connection:
            standings.recompute_latest(self.connection)
        heads.write(path, head_of(match_rows.latest(self.connection)))


def _best(data: Path) -> _Best:
    """Return the database if it is intact, or else a merge of its copies.

    Raises StoreError if the database is of a later version.
    """
    path = data / FILE_NAME
    # These first: a table that is running may move them on.
    noted, others = heads.read(path), {backup: head_of_backup(backup) for backup in backups(data)}
    state = _State.MISSING
    if folder.holds_anything(path):
        state = _State.DAMAGED
        with ExitStack() as stack, suppress(*READ_ERRORS):
            connection = stack.enter_context(closing(database.reader(path)))
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("BEGIN")
            if (state := _state_of(connection, path, noted, [*others.values()])) is _State.INTACT:
                stack.pop_all()
                return _Best(connection, state)
    elif not (others or (noted and noted.length) or folder.databases_set_aside(data)):
        return _Best(database.in_memory(), _State.NEW)
    merged, damaged = _merged(data, upgrading=state is _State.OLD_VERSION)
    conflicting = merged.conflicting & others.keys()
    behind = merged.helped or (noted and not has_reached(merged.connection, noted))
    if state is _State.OLD_VERSION and (damaged or behind or conflicting):
        state = _State.DAMAGED if damaged or conflicting else _State.BEHIND
    report = (_CAUSES[state], *_losses(merged.connection, noted)) if state in _CAUSES else ()
    return _Best(merged.connection, state, report, conflicting)


def _state_of(
    connection: sqlite3.Connection, path: Path, noted: Head | None, others: list[Head | None]
) -> _State:
    if database.is_newer(connection):
        raise database.newer(path)
    if not integrity.is_whole(connection):
        is_old = integrity.is_whole_of_earlier_version(connection)
        return _State.OLD_VERSION if is_old else _State.DAMAGED
    # The noted tip vouches for the database against a backup that cannot say how far it had got.
    if noted is None and None in others:
        return _State.BEHIND
    reached = all(has_reached(connection, head) for head in (noted, *others) if head)
    return _State.INTACT if reached else _State.BEHIND


def _merged(data: Path, upgrading: bool) -> tuple[MergedDatabase, bool]:
    """Merge the database with its backups. Return that, and whether its own file was damaged."""
    path, aside = data / FILE_NAME, folder.databases_set_aside(data)
    # A damaged write-ahead log can hide what the file itself already holds.
    ways = [(path, database.reader), (path, database.reader_without_wal)]
    ways += [
        (each, database.reader_without_wal) for each in (data / folder.DRAFT, *backups(data)[::-1])
    ]
    ways += [
        (each, way) for each in aside for way in (database.reader, database.reader_without_wal)
    ]
    with ExitStack() as stack:
        copies = []
        for each, way in ways:
            with suppress(*READ_ERRORS):
                copies.append(stack.enter_context(closing(SalvageReader(each, way))))
        merged = merge(copies, upgrading)
        return merged, not copies or copies[0].damaged


def _losses(connection: sqlite3.Connection, noted: Head | None) -> list[Text]:
    losses = []
    if noted and not has_reached(connection, noted):
        losses.append(Text("The latest play is lost. Check the score sheet"))
    elif not noted:
        losses.append(reports.UNSURE)
    if results := results_lost(connection):
        losses.append(results)
    elif connection.execute("SELECT 1 FROM spare_matches WHERE lost = ?", (Loss.MOVES,)).fetchone():
        losses.append(Text("Some moves are lost, but no result"))
    return losses or [reports.RECOVERED]


def results_lost(connection: sqlite3.Connection) -> Text | None:
    """Names the latest matches of which a result may be missing, if there are any."""
    numbers = tuple(f"#{number}" for number in matches_with_lost_results(connection)[-MOST_NAMED:])
    return (
        Text("Results may be missing or wrong in {matches}", matches=Joined(numbers))
        if numbers
        else None
    )
