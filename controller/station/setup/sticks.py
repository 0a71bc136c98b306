"""Backing up to a USB stick and restoring from one, on the kiosk."""

import sqlite3
from concurrent.futures import Future, wait
from datetime import date
from pathlib import Path

from controller.station.setup.stick_updates import StickUpdater, cause_of, in_background, zip_files
from controller.station.setup.tool import SetupTool
from controller.station.station import Station, StopReason
from controller.storage import archive, folder, history
from controller.storage.database import StoreError
from controller.table import notices
from controller.table.events import Event, HistoryChanged
from controller.ui.actions import (
    Action,
    Invoke,
    Menu,
    Partial,
    Replace,
)
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CANCEL, CLOSE, Choices, confirm_with_care
from controller.words.text import Joined, Text
from hardware.sticks import mounted_sticks

MOST_OFFERED = 12
# How long a table that is being switched off waits for its stick.
LAST_UPDATE_SECONDS = 5
_BACK_UP, _RESTORE = Text("Back up to a USB stick"), Text("Restore from a USB stick")
_WORKING = "stick_working"
_Work = Partial["StickBackups", Menu | StopReason]


def _some_sticks() -> list[Path]:
    if not (sticks := mounted_sticks()):
        raise StoreError(Text("No USB stick was found. Plug one in, then try again"))
    return sticks


def _counted(contents: archive.ArchiveContents) -> object:
    matches = Text("Matches: {count}", count=contents.matches)
    events = Text("Events: {count}", count=contents.events)
    return Joined((matches, events)) if contents.events else matches


class StickBackups(SetupTool):
    """All work on a stick is done on a thread, since one may take many seconds over anything."""

    def __init__(self, station: Station, data: Path) -> None:
        super().__init__(station)
        self._data = data
        self._updater = StickUpdater(data, lambda: mounted_sticks())
        self._work: Future[Menu | StopReason] | None = None

    def setup_choices(self) -> Choices:
        return {
            "backup": Choice(
                _BACK_UP, Invoke(StickBackups._begin, _BACK_UP, Partial(StickBackups._back_up))
            ),
            "restore": Choice(
                _RESTORE, Invoke(StickBackups._begin, _RESTORE, Partial(StickBackups._choose))
            ),
        }

    def hear(self, event: Event) -> None:
        self._updater.score_changes += isinstance(event, HistoryChanged)

    def step(self, now: float) -> None:
        if not self._work:
            if self._is_saved and (cause := self._updater.step(now)):
                title = Text("The backup on the USB stick was not updated")
                self._menus.tell(notices.info(title, cause))
            return
        if not self._work.done():
            return
        outcome, self._work = self._work.result(), None
        if isinstance(outcome, Form):
            self._menus.follow(Replace(outcome) if self._menus.showing(_WORKING) else outcome)
        elif self._menus.showing(_WORKING):
            self._station.stop_reason = outcome

    def close(self) -> None:
        if self._work:
            wait([self._work], LAST_UPDATE_SECONDS)
        elif self._station.stop_reason in (StopReason.QUIT, StopReason.LEAVE):
            self._updater.finish(LAST_UPDATE_SECONDS)

    @property
    def _is_saved(self) -> bool:
        """Whether all that was played is on the disk, from which a backup is made."""
        return not (self._station.unsaved or self._station.store.behind)

    def _begin(self, title: Text, work: _Work, in_place_of: int = 0) -> Action:
        """Start some work, and say so on a new page or `in_place_of` so many."""
        self._work = in_background(lambda: self._attempt(title, work))
        working = Form(title, CLOSE, lines=(Text("Working. Leave the stick in"),), key=_WORKING)
        return Replace(working, in_place_of) if in_place_of else working

    def _attempt(self, title: Text, work: _Work) -> Menu | StopReason:
        try:
            return work(self)
        except (StoreError, sqlite3.Error, OSError) as error:
            cause = cause_of(error)
        again = Choice(Text("Try again"), Invoke(StickBackups._begin, title, work, in_place_of=1))
        return Form(title, {"again": again, **CLOSE}, lines=(cause,), key="stick_failed")

    def _back_up(self) -> Menu:
        path = folder.unused(_some_sticks()[0] / f"cardtable-{date.today()}-{{}}.zip")
        if not self._is_saved:
            raise StoreError(Text("Play is not being saved"))
        state = self._updater.state()
        with history.reading(self._data) as (connection, _):
            contents = archive.write(connection, self._data, path)
        self._updater.mark_updated(path.parent, state)
        lines = path.name, _counted(contents), Text("The stick can be taken out")
        return Form(Text("The backup is made"), CLOSE, lines=lines, key="stick_done")

    def _choose(self) -> Menu:
        found: dict[Path, archive.ArchiveContents | None] = {}
        for path in (path for stick in _some_sticks() for path in zip_files(stick)):
            try:
                found[path] = archive.contents_of(path)
            except StoreError:
                # Choosing it says what is wrong with it.
                found |= {path: None} if path.name.startswith("cardtable") else {}
        if not found:
            raise StoreError(Text("There is no backup on the stick"))
        sizes = {path: (c.matches, c.events) if c else (-1, -1) for path, c in found.items()}
        fullest = sorted(found, key=lambda path: (sizes[path], path), reverse=True)
        choices = {path.name: self._offer(found[path], path) for path in fullest[:MOST_OFFERED]}
        return Form(_RESTORE, choices | CANCEL, key="stick_choose")

    def _stage(self, path: Path) -> StopReason:
        _some_sticks()
        archive.stage(path, self._data)
        return StopReason.RESTORE

    def _offer(self, contents: archive.ArchiveContents | None, path: Path) -> Choice[Action]:
        count = _counted(contents) if contents else "?"
        lines = (
            Joined((path.name, count)),
            Text("Matches on this table: {count}", count=self._station.store.match_number),
            Text("They are set aside with its settings, and not deleted"),
        )
        restore = Invoke(
            StickBackups._begin, _RESTORE, Partial(StickBackups._stage, path), in_place_of=2
        )
        title = Text("Put this backup in place?")
        ask = confirm_with_care("stick_confirm", title, Text("Restore"), restore, *lines)
        return Choice(path.stem.removeprefix("cardtable-"), ask, count)
