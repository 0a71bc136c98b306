"""What the rules make of a deck's jokers outlasts the evening."""

import pytest

from controller.rules.games import Game
from controller.station.setup import cameras
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from harness.assembled_station import AssembledStation
from harness.positions import HOME
from harness.watched_table import WatchedTable, alike_but_for_colour
from vision.detect.recogniser import Recogniser
from vision.render.fakes import FakeOverheadCamera
from vision.track.jokers import JokerCorrections, JokerFigures

PLACES = (960 + 880j, 1640 + 540j, 960 + 170j, 240 + 540j)


def test_a_joker_that_beat_the_coloured_one_is_the_big_one_on_the_next_evening(
    tmp_path, monkeypatch
):
    camera, path = FakeOverheadCamera(2), tmp_path / "jokers.json"
    alike_but_for_colour(camera.deck, "S")
    monkeypatch.setattr(cameras, "open_source", lambda *_: camera)
    monkeypatch.setattr(cameras, "BackgroundScanner", lambda scanner: scanner)
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "0"')
    box = AssembledStation(tmp_path)
    box.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME)))
    box.wait(0.5)
    plays = ("D3 C3", "DA CA", "H5", "BJ", "LJ", "S4 H4", "S9 H9", "SK HK")
    for seat, cards in zip((0, 1, 1, 2, 3, 3, 0, 1), plays, strict=True):
        camera.lift(seat)
        camera.lay(seat, dict(enumerate(cards.split())))
        camera.nudge(seat, (0, 1), PLACES[seat] - camera.position(seat, 0))
        box.wait(4)
    assert not path.exists()
    box.menu("result", "0", "2", "1", "accept")
    box.wait(0.1)
    box.station.close()

    camera.plug()
    for seat in range(4):
        camera.lift(seat)
    table = WatchedTable(camera, Recogniser(), camera.calibration)
    table.watcher.jokers = JokerFigures(JokerCorrections.load(path))
    assert table.lay_alone(1, "LJ").names[0] == ("BJ", pytest.approx(0.99, abs=0.05))

    camera = FakeOverheadCamera(3)
    alike_but_for_colour(camera.deck, "S")
    other_deck = WatchedTable(camera, Recogniser(), camera.calibration)
    other_deck.watcher.jokers = JokerFigures(JokerCorrections.load(path))
    assert other_deck.lay_alone(1, "LJ").names[0][0] == "LJ"
