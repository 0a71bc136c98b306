"""What the rules make of a deck's jokers outlasts the evening."""

import pytest

from controller.rules.games import Game
from controller.station.setup import cameras
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from harness.assembled_station import AssembledStation
from harness.positions import HOME
from tests.vision.test_watcher import Table, alike_but_for_colour, joker_odds
from vision.detect.recogniser import Recogniser
from vision.render.fakes import FakeOverheadCamera
from vision.track.jokers import JokerFigures, RuledJokers

PLACES = (960 + 880j, 1640 + 540j, 960 + 170j, 240 + 540j)


def test_a_joker_that_beat_the_coloured_one_is_the_big_one_on_the_next_evening(
    tmp_path, monkeypatch
):
    felt, path = FakeOverheadCamera(2), tmp_path / "jokers.json"
    alike_but_for_colour(felt.deck, "S")
    monkeypatch.setattr(cameras, "open_source", lambda *_: felt)
    monkeypatch.setattr(cameras, "InBackground", lambda scanner: scanner)
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "0"')
    box = AssembledStation(tmp_path)
    box.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME)))
    box.wait(0.5)
    plays = ("D3 C3", "DA CA", "H5", "BJ", "LJ", "S4 H4", "S9 H9", "SK HK")
    for seat, cards in zip((0, 1, 1, 2, 3, 3, 0, 1), plays, strict=True):
        felt.lift(seat)
        felt.lay(seat, dict(enumerate(cards.split())))
        felt.nudge(seat, (0, 1), PLACES[seat] - felt.position(seat, 0))
        box.wait(4)
    assert not path.exists()
    box.menu("result", "0", "2", "1", "accept")
    box.wait(0.1)
    box.station.close()

    felt.plug()
    for seat in range(4):
        felt.lift(seat)
    table = Table(felt, Recogniser(), felt.calibration)
    table.watcher.jokers = JokerFigures(RuledJokers.load(path))
    assert joker_odds(felt, table, 1, "LJ").names[0] == ("BJ", pytest.approx(0.99, abs=0.05))

    felt = FakeOverheadCamera(3)
    alike_but_for_colour(felt.deck, "S")
    other_deck = Table(felt, Recogniser(), felt.calibration)
    other_deck.watcher.jokers = JokerFigures(RuledJokers.load(path))
    assert joker_odds(felt, other_deck, 1, "LJ").names[0][0] == "LJ"
