"""Opens a table's cameras with what was saved about them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from controller.station.devices.camera import BackgroundScanner, CameraScanner
from controller.station.devices.joker_names import JokerNames
from controller.station.scores.deal_reports import DealReports
from controller.station.settings import CameraSettings, read_settings, update_settings
from controller.station.setup.aiming import CameraAiming
from controller.station.setup.calibrating import DealingCalibration
from controller.station.setup.teaching import DECK_FILE, DeckTeaching
from controller.station.setup.tool import SetupTool
from controller.station.station import Station
from controller.words.text import Text
from vision.calibration import Calibration
from vision.capture.recording import VideoRecorder
from vision.capture.sources import open_source
from vision.detect.recogniser import Recogniser
from vision.detect.teaching import TaughtDeck
from vision.documents import DocumentError
from vision.edges import PictureEdge
from vision.track.jokers import JokerCorrections

OVERHEAD_FILE, DEALING_FILE = "calibration.json", "dealing-calibration.json"
FOCUS_FILE, JOKERS_FILE = "camera-focus.json", "jokers.json"
DEALING_SIZE = (640, 480)
T = TypeVar("T")


def add_cameras(
    station: Station, camera: CameraSettings, data: Path, settings: Path
) -> list[SetupTool]:
    """Connect the cameras to the station, and return their set-up pages.

    A stored file that cannot be used gets a warning, and the camera starts without it.
    """

    def stored(load: Callable[[Path], T], path: Path) -> T | None:
        try:
            return load(path) if path.exists() else None
        except DocumentError as error:
            station.warn(Text("Cannot use {cause}", cause=str(error)))
            return None

    def save_south(south: PictureEdge) -> None:
        now = read_settings(settings).camera or camera
        section = now.model_dump(mode="json", exclude_defaults=True)
        update_settings(settings, {"camera": section | {"south": south.value}})

    deck = stored(TaughtDeck.load, data / DECK_FILE)
    source = open_source(camera.source, camera.size, camera.mains_hz, data / FOCUS_FILE)
    calibration = stored(Calibration.load, data / OVERHEAD_FILE)
    jokers = stored(JokerCorrections.load, data / JOKERS_FILE)
    scanners = [
        CameraScanner(source, Recogniser(deck), calibration, south=camera.south, jokers=jokers)
    ]
    tools: list[SetupTool] = [CameraAiming(station, scanners[0], save_south)]
    if camera.dealing_source:
        source = open_source(camera.dealing_source, DEALING_SIZE, camera.mains_hz)
        calibration = stored(Calibration.load, data / DEALING_FILE)
        scanners.append(CameraScanner(source, Recogniser(deck), calibration, dealing=True))
        tools.append(DealingCalibration(station, scanners[-1], data / DEALING_FILE))
    station.features.append(JokerNames(station, scanners[0], data / JOKERS_FILE))
    record = partial(VideoRecorder, lambda: scanners[0].frame)
    station.features.append(DealReports(station, data, record))
    station.sources += map(BackgroundScanner, scanners)
    return [*tools, DeckTeaching(station, scanners, data / DECK_FILE)]
