"""An event on the disk: its log, twice, as lines that each prove their own place and soundness."""

import os
import secrets
import sqlite3
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from controller.storage import database, event_format
from controller.storage.database import StoreError
from controller.storage.folder import exclusive
from controller.storage.safe_writes import sync
from controller.tournament import event_log
from controller.tournament.changes import Author, Change, Create, Enter, LoggedChange
from controller.tournament.event import Event
from controller.tournament.setup import Entrant, Setup
from controller.words.text import Text

FOLDER, COPIES = "events", (".log", ".spare")
LOCK_SECONDS = 20


def events_by_number(data: Path) -> dict[int, Path]:
    """Return each event's path without a suffix, the oldest first."""
    found = (path for suffix in COPIES for path in (data / FOLDER).glob(f"*{suffix}"))
    numbers = {int(path.stem) for path in found if path.stem.isdecimal()}
    return {number: data / FOLDER / str(number) for number in sorted(numbers)}


def event_paths(data: Path) -> list[Path]:
    return list(events_by_number(data).values())


def sizes(path: Path) -> tuple[int, ...]:
    """They change with each entry."""
    return tuple(
        each.stat().st_size if each.exists() else 0 for each in map(path.with_suffix, COPIES)
    )


def _locked(folder: Path) -> closing[sqlite3.Connection]:
    """The hall and a script may both be writing."""
    return closing(exclusive(folder / "lock", LOCK_SECONDS))


def _line(number: int, entry: LoggedChange) -> bytes:
    body = f"{number} {event_format.encode(entry)}".encode()
    return b"%08x %s" % (zlib.crc32(body), body)


def _sound_lines(path: Path) -> dict[int, bytes]:
    return _sound_lines_of(path.read_bytes() if path.exists() else b"")


def _sound_lines_of(log: bytes) -> dict[int, bytes]:
    lines = log.splitlines()
    sound = (line for line in lines if line[9:] and line[:9] == b"%08x " % zlib.crc32(line[9:]))
    return {int(line.split(b" ", 2)[1]): line for line in sound}


def holds(path: Path, older_log: bytes) -> bool:
    """Return whether the event at `path` has every sound entry of another copy of its log."""
    first, spare = (_sound_lines(path.with_suffix(suffix)) for suffix in COPIES)
    return _sound_lines_of(older_log).items() <= (spare | first).items()


def _append(path: Path, lines: Sequence[bytes]) -> None:
    with path.open("a+b") as file:
        # A power cut can leave half a line.
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        file.write(
            b"\n" * (file.read() not in (b"", b"\n")) + b"".join(line + b"\n" for line in lines)
        )
        file.flush()
        os.fsync(file.fileno())


class EventFile:
    """Raises StoreError or OSError if it cannot be opened."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.path, self._clock = path, clock
        self.event: Event
        self.entries: list[LoggedChange | None]
        # For each copy, the sound lines that only the other has.
        self._lacking: list[list[bytes]]
        self._read()

    @staticmethod
    def create(
        data: Path,
        setup: Setup,
        entrants: Sequence[Entrant] = (),
        clock: Callable[[], float] = time.time,
    ) -> "EventFile | Text":
        event_id, now = secrets.token_hex(8), clock()
        first: list[Change] = [Create(event_id, setup)]
        first += [Enter(1, tuple(entrants))] if entrants else []
        checked = Event(event_id, setup).apply(Enter(1, tuple(entrants)), now)
        if isinstance(fault := setup.fault() or checked, Text):
            return fault
        lines = [
            _line(n, LoggedChange(change, Author.ORGANISER, now)) for n, change in enumerate(first)
        ]
        with _locked(data / FOLDER):
            number = max(events_by_number(data), default=0) + 1
            path, draft = data / FOLDER / str(number), data / FOLDER / "draft"
            for suffix in COPIES:
                draft.unlink(missing_ok=True)
                _append(draft, lines)
                draft.replace(path.with_suffix(suffix))
            sync(path.parent)
        return EventFile(path, clock)

    @property
    def begun_at(self) -> float:
        """When it was created, by the wall clock."""
        assert self.entries[0]
        return self.entries[0].at

    @property
    def damage(self) -> Text | None:
        if not self._lost:
            return None
        return Text("Changes lost to a damaged disk: {count}. Check the results", count=self._lost)

    def catch_up(self) -> bool:
        """Whether another program has written to it."""
        if changed := sizes(self.path) != self._sizes:
            self._read()
        return changed

    def commit(self, *changes: Change, by: Author = Author.ORGANISER) -> Text | None:
        """Put all of these changes on the disk, or say why none of them can be made."""
        try:
            with _locked(self.path.parent):
                self.catch_up()
                added = [LoggedChange(change, by, self._clock()) for change in changes]
                if isinstance(
                    after := event_log.append_entries(self.event, self.entries, added), Text
                ):
                    return after
                event, added = after
                self._write([_line(n, each) for n, each in enumerate(added, len(self.entries))])
                self.entries += added
                self.event, self._sizes = event, sizes(self.path)
        except (OSError, sqlite3.Error) as error:
            return database.explain(error)
        return None

    def _write(self, lines: list[bytes]) -> None:
        """Append the lines, after what each copy lacks. One copy is enough for them to stand."""
        first, spare = map(self.path.with_suffix, COPIES)
        _append(first, [*self._lacking[0], *lines])
        self._lacking = [[], [*self._lacking[1], *lines]]
        with suppress(OSError):
            _append(spare, self._lacking[1])
            self._lacking[1] = []

    def _read(self) -> None:
        seen = sizes(self.path)
        copies = [_sound_lines(self.path.with_suffix(suffix)) for suffix in COPIES]
        lines = copies[1] | copies[0]
        try:
            entries = [self._entry(lines.get(n)) for n in range(max(lines, default=-1) + 1)]
            self.event, refused = event_log.replay(entries)
        except event_format.NewerError:
            raise database.newer(self.path.with_suffix(COPIES[0])) from None
        except ValueError:
            cause = Text(
                "{path} is damaged. Restore a backup, or begin a new event", path=f"{self.path}.log"
            )
            raise StoreError(cause) from None
        self.entries, self._sizes = entries, seen
        self._lost = entries.count(None) + len(refused)
        self._lacking = [[line for n, line in lines.items() if n not in copy] for copy in copies]

    @staticmethod
    def _entry(line: bytes | None) -> LoggedChange | None:
        entry = event_format.decode(line.split(b" ", 2)[2]) if line else None
        return entry if isinstance(entry, LoggedChange) else None
