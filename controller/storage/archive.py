"""A backup file: a data folder's matches, events and set-up in one zip, to be kept elsewhere."""

import errno
import json
import logging
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import BaseModel, Field

from controller.storage import database, event_copies, folder, heads, history, match_rows
from controller.storage.database import FILE_NAME, StoreError
from controller.storage.event_copies import EventCopies
from controller.storage.heads import Head
from controller.storage.lines import MOVES
from controller.storage.match_heads import has_reached, head_of
from controller.storage.matches import entries_of
from controller.storage.roster import roster
from controller.storage.safe_writes import replacing, sync
from controller.table.log import Accept
from controller.words.text import Text

VERSION = 1
CONTENTS = "cardtable-backup.json"
LARGEST_BYTES = 2_000_000_000
_LARGEST_CONTENTS_BYTES = 20_000_000
# The files that are copied as they are. The secrets of phones, hall and hotspot stay behind.
_SET_UP = (
    "settings.toml",
    "decks/*.csv",
    "calibration.json",
    "dealing-calibration.json",
    "taught-deck.json",
    "jokers.json",
    "voices/*/*.*",
)
_MEMBERS = (FILE_NAME, *_SET_UP, "events/*.log", "events/*.spare", f"events/*{heads.SUFFIX}")
# What a restore puts in place. The backups are those made of the staged events.
_RESTORED = (folder.BACKUPS, *dict.fromkeys(each.split("/")[0] for each in _MEMBERS[::-1]))
# What a restore also moves aside, since it belongs to the matches that are replaced.
_OUTDATED = (
    "phones.json",
    Path(FILE_NAME).with_suffix(heads.SUFFIX).name,
    "table.*.sqlite3*",
    f"{FILE_NAME}-*",
)
_STAGE = "restoring"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, ValueError)


class ArchiveContents(BaseModel):
    """A backup file's list of contents, which is its first member."""

    version: Literal[1] = 1
    matches: int
    head: Head = Field(alias="tip")
    files: list[str]

    @property
    def events(self) -> int:
        """How many events the backup holds."""
        return len({Path(name).stem for name in self.files if _is_event_log(name)})


def write(connection: sqlite3.Connection, data: Path, path: Path) -> ArchiveContents:
    """Back up a data folder, whose merged history is `connection`, to the file `path`.

    Raises StoreError if `path` holds anything but an older backup of this folder, or if a restore
    would refuse the new backup.
    """
    if path.exists() and path.stat().st_size and not is_backup_of(path, connection, data):
        raise StoreError(Text("{path} holds something else. Choose another name", path=str(path)))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder.write_copy(connection, scratch / FILE_NAME)
        with closing(sqlite3.connect(scratch / FILE_NAME)) as copy:
            log = _drop_hidden_cards(copy)
        _check_database(scratch, data / FILE_NAME)
        files = {FILE_NAME: scratch / FILE_NAME} | _set_up_files(data) | _event_files(data, scratch)
        _check_size((file.stat().st_size for file in files.values()), data)
        contents = ArchiveContents(
            matches=log.number if log else 0, tip=head_of(log), files=list(files)
        )
        with (
            replacing(path) as draft,
            # A Pi with no clock may think that it is 1970, which a zip cannot say.
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as out,
        ):
            out.writestr(zipfile.ZipInfo(CONTENTS), contents.model_dump_json(by_alias=True))
            for name, file in files.items():
                out.write(file, name, compresslevel=1)
    return contents


def contents_of(path: Path) -> ArchiveContents:
    """Return a backup file's list of contents. Raises StoreError if it is no backup."""
    with _opened(path) as (_, contents):
        return contents


def is_backup_of(path: Path, connection: sqlite3.Connection, data: Path) -> bool:
    """Return whether a file is a backup of this data folder, with nothing that the folder lacks."""
    with suppress(StoreError), _opened(path) as (archive, old):
        own = {str(number): each for number, each in event_copies.events_by_number(data).items()}
        logs = [(own.get(Path(name).stem), name) for name in old.files if _is_event_log(name)]
        return (
            has_reached(connection, old.head)
            and all(event and EventCopies(event).holds(archive.read(name)) for event, name in logs)
            # With no match or event in it, only its players and files show whose it is.
            and bool(old.head.length or logs or _is_set_up_here(archive, old, connection, data))
        )
    return False


def stamp(data: Path) -> folder.Stamp:
    """Return a value that changes whenever a data folder's set-up or events do."""
    patterns = *_SET_UP, f"{event_copies.FOLDER}/*.log"
    return folder.stamp(file for pattern in patterns for file in sorted(data.glob(pattern)))


def stage(path: Path, data: Path) -> ArchiveContents:
    """Unpack and check a backup for `swap_in`, changing nothing else. A table may be running.

    Raises StoreError if the backup cannot be used, or if a hall is running on the folder.
    """
    folder.check_no_hall(data)
    staged = data / _STAGE
    shutil.rmtree(staged, ignore_errors=True)
    try:
        with _opened(path) as (archive, contents):
            # A backup by an older release may list a folder, such as voices/zh/take.2.
            folders = {each.filename.rstrip("/") for each in archive.infolist() if each.is_dir()}
            names = [name for name in contents.files if name not in folders]
            if not all(map(_is_member, names)) or FILE_NAME not in names:
                raise ValueError(names)
            _check_size((archive.getinfo(name).file_size for name in names), path)
            for name in names:
                sync(Path(archive.extract(name, staged)))
        _check_database(staged, path)
        event_copies.back_up_events(staged)
    except BaseException:
        shutil.rmtree(staged, ignore_errors=True)
        raise
    return contents


