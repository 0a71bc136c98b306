"""Aiming and calibrating a fake camera, and teaching it a deck, on the kiosk."""

import cv2
import numpy as np
import pytest

from controller.rules.games import Game
from controller.station.devices.camera import CameraScanner
from controller.station.settings import read_settings
from controller.station.setup.aiming import CameraAiming
from controller.station.setup.calibrating import DealingCalibration
from controller.station.setup.home import SetupHome
from controller.station.setup.sticks import StickBackups
from controller.station.setup.teaching import DeckTeaching
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from harness.assembled_station import AssembledStation
from harness.positions import HOME
from vision.calibration import Calibration
from vision.detect.recogniser import Recogniser
from vision.detect.teaching import TaughtDeck
from vision.render.fakes import FakeDealingCamera, FakeOverheadCamera


def camera_box(data):
    (data / "settings.toml").write_text('language = "en"')
    box, camera, saved = AssembledStation(data), FakeOverheadCamera(1), []
    scanner = CameraScanner(camera, Recogniser(), None)
    tools = [
        CameraAiming(box.station, scanner, saved.append),
        DeckTeaching(box.station, [scanner], data / "taught-deck.json"),
    ]
    box.station.sources.append(scanner)
    box.station.features = [
        *tools,
        SetupHome(box.station, tools, StickBackups(box.station, data)),
    ]
    return box, camera, saved


def test_the_kiosk_shows_what_the_camera_reads_and_is_told_which_edge_is_south(tmp_path):
    box, camera, saved = camera_box(tmp_path)
    box.menu("setup", "camera")
    box.wait(0.5)
    assert (box.panel.lines, box.panel.figure.size) == (("No card is seen yet",), (640, 360))
    camera.lay(1, {1: "SA"})
    box.wait(2)
    assert box.panel.lines == ("All is well",)
    box.tap("turn")
    card, south, *_ = box.panel.figure.outlines
    assert ("A" in card.label, south.label, south.corners[0][0] > 0.8) == (True, "South", True)
    assert saved == ["right"]
    box.station.close()


def test_while_a_deal_is_in_play_the_live_picture_shows_no_card_that_is_held(tmp_path):
    box, camera, _ = camera_box(tmp_path)
    box.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME)))
    camera.lay(1, {1: "SA"})
    camera.hold(3, ["H5", "H6", "D7", "C8", "S9", "HT", "DJ"])
    box.menu("setup", "camera")
    box.wait(3)
    figure = box.panel.figure
    shown = np.frombuffer(figure.rgb, np.uint8).reshape(*figure.size[::-1], 3)
    read = (
        Recogniser().read(p).names
        for p in (camera.picture(), cv2.resize(shown[..., ::-1], (1920, 1080)))
    )
    assert [len(names) > 3 for names in read] == [True, False]
    assert [outline.label for outline in figure.outlines[:-4]] == ["♠A"]
    box.station.close()


def test_the_kiosk_says_what_keeps_the_camera_from_reading(tmp_path, monkeypatch):
    box, camera, _ = camera_box(tmp_path)
    box.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME)))
    covered = np.zeros((360, 640, 3), np.uint8)
    monkeypatch.setattr(camera, "picture", lambda now: covered)
    box.wait(5)
    assert box.station.scene().prompt.text == "It is too dark: add light"
    box.station.close()


def test_which_edge_is_south_is_kept_in_the_settings(tmp_path):
    (tmp_path / "settings.toml").write_text(
        f'[camera]\nsource = "{tmp_path}/none"\nmains_hz = 60\n'
    )
    box = AssembledStation(tmp_path)
    box.menu("setup", "camera", "turn", "turn")
    box.station.close()
    camera = read_settings(tmp_path / "settings.toml").camera
    assert (camera.south, camera.mains_hz) == ("top", 60)


def test_the_dealing_camera_is_calibrated_by_one_card(tmp_path):
    box, _, _ = camera_box(tmp_path)
    camera, path = FakeDealingCamera(0), tmp_path / "dealing-calibration.json"
    scanner = CameraScanner(camera, Recogniser(), dealing=True)
    tool = DealingCalibration(box.station, scanner, path)
    box.station.sources = [scanner]
    box.station.features = [
        tool,
        SetupHome(box.station, [tool], StickBackups(box.station, tmp_path)),
    ]
    box.menu("setup", "calibrate_dealing", "find")
    assert box.panel.lines[0] == "Cards wanted: 1. Seen: 0"
    camera.show("H3")
    box.wait(0.1)
    box.tap("find", "save")
    saved = Calibration.load(path)
    assert (saved.size, saved.index_height) == ((640, 480), pytest.approx(56, rel=0.1))
    assert scanner.calibration == saved
    box.station.close()


def test_the_jokers_are_taught_on_the_kiosk(tmp_path):
    box, camera, _ = camera_box(tmp_path)
    camera.lay(0, {1: "BJ"})
    camera.lay(2, {2: "LJ"})
    box.menu("setup", "teach")
    box.wait(0.5)
    box.tap("learn")
    assert "Spades" in box.panel.title
    assert set(TaughtDeck.load(tmp_path / "taught-deck.json").jokers) == {"BJ", "LJ"}
    box.station.close()
