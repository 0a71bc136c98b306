"""The files that hold an event's log, and how they are merged, mended and added to.

Event 3 has the same lines in `events/3.log`, `events/3.spare` and `backups/event-3.log`, and its
head in `events/3.tip`. This module names an event by the path `events/3`. It works on checked
lines, and leaves their meaning to `event_files.py`.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from controller.storage import folder, heads, reports
from controller.storage.checksums import intact_lines, is_intact_line
from controller.storage.heads import Head
from controller.storage.lines import UNKNOWN, merge_lines
from controller.storage.reports import Report
from controller.storage.safe_writes import append_lines, replacing
from controller.words.text import Text

FOLDER = "events"
LOCK_SECONDS = 20


def events_by_number(data: Path) -> dict[int, Path]:
    """Return the path of each event of which any file is left, the oldest first."""
    patterns = f"{FOLDER}/*.log", f"{FOLDER}/*.spare", f"{FOLDER}/*{heads.SUFFIX}"
    names = [path.stem for pattern in patterns for path in data.glob(pattern)]
    names += [
        path.stem.removeprefix("event-") for path in data.glob(f"{folder.BACKUPS}/event-*.log")
    ]
    numbers = {int(name) for name in names if name.isdecimal() and name == str(int(name))}
    return {number: data / FOLDER / str(number) for number in sorted(numbers)}


def event_paths(data: Path) -> list[Path]:
    """Return the path of each event, the oldest first."""
    return list(events_by_number(data).values())


def files_of(path: Path) -> tuple[Path, Path, Path]:
    """Return an event's log, its second copy and its backup, in the order of their writing."""
    backup = path.parent.parent / folder.BACKUPS / f"event-{path.name}.log"
    return path.with_suffix(".log"), path.with_suffix(".spare"), backup


def stamp(path: Path) -> folder.Stamp:
    """Return a value that changes whenever one of an event's files does."""
    return folder.stamp((*files_of(path), path.with_suffix(heads.SUFFIX)))


def locked(events: Path) -> closing[sqlite3.Connection]:
    """Lock the folder of events for writing, since the hall and a command may both write."""
    return closing(folder.exclusive(events / "lock", LOCK_SECONDS))


class EventCopies:
    """The fullest log that an event's files hold between them. Reading it changes no file.

    A running program passes the lines that it has `remembered`, as one more copy. The methods that
    write need the lock, and raise OSError if the disk refuses the first copy.
    """

    def __init__(self, path: Path, remembered: Sequence[bytes] = ()) -> None:
        self.path, self.number, self._files = path, int(path.name), files_of(path)
        self.stamp = stamp(path)
        # Against the order of writing, so that a write by another program never looks like damage.
        noted, raw = heads.read(path), _read_all(self._files[::-1])
        copies = {file: intact_lines(raw[file]) for file in self._files}
        self.lines, self._conflicting = _merge(copies, remembered, noted)
        self._is_verified = noted is not None and _matches(self.lines, noted)
        self.lines += [UNKNOWN] * _lost_from_end(self.lines, noted, raw.values())
        self._lacking = {
            file: _lacking([] if file in self._conflicting else copy, self.lines)
            for file, copy in copies.items()
        }
        self._head, self._noted = _head_of(self.lines), noted
        # A power cut can leave the second copy and the head behind the first, which is no damage.
        due = self.lines[: noted.length] if noted else self.lines
        is_short = any(_lacking(copies[file], due) for file in self._files[:2])
        # An event from an older release has neither a head nor a backup.
        had_head = path.with_suffix(heads.SUFFIX).exists() or bool(copies[self._files[-1]])
        is_head_wrong = had_head and not self._is_verified and UNKNOWN not in due
        self.is_damaged = bool(is_short or self._conflicting or is_head_wrong)

    @property
    def is_readable(self) -> bool:
        """Whether the first entry survives. It holds the rules, so the rest is no use without."""
        return self.lines[0] != UNKNOWN

    def report(self, refused: int = 0) -> Report:
        """Say what is wrong with the files, and what is lost.

        `refused` counts the intact entries that no longer apply because an earlier entry is lost.
        """
        if not self.is_readable:
            return (
                Text(
                    "Event {number} is too damaged to open. Restore a backup, or begin a new event",
                    number=self.number,
                ),
            )
        if lost := self.lines.count(UNKNOWN) + refused:
            return (
                Text(
                    "Event {number} has lost changes to a damaged disk: {count}. Check the results",
                    number=self.number,
                    count=lost,
                ),
            )
        if not self.is_damaged:
            return ()
        cause = Text("The files of event {number} were damaged", number=self.number)
        return cause, reports.RECOVERED if self._is_verified else reports.UNSURE

    def mend(self, refused: int = 0) -> Report:
        """Bring every copy and the head up to date. Return a report if the files were damaged.

        Nothing is overwritten: missing lines are appended, and a conflicting copy is set aside.
        """
        if not self.is_readable:
            return ()
        kept = [file.rename(self._name_aside()) for file in self._conflicting]
        report = (*self.report(refused), *reports.kept_as(kept)) if self.is_damaged else ()
        self._conflicting = []
        if self._noted != self._head or any(self._lacking.values()):
            self.append([])
        self.is_damaged = False
        return report

    def append(self, lines: Sequence[bytes]) -> None:
        """Add lines to each copy, after any that the copy lacks. The first copy must take them."""
        first, *others = self._files
        if due := [*self._lacking[first], *lines]:
            append_lines(first, due)
        self._lacking[first] = []
        for file in others:
            self._lacking[file] += lines
            with suppress(OSError):
                if self._lacking[file]:
                    # The backup is not worth a third wait for the disk: it catches up if cut.
                    append_lines(file, self._lacking[file], synced=file is others[0])
                self._lacking[file] = []
        self.lines += lines
        log_id, length, before = self._head
        checksum = None if before is None else zlib.crc32(b"".join(lines), before)
        self._head = self._noted = Head(log_id, length + len(lines), checksum)
        heads.write(self.path, self._head)
        self.stamp = stamp(self.path)

    def holds(self, older_log: bytes) -> bool:
        """Return whether this event has every intact line of an older copy of a log."""
        return not _lacking(self.lines, intact_lines(older_log))

    def for_archive(self) -> dict[str, bytes]:
        """Return the files that stand for this event in a backup file, by name."""
        name, log = f"{FOLDER}/{self.number}", _as_file(self.lines)
        files = {f"{name}.log": log, f"{name}.spare": log}
        # The lines cannot show that their end is lost, so such a log takes its head along.
        if self.lines[-1] == UNKNOWN:
            files[name + heads.SUFFIX] = heads.encode(self._head)
        return files

    def _name_aside(self) -> Path:
        return folder.unused(self.path.with_name(f"{self.number}.damaged-{{}}.log"))


