"""Measures how large a card is over the upward camera that scans the deal."""

from concurrent.futures import Future
from pathlib import Path

from controller.station.devices.camera import CameraScanner
from controller.station.devices.fault_notices import CAUTIONS
from controller.station.setup.viewfinder import Viewfinder
from controller.station.station import Station
from controller.storage.database import explain
from controller.ui.actions import Action, Back, FeaturePage, Invoke, Menu
from controller.ui.forms import SAVE, Choice, Form
from controller.ui.menus.common import CLOSE, Choices
from controller.words.text import Text
from vision.calibration import Calibration
from vision.detect.quality import cautions
from vision.pixels import Picture


class DealingCalibration(Viewfinder):
    """The page Set-up → Calibrate the dealing camera (校准发牌摄像头)."""

    key = "calibrate_dealing"

    def __init__(self, station: Station, scanner: CameraScanner, path: Path) -> None:
        super().__init__(station, scanner)
        self._path = path
        self._draft: Calibration | None = None

    def setup_choices(self) -> Choices:
        return {
            self.key: Choice(Text("Calibrate the dealing camera"), Invoke(DealingCalibration._open))
        }

    def unfinished(self) -> Action | None:
        return None if self._scanner.calibration else Invoke(DealingCalibration._open)

    def _open(self) -> Action:
        self._draft, self._remarks = self._scanner.calibration, ()
        return FeaturePage(DealingCalibration._screen)

    def _screen(self) -> Menu:
        save = {"save": Choice(SAVE, Invoke(DealingCalibration._save))} if self._draft else {}
        find = Choice(Text("Find the cards"), Invoke(DealingCalibration._find))
        return Form(
            Text("Hold one card over the dealing camera"),
            {**save, "find": find, **CLOSE},
            lines=self._lines(),
            figure=self._figure(),
            key=self.key,
        )

    def _find(self) -> None:
        self._analyse(self._measure, self._measured)

    def _measure(self, picture: Picture) -> tuple[Calibration | None, list[Text]]:
        """Return a calibration if the picture shows exactly one card, and what to tell the user."""
        reading = self._scanner.recogniser.read(picture)
        remarks = [CAUTIONS[caution] for caution in cautions(picture, reading)]
        if (seen := len(reading.cards)) == 1:
            size, index_height = (picture.shape[1], picture.shape[0]), reading.cards[0].index_height
            return Calibration(size=size, index_height=index_height), remarks
        return None, [Text("Cards wanted: {wanted}. Seen: {seen}", wanted=1, seen=seen), *remarks]

    def _measured(self, future: Future[tuple[Calibration | None, list[Text]]]) -> None:
        found, remarks = future.result()
        self._draft = found or self._draft
        self._remarks = tuple(remarks) or (Text("All is well"),)
        self._station.redraw()
        if self._menus.showing(self.key):
            self._menus.point("save")

    def _save(self) -> Action:
        assert self._draft
        try:
            self._draft.save(self._path)
        except OSError as error:
            return explain(error)
        self._scanner.calibrate(self._draft)
        return Back()
