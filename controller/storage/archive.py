"""A backup file: a table's history and set-up in one zip, to be kept elsewhere."""

import errno
import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from controller.storage import database, event_files, folder, history, match_rows
from controller.storage.database import FILE_NAME, StoreError
from controller.storage.heads import SUFFIX, Head
from controller.storage.matches import entries_of
from controller.storage.roster import roster
from controller.storage.safe_writes import sync
from controller.table.log import Accept
from controller.words.text import Text

VERSION = 1
CONTENTS = "cardtable-backup.json"
LARGEST_BYTES = 2_000_000_000
# The secrets of phones and of the hotspot stay behind.
_SET_UP = (
    "settings.toml",
    "decks/*.csv",
    "calibration.json",
    "dealing-calibration.json",
    "taught-deck.json",
    "jokers.json",
    "voices/*/*.*",
    "events/*.log",
    "events/*.spare",
)
_HISTORY = (
    "backups",
    "phones.json",
    Path(FILE_NAME).with_suffix(SUFFIX).name,
    "table.*.sqlite3*",
    *(FILE_NAME + side for side in folder.SIDE_FILES),
)
_STAGE = "restoring"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, ValueError)


class ArchiveContents(BaseModel):
    version: Literal[1] = 1
    matches: int
    head: Head = Field(alias="tip")
    files: list[str]

    @property
    def events(self) -> int:
        return len({Path(name).stem for name in self.files if _is_event(name)})


def write(connection: sqlite3.Connection, data: Path, path: Path) -> ArchiveContents:
    """Back `data` up to `path`. A file there must be an older backup of the same history."""
    if path.exists() and not _is_outdated(path, connection, data):
        raise StoreError(Text("{path} holds something else. Choose another name", path=str(path)))
    draft = path.with_name(f"{path.name}.new")
    with tempfile.TemporaryDirectory() as scratch:
        folder.write_copy(connection, copy := Path(scratch) / FILE_NAME)
        files = {FILE_NAME: copy} | {
            file.relative_to(data).as_posix(): file for each in _SET_UP for file in data.glob(each)
        }
        with closing(sqlite3.connect(copy)) as copied:
            log = _drop_hidden_cards(copied)
        contents = ArchiveContents(
            matches=log.number if log else 0, tip=Head.of(log), files=list(files)
        )
        try:
            # A Pi with no clock may think that it is 1970, which a zip cannot say.
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as out:
                out.writestr(zipfile.ZipInfo(CONTENTS), contents.model_dump_json(by_alias=True))
                for name, file in files.items():
                    out.write(file, name, compresslevel=1)
            sync(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    # FAT keeps a file's length beside its name, so under the new name it is empty until synced.
    sync(path)
    sync(path.parent)
    return contents


def contents_of(path: Path) -> ArchiveContents:
    with _opened(path) as (_, contents):
        return contents


def stage(path: Path, data: Path) -> ArchiveContents:
    """Unpack and check a backup, beside a table that may be running. Nothing else is changed."""
    staged = data / _STAGE
    shutil.rmtree(staged, ignore_errors=True)
    try:
        with _opened(path) as (archive, contents):
            if not all(map(_belongs, contents.files)) or FILE_NAME not in contents.files:
                raise ValueError(contents.files)
            if sum(archive.getinfo(name).file_size for name in contents.files) > LARGEST_BYTES:
                raise StoreError(Text("{path} holds more than 2 GB", path=str(path)))
            for name in contents.files:
                sync(Path(archive.extract(name, staged)))
        _check(staged, path)
    except BaseException:
        shutil.rmtree(staged, ignore_errors=True)
        raise
    return contents


def swap_in(data: Path) -> Path:
    """Put what was staged in place, under the folder's lock. Returns where the old is kept.

    That is a data folder itself. The old backups go there too, or the next start would merge them.
    """
    staged, kept = data / _STAGE, folder.unused(data / "replaced-{}")
    new = [file for pattern in (*_SET_UP, FILE_NAME) for file in staged.glob(pattern)]
    # A tag must be in one deck only, so the decks go or stay together.
    set_up = {file.relative_to(staged).parts[0] for file in new} - {FILE_NAME}
    kept.mkdir()
    for old in [each for pattern in (*set_up, *_HISTORY) for each in data.glob(pattern)]:
        old.rename(kept / old.name)
    for name in (*set_up, FILE_NAME):
        (staged / name).rename(data / name)
    sync(kept)
    sync(data)
    shutil.rmtree(staged)
    return kept


def _belongs(name: str) -> bool:
    parts = Path(name).parts
    patterns = (p for p in (FILE_NAME, *_SET_UP) if len(Path(p).parts) == len(parts))
    return any(map(Path(name).match, patterns))


def _damaged(path: Path) -> StoreError:
    return StoreError(Text("{path} is damaged, or is no backup of a cardtable", path=str(path)))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, ArchiveContents]]:
    try:
        with zipfile.ZipFile(path) as archive:
            with archive.open(CONTENTS) as file:
                stated = json.loads(file.read(100_000))
            match stated:
                case {"version": int(version)} if version > VERSION:
                    raise database.newer(path)
            yield archive, ArchiveContents.model_validate(stated)
    except _ZIP_ERRORS as error:
        raise _damaged(path) from error
    except OSError as error:
        # A damaged offset makes the zip seek to before its start.
        raise _damaged(path) if error.errno in (None, errno.EINVAL) else error from None


def _check(staged: Path, path: Path) -> None:
    try:
        with history.reading(staged) as (_, report):
            damaged = report or not (staged / FILE_NAME).stat().st_size
    except StoreError:
        raise database.newer(path) from None
    if damaged:
        raise _damaged(path)


def _is_event(name: str) -> bool:
    return Path(name).parent.name == event_files.FOLDER


def _is_outdated(path: Path, connection: sqlite3.Connection, data: Path) -> bool:
    """Return whether nothing would be lost by writing a backup of `data` over this file."""
    if not path.stat().st_size:
        return True
    with suppress(StoreError), _opened(path) as (archive, old):
        events = [name for name in old.files if _is_event(name)]
        return (
            old.head.is_in(connection)
            and all(event_files.holds(data / name, archive.read(name)) for name in events)
            # With no match or event in it, only its players and files show whose it is.
            and bool(old.head.length or events or _is_set_up_here(archive, old, connection, data))
        )
    return False


def _is_set_up_here(
    archive: zipfile.ZipFile, old: ArchiveContents, connection: sqlite3.Connection, data: Path
) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        archive.extract(FILE_NAME, scratch)
        with history.reading(Path(scratch)) as (stored, _):
            players = set(roster(stored))
    files = (data / name for name in old.files if name != FILE_NAME)
    return players <= set(roster(connection)) and all(file.exists() for file in files)


def _drop_hidden_cards(connection: sqlite3.Connection) -> match_rows.StoredLog | None:
    """The moves of the deal in play, and the evidence. Returns the latest match as it is then."""
    if not (log := match_rows.latest(connection)):
        return None
    accepts = (isinstance(entry.changes[0], Accept) for entry in entries_of(log))
    over = max((end for end, accepted in enumerate(accepts, 1) if accepted), default=0)
    lines = [*log.lines[:over], *log.score_copy.lines[over:]]
    while lines[-1] == match_rows.MOVES:
        lines.pop()
    log = replace(log, lines=tuple(lines))
    with connection:
        match_rows.write(connection, log)
        # All of it, or an earlier deal's could be taken for that of the deal in play.
        connection.execute("DELETE FROM evidence")
    # Or the deleted rows would still be in the file.
    connection.execute("VACUUM")
    return log
