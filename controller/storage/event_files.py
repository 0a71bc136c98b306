"""An event that is open for reading and changing: its stored log, decoded and replayed."""

import secrets
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from controller.storage import database, event_copies, event_format
from controller.storage.checksums import checked_line, entry_in
from controller.storage.database import StoreError
from controller.storage.event_copies import EventCopies
from controller.storage.reports import Report
from controller.tournament import event_log
from controller.tournament.changes import Author, Change, Create, Enter, LoggedChange
from controller.tournament.event import Event
from controller.tournament.setup import Entrant, Setup
from controller.words.text import Text


class DamagedEventError(StoreError):
    """No copy is left of an event's first entry, which holds its rules."""


class EventFile:
    """An event (多桌比赛) and its log. Opening it changes no file.

    Raises StoreError if the event is too damaged or too new to open, or OSError.
    """

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.path, self._clock = path, clock
        self.event: Event
        # None stands for an entry of which no intact copy is left.
        self.entries: list[LoggedChange | None]
        self._mended: Report = ()
        self._replay(EventCopies(path))

    @staticmethod
    def create(
        data: Path,
        setup: Setup,
        entrants: Sequence[Entrant] = (),
        clock: Callable[[], float] = time.time,
    ) -> "EventFile | Text":
        """Store a new event in a data folder, or say what is wrong with its set-up or entrants."""
        event_id, now = secrets.token_hex(8), clock()
        first: list[Change] = [Create(event_id, setup)]
        first += [Enter(1, tuple(entrants))] if entrants else []
        checked = Event(event_id, setup).apply(Enter(1, tuple(entrants)), now)
        if isinstance(fault := setup.fault() or checked, Text):
            return fault
        entries = [LoggedChange(change, Author.ORGANISER, now) for change in first]
        return EventFile(event_copies.create(data, _lines(entries, 0)), clock)

    @property
    def begun_at(self) -> float:
        """When the event was created, by the wall clock."""
        assert self.entries[0]
        return self.entries[0].at

    @property
    def damage(self) -> Report:
        """What is lost or wrong with its files, and what was mended since it was opened."""
        return tuple(dict.fromkeys((*self._copies.report(self._refused), *self._mended)))

    def catch_up(self) -> bool:
        """Read the files again if anything else has changed them, and return whether it had."""
        if changed := event_copies.stamp(self.path) != self._copies.stamp:
            self._replay(EventCopies(self.path, self._copies.lines))
        return changed

    def mend(self) -> None:
        """Mend its files. If the disk refuses, the next commit tries again."""
        with suppress(OSError, sqlite3.Error), event_copies.locked(self.path.parent):
            self._catch_up_and_mend()

    def commit(self, *changes: Change, by: Author = Author.ORGANISER) -> Text | None:
        """Put all of these changes on the disk, or say why none of them can be made."""
        try:
            with event_copies.locked(self.path.parent):
                self._catch_up_and_mend()
                added = [LoggedChange(change, by, self._clock()) for change in changes]
                after = event_log.append_entries(self.event, self.entries, added)
                if isinstance(after, Text):
                    return after
                event, added = after
                self._copies.append(_lines(added, len(self.entries)))
                self.entries += added
                self.event = event
        except (OSError, sqlite3.Error) as error:
            return database.explain(error)
        except StoreError as error:
            return error.cause
        return None

    def _catch_up_and_mend(self) -> None:
        self.catch_up()
        self._mended = self._copies.mend(self._refused) or self._mended

    def _replay(self, copies: EventCopies) -> None:
        if not copies.is_readable:
            raise DamagedEventError(*copies.report())
        try:
            entries = [_decode(line) if line else None for line in copies.lines]
            event, refused = event_log.replay(entries)
        except ValueError:
            # The line is intact, so it holds a tag, a house rule or a version from the future.
            raise database.newer(self.path.with_suffix(".log")) from None
        self.event, self.entries, self._refused, self._copies = event, entries, len(refused), copies


def mend_events(data: Path) -> Report:
    """Mend and back up every event, as far as the disk allows. Report each that was damaged."""
    report: list[Text] = []
    for path in event_copies.event_paths(data):
        try:
            # Replaying every past event would slow the hall's start.
            if EventCopies(path).report():
                (file := EventFile(path)).mend()
                report += file.damage
        except StoreError as error:
            report.append(error.cause)
        except OSError as error:
            report.append(unreadable(path, error))
    with suppress(OSError, sqlite3.Error):
        event_copies.back_up_events(data)
    return tuple(report)


def unreadable(path: Path, error: OSError) -> Text:
    """Say that the disk will not give any of an event's files."""
    return Text("Event {number} cannot be read: {cause}", number=path.name, cause=error.strerror)


def _lines(entries: Sequence[LoggedChange], first: int) -> list[bytes]:
    return [checked_line(n, event_format.encode(each)) for n, each in enumerate(entries, first)]


def _decode(line: bytes) -> LoggedChange | None:
    entry = event_format.decode(entry_in(line))
    return entry if isinstance(entry, LoggedChange) else None
