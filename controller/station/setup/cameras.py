"""Opens a table's cameras with what was saved about them."""

from pathlib import Path

from controller.station.camera import InBackground, Lookout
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

    def look(source: str, size: tuple[int, int], path: Path) -> Lookout:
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
        lookout = Lookout(open_source(source, size), recogniser, calibration)
        station.sources.append(InBackground(lookout))
        return lookout

    overhead = look(camera.source, camera.size, data / OVERHEAD_FILE)
    lookouts, tools = [overhead], [Calibrating(station, overhead, data / OVERHEAD_FILE)]
    if camera.dealing_source:
        lookouts.append(look(camera.dealing_source, DEALING_SIZE, data / DEALING_FILE))
        tools.insert(0, Calibrating(station, lookouts[-1], data / DEALING_FILE, dealing=True))
    return [*tools, Teaching(station, lookouts, data / DECK_FILE)]