def swap_in(data: Path) -> Path:
    """Put the staged backup in place. Return the new folder that holds what it replaced.

    All that a backup could hold is moved there, even what this backup lacks, so nothing is mixed
    and that folder is a whole data folder. No table may be running.
    """
    staged, kept = data / _STAGE, folder.unused(data / "replaced-{}")
    kept.mkdir()
    for old in [each for pattern in (*_OUTDATED, *_RESTORED) for each in data.glob(pattern)]:
        old.rename(kept / old.name)
    for name in _RESTORED:
        if (staged / name).exists():
            (staged / name).rename(data / name)
    sync(kept)
    sync(data)
    shutil.rmtree(staged)
    return kept


def _set_up_files(data: Path) -> dict[str, Path]:
    """Return the set-up files by their names in a backup, less any that a zip cannot name."""
    files = {}
    for file in filter(Path.is_file, (each for pattern in _SET_UP for each in data.glob(pattern))):
        try:
            files[file.relative_to(data).as_posix().encode().decode()] = file
        except UnicodeError:
            logging.getLogger("cardtable").warning(
                "Not backed up, as its name is not UTF-8: %a", str(file)
            )
    return files


def _event_files(data: Path, scratch: Path) -> dict[str, Path]:
    """Write each event's merged log under `scratch`. Return the files by their names in a zip."""
    files = {}
    (scratch / event_copies.FOLDER).mkdir()
    for path in event_copies.event_paths(data):
        for name, held in EventCopies(path).for_archive().items():
            files[name] = scratch / name
            files[name].write_bytes(held)
    return files


def _is_member(name: str) -> bool:
    """Return whether a backup may hold a file of this name. Windows ignores the case."""
    path = PurePosixPath(name.lower())
    patterns = (each for each in _MEMBERS if len(each.split("/")) == len(path.parts))
    return ".." not in path.parts and any(map(path.match, patterns))


def _is_event_log(name: str) -> bool:
    return Path(name).parent.name == event_copies.FOLDER and not name.endswith(heads.SUFFIX)


def _damaged(path: Path) -> StoreError:
    return StoreError(Text("{path} is damaged, or is no backup of a cardtable", path=str(path)))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, ArchiveContents]]:
    """Open a backup file, turning every way in which a zip can be damaged into a StoreError."""
    try:
        with zipfile.ZipFile(path) as archive:
            with archive.open(CONTENTS) as file:
                stated = json.loads(file.read(_LARGEST_CONTENTS_BYTES))
            match stated:
                case {"version": int(version)} if version > VERSION:
                    raise database.newer(path)
            yield archive, ArchiveContents.model_validate(stated)
    except _ZIP_ERRORS as error:
        raise _damaged(path) from error
    except OSError as error:
        # A damaged offset makes the zip seek to before its start.
        raise _damaged(path) if error.errno in (None, errno.EINVAL) else error from None


def _check_size(sizes: Iterable[int], source: Path) -> None:
    if sum(sizes) > LARGEST_BYTES:
        raise StoreError(Text("{path} holds more than 2 GB", path=str(source)))


def _check_database(unpacked: Path, source: Path) -> None:
    """Raise a StoreError that names `source` unless the database in a folder opens whole."""
    try:
        with history.reading(unpacked) as (_, report):
            damaged = report or not (unpacked / FILE_NAME).stat().st_size
    except StoreError:
        raise database.newer(source) from None
    if damaged:
        raise _damaged(source)


def _is_set_up_here(
    archive: zipfile.ZipFile, old: ArchiveContents, connection: sqlite3.Connection, data: Path
) -> bool:
    """Return whether the data folder has all of a backup's players and set-up files."""
    with tempfile.TemporaryDirectory() as scratch:
        archive.extract(FILE_NAME, scratch)
        with history.reading(Path(scratch)) as (stored, _):
            players = set(roster(stored))
    files = (data / name for name in old.files if name != FILE_NAME)
    return players <= set(roster(connection)) and all(file.exists() for file in files)


def _drop_hidden_cards(connection: sqlite3.Connection) -> match_rows.StoredLog | None:
    """Delete the moves of the deal in play, and all evidence. Return the latest match's log."""
    if not (log := match_rows.latest(connection)):
        return None
    accepts = (isinstance(entry.changes[0], Accept) for entry in entries_of(log))
    over = max((end for end, accepted in enumerate(accepts, 1) if accepted), default=0)
    lines = [*log.lines[:over], *log.score_copy.lines[over:]]
    while lines[-1] == MOVES:
        lines.pop()
    log = replace(log, lines=tuple(lines))
    with connection:
        match_rows.write(connection, log)
        # An earlier deal's evidence goes too, or it could be taken for that of the deal in play.
        connection.execute("DELETE FROM evidence")
    # Without this the deleted rows would still be in the file.
    connection.execute("VACUUM")
    return log
