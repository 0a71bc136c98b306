"""The menu entry that saves a deal which went wrong, and can film the next one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from controller.exchange.deal_reports import save_deal
from controller.station.station import Feature, Station
from controller.storage.database import explain
from controller.storage.folder import unused
from controller.table import notices
from controller.table.notices import Notice
from controller.ui.actions import Action, CloseAll, FeaturePage, Invoke, Menu, Replace, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus import results
from controller.ui.menus.common import CANCEL, CLOSE, Choices
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.ui.views.outcomes import outcome
from controller.words.errors import WordedError
from controller.words.text import Text
from display.scene import Scene
from hardware.sticks import mounted_sticks

FOLDER = "cardtable-reports"
_TITLE, _RECORDING = Text("Save a deal that went wrong"), Text("The camera is recording")


class Recorder(Protocol):
    """A video that is being recorded."""

    path: Path
    fault: str | None

    @property
    def is_recording(self) -> bool: ...

    def stop(self) -> None: ...


class DealReports(Feature):
    """Saves the last deal for the program's makers, on a USB stick or else in the data folder."""

    def __init__(
        self, station: Station, data: Path, record: Callable[[Path], Recorder] | None
    ) -> None:
        """`record` starts a video of the table. A table with no camera has none."""
        self._station, self._data, self._record = station, data, record
        self._recorder: Recorder | None = None
        # The match that is being filmed, and how many deals it has once the film is complete.
        self._until = 0, 0

    def entries(self) -> Sequence[MenuEntry]:
        match = self._station.view.match
        if self._recorder:
            stop = Invoke(DealReports._stop_filming)
            label = Text("Stop recording")
            return [MenuEntry("stop_video", label, stop, MenuGroup.SCORES, MatchPhase.ALWAYS)]
        entry = MenuEntry("report", _TITLE, FeaturePage(DealReports._confirm), MenuGroup.SCORES)
        return [entry] if match and match.scored else []

    def step(self, now: float) -> None:
        if not self._recorder:
            return
        match, (number, deals) = self._station.view.match, self._until
        is_over = not match or match.over or len(match.scored) >= deals
        if is_over or number != self._station.store.match_number or not self._recorder.is_recording:
            self._stop_filming()

    def decorate(self, scene: Scene) -> Scene:
        if not self._recorder:
            return scene
        return replace(scene, warning=f"{self._station.words(_RECORDING)}  {scene.warning}".strip())

    def close(self) -> None:
        if self._recorder:
            self._recorder.stop()

    @property
    def _folder(self) -> Path:
        return next(iter(mounted_sticks()), self._data) / FOLDER

    def _confirm(self) -> Menu | Notice:
        """Show the last deal's result, which must be the true one before the deal is saved."""
        if not ((match := self._station.view.match) and match.scored):
            return notices.NOT_NOW
        number, last = len(match.scored), match.scored[-1]
        choices: Choices = {
            "save": Choice(
                Text("That is the true result. Save"), Invoke(DealReports._save, number)
            ),
            "mend": Choice(
                Text("Mend a result"), results.of_scored(last, Then(results.give, number - 1))
            ),
            **CANCEL,
        }
        lines = (
            Text("Deal {number}", number=number),
            outcome(last).brief,
            Text("What the sensors saw is saved, with no names"),
        )
        return Form(_TITLE, choices, lines=lines, key="report")

    def _save(self, number: int) -> Action:
        station = self._station
        assert station.table.match
        try:
            path = save_deal(station.store.connection, station.table.match, number, self._folder)
        except WordedError as error:
            return notices.info(error.cause)
        except OSError as error:
            return notices.info(explain(error))
        film = Choice(Text("Record a video of the next deal"), Invoke(DealReports._start_filming))
        can_film = self._record and not station.table.match.over
        choices: Choices = {**CLOSE, **({"film": film} if can_film else {})}
        note = [Text("A video shows everything that the camera sees")] if can_film else []
        return Replace(Form(Text("The deal is saved"), choices, lines=(str(path), *note)), 1)

    def _start_filming(self) -> Action:
        match, public = self._station.view.match, self._station.view.public
        assert self._record
        assert match
        has_begun = bool(public and public.counted.actions)
        self._until = self._station.store.match_number, len(match.scored) + 1 + has_begun
        self._recorder = self._record(unused(self._folder / "video-{}.mkv"))
        return CloseAll()

    def _stop_filming(self) -> Action:
        if recorder := self._recorder:
            self._recorder = None
            recorder.stop()
            title = Text("The video has stopped")
            detail = recorder.fault and Text("Cause: {detail}", detail=recorder.fault)
            saved = Text("It is kept as {name}", name=str(recorder.path))
            self._station.menus.tell(notices.info(title, detail or saved))
        return CloseAll()
