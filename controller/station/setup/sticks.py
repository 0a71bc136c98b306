"""Backing up to a USB stick and restoring from one, on the kiosk."""

import getpass
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from pathlib import Path

from controller.station.setup.tool import LiveFeature
from controller.station.station import Ending, Station
from controller.store import archive, folder, history
from controller.store.database import StoreError
from controller.table.commands import Show
from controller.table.dialogue.dialog import CANCEL, CLOSE, Dialog, Next, Option, Swap
from controller.words.text import Joined, Text

MOST_OFFERED = 12
_BACK_UP, _RESTORE = Text("Back up to a USB stick"), Text("Restore from a USB stick")
_WORKING = "stick_working"


def mounted_sticks() -> list[Path]:
    """Where a desktop mounts them for its user, and where our udev rule does for the service."""
    user = getpass.getuser()
    places = (Path(parent) / user for parent in ("/media", "/run/media"))
    return sorted(path for place in places for path in place.glob("*") if path.is_mount())


def _counted(contents: archive.Contents) -> object:
    matches = Text("Matches: {count}", count=contents.matches)
    events = Text("Events: {count}", count=contents.events)
    return Joined((matches, events)) if contents.events else matches


class Sticks(LiveFeature):
    """All work on a stick is done on a thread, since one may take many seconds over anything."""

    def __init__(self, station: Station, data: Path) -> None:
        super().__init__(station)
        self._data = data
        self._thread = ThreadPoolExecutor(1, "stick")
        self._work: Future[Dialog | Ending] | None = None

    def setup_options(self) -> Sequence[Option]:
        return [
            Option("backup", _BACK_UP, lambda: self._begin(_BACK_UP, self._back_up)),
            Option("restore", _RESTORE, lambda: self._begin(_RESTORE, self._choose)),
        ]

    def step(self, now: float) -> None:
        if not (self._work and self._work.done()):
            return
        outcome, self._work = self._work.result(), None
        if isinstance(outcome, Dialog):
            self._station.send(Show(Swap(outcome) if self.showing(_WORKING) else outcome))
        elif self.showing(_WORKING):
            self._station.ending = outcome

    def close(self) -> None:
        self._thread.shutdown()

    def _begin(self, title: Text, work: Callable[[list[Path]], Dialog | Ending]) -> Dialog:
        def attempt() -> Dialog | Ending:
            cause = Text("No USB stick was found. Plug one in, then try again")
            try:
                if sticks := mounted_sticks():
                    return work(sticks)
            except StoreError as error:
                cause = error.cause
            except (sqlite3.Error, OSError) as error:
                cause = Text(
                    "Cause: {detail}", detail=getattr(error, "strerror", None) or str(error)
                )
            again = Option("again", Text("Try again"), lambda: Swap(self._begin(title, work)))
            return Dialog("stick_failed", title, (again, CLOSE), (cause,))

        self._work = self._thread.submit(attempt)
        return Dialog(_WORKING, title, (CLOSE,), (Text("Working. Leave the stick in"),))

    def _back_up(self, sticks: list[Path]) -> Dialog:
        path = folder.unused(sticks[0] / f"cardtable-{date.today()}-{{}}.zip")
        if self._station.unsaved or self._station.store.behind:
            raise StoreError(Text("Play is not being saved"))
        with history.reading(self._data) as (connection, _):
            contents = archive.write(connection, self._data, path)
        lines = path.name, _counted(contents), Text("The stick can be taken out")
        return Dialog("stick_done", Text("The backup is made"), (CLOSE,), lines)

    def _choose(self, sticks: list[Path]) -> Dialog:
        found: dict[Path, archive.Contents | None] = {}
        for path in (path for stick in sticks for path in stick.glob("[!.]*.[zZ][iI][pP]")):
            try:
                found[path] = archive.contents_of(path)
            except StoreError:
                # Choosing it says what is wrong with it.
                found |= {path: None} if path.name.startswith("cardtable") else {}
        if not found:
            raise StoreError(Text("There is no backup on the stick"))
        sizes = {path: (c.matches, c.events) if c else (-1, -1) for path, c in found.items()}
        fullest = sorted(found, key=lambda path: (sizes[path], path), reverse=True)
        options = (self._option(found[path], path) for path in fullest[:MOST_OFFERED])
        return Dialog("stick_choose", _RESTORE, (*options, CANCEL))

    def _option(self, contents: archive.Contents | None, path: Path) -> Option:
        def stage(_: list[Path]) -> Ending:
            archive.stage(path, self._data)
            return Ending.RESTORE

        def restore() -> Next:
            return Swap(self._begin(_RESTORE, stage), depth=2)

        count = _counted(contents) if contents else "?"
        lines = (
            Joined((path.name, count)),
            Text("Matches on this table: {count}", count=self._station.store.match_number),
            Text("They are set aside with its settings, and not deleted"),
        )
        options = CANCEL, Option("yes", Text("Restore"), restore)
        ask = Dialog("stick_confirm", Text("Put this backup in place?"), options, lines)
        return Option(path.name, path.stem.removeprefix("cardtable-"), lambda: ask, count)