def create(data: Path, lines: Sequence[bytes]) -> Path:
    """Store a new event with these first lines, under the next number. Return its path."""
    with locked(data / FOLDER):
        path = data / FOLDER / str(max(events_by_number(data), default=0) + 1)
        with replacing(files_of(path)[0]) as draft:
            draft.write_bytes(_as_file(lines))
        EventCopies(path).mend()
    return path


def back_up_events(data: Path) -> None:
    """Give a backup and a head to each event that lacks them, as one from an older release does.

    A damaged event is left for the hall, which mends it and tells the organiser.
    """
    for path in event_paths(data):
        with locked(path.parent):
            if not (copies := EventCopies(path)).is_damaged:
                copies.mend()


def _read_all(files: Sequence[Path]) -> dict[Path, bytes]:
    """Read each file, taking an unreadable file as empty unless nothing else can be read."""
    raw, failure = dict.fromkeys(files, b""), None
    for file in files:
        try:
            raw[file] = file.read_bytes()
        except FileNotFoundError:
            continue
        except OSError as error:
            failure = error
    if failure and not any(raw.values()):
        raise failure
    return raw


def _merge(
    copies: Mapping[Path, list[bytes]], remembered: Sequence[bytes], noted: Head | None
) -> tuple[list[bytes], list[Path]]:
    """Merge the copies. Return the lines, and the files that were left out as conflicting.

    Where copies conflict, the one that matches the head wins, then the majority, then the first.
    """
    outcomes = []
    for start in (*copies.values(), remembered):
        lines, conflicting = list(start), []
        for file, copy in copies.items():
            if (merged := lines if copy == lines else merge_lines(lines, copy)) is None:
                conflicting.append(file)
            else:
                lines = merged
        outcomes.append((merge_lines(lines, remembered) or lines or [UNKNOWN], conflicting))
        if not conflicting and len(outcomes) == 1:
            break
    return min(outcomes, key=lambda each: (not (noted and _matches(each[0], noted)), len(each[1])))


def _lost_from_end(lines: Sequence[bytes], noted: Head | None, files: Iterable[bytes]) -> int:
    """Return how many entries are missing after the last line that any copy holds."""
    if noted:
        is_of_this_log = lines[0] == UNKNOWN or noted.log_id == _id(lines)
        return max(noted.length - len(lines), 0) if is_of_this_log else 0
    # With no head to say how much is gone, damage at the end of every copy counts as one entry.
    return 0 if any(_ends_cleanly(file, lines[-1]) for file in files) else 1


def _id(lines: Sequence[bytes]) -> str:
    """Return the checksum of the first line, which names the log since it holds the event's id."""
    return lines[0][:8].decode()


def _head_of(lines: Sequence[bytes]) -> Head:
    checksum = None if UNKNOWN in lines else zlib.crc32(b"".join(lines))
    return Head(_id(lines), len(lines), checksum)


def _matches(lines: Sequence[bytes], head: Head) -> bool:
    """Return whether the lines begin with exactly those from which the head was taken."""
    return (
        bool(head.length) and head.checksum is not None and _head_of(lines[: head.length]) == head
    )


def _lacking(copy: Sequence[bytes], lines: Sequence[bytes]) -> list[bytes]:
    held = {UNKNOWN, *copy}
    return [line for line in lines if line not in held]


def _ends_cleanly(file: bytes, last: bytes) -> bool:
    """Return whether a file has the log's last known line, and no damaged line at its end."""
    lines = file.splitlines()
    return last in lines and all(map(is_intact_line, lines[-1:]))


def _as_file(lines: Sequence[bytes]) -> bytes:
    return b"".join(line + b"\n" for line in lines if line != UNKNOWN)
