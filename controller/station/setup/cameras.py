"""Opens a table's cameras with what was saved about them."""

from pathlib import Path

from controller.station.camera import CameraScanner, InBackground
from controller.station.settings import Camera
from controller.station.setup.calibrating import Calibrating
from controller.station.setup.teaching import DECK_FILE, Teaching, taught_recogniser
from controller.station.setup.tool import Tool
from controller.station.station import Station
from controller.words.text import Text
from vision.calibration import Calibration
from vision.documents import DocumentError
from vision.recogniser import Recogniser
from vision.sources import open_source

OVERHEAD_FILE, DEALING_FILE = "calibration.json", "dealing-calibration.json"
DEALING_SIZE = (640, 480)


def add_cameras(station: Station, camera: Camera, data: Path) -> list[Tool]:
    def complain(error: DocumentError) -> None:
        station.warn(Text("Cannot use {cause}", cause=str(error)))

    def look(
        source: str, size: tuple[int, int], path: Path, dealing: bool = False
    ) -> CameraScanner:
        try:
            recogniser = taught_recogniser(data)
        except DocumentError as error:
            complain(error)
            recogniser = Recogniser()
        try:
            calibration = Calibration.load(path) if path.exists() else None
        except DocumentError as error:
            complain(error)
            calibration = None
        scanner = CameraScanner(open_source(source, size), recogniser, calibration, dealing)
        station.sources.append(InBackground(scanner))
        return scanner

    overhead = look(camera.source, camera.size, data / OVERHEAD_FILE)
    scanners, tools = [overhead], [Calibrating(station, overhead, data / OVERHEAD_FILE)]
    if camera.dealing_source:
        scanners.append(
            look(camera.dealing_source, DEALING_SIZE, data / DEALING_FILE, dealing=True)
        )
        tools.insert(0, Calibrating(station, scanners[-1], data / DEALING_FILE, dealing=True))
    return [*tools, Teaching(station, scanners, data / DECK_FILE)]
