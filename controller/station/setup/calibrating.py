"""Measuring how large a card is over the upward camera that counts the deal."""

from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from controller.station.camera import CameraScanner
from controller.station.setup.viewfinder import Viewfinder
from controller.station.station import Station
from controller.station.troubles import CAUTIONS
from controller.store.database import explain
from controller.table.dialogue.dialog import CLOSE, Dialog, Go, Next, Option, Swap
from controller.words.text import Text
from vision.calibration import Calibration, calibrate_dealing
from vision.detect.quality import cautions
from vision.pixels import Picture


class Calibrating(Viewfinder):
    key = "calibrate_dealing"

    def __init__(self, station: Station, scanner: CameraScanner, path: Path) -> None:
        super().__init__(station, scanner)
        self._path = path
        self._draft: Calibration | None = None

    def setup_options(self) -> Sequence[Option]:
        return [Option(self.key, Text("Calibrate the dealing camera"), self._open)]

    def unfinished(self) -> Dialog | None:
        return None if self._scanner.calibration else self._open()

    def _open(self) -> Dialog:
        self._draft, self._remarks = self._scanner.calibration, ()
        return self.screen()

    def screen(self) -> Dialog:
        find = Option(
            "find", Text("Find the cards"), lambda: self._study(self._measure, self._measured)
        )
        save = [Option("save", Text("Save"), self._save)] if self._draft else []
        title = Text("Hold one card over the dealing camera")
        return Dialog(self.key, title, (*save, find, CLOSE), self._lines(), figure=self._figure())

    def _measure(self, picture: Picture) -> tuple[Calibration | None, list[Text]]:
        reading = self._scanner.recogniser.read(picture)
        remarks = [CAUTIONS[caution] for caution in cautions(picture, reading)]
        if (seen := len(reading.cards)) == 1:
            return calibrate_dealing(picture, reading.cards[0]), remarks
        return None, [Text("Cards wanted: {wanted}. Seen: {seen}", wanted=1, seen=seen), *remarks]

    def _measured(self, future: Future[tuple[Calibration | None, list[Text]]]) -> None:
        found, remarks = future.result()
        self._draft = found or self._draft
        self._remarks = tuple(remarks) or (Text("All is well"),)

    def _save(self) -> Next:
        assert self._draft
        try:
            self._draft.save(self._path)
        except OSError as error:
            self._remarks = (explain(error),)
            return Swap(self.screen())
        self._scanner.calibrate(self._draft)
        return Go.BACK
