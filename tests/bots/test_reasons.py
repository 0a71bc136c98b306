import pytest

from controller.bots.guandan.reasons import Reasons
from controller.bots.shengji import hints
from controller.bots.shengji import reasons as shengji_reasons
from controller.rules.games import Game
from harness import reason_checks


@pytest.mark.parametrize("game", Game)
def test_no_reason_is_false(game):
    count, false = reason_checks.false_reasons(game, 150, seed=5)
    assert (count > 300, false) == (True, {})


@pytest.mark.parametrize(
    ("game", "where", "name"),
    [(Game.GUANDAN, Reasons, "_splits_nothing"), (Game.SHENGJI, shengji_reasons, "_is_top")],
)
def test_an_engine_that_checks_nothing_is_caught(monkeypatch, game, where, name):
    monkeypatch.setattr(where, name, lambda *_: True)
    assert reason_checks.false_reasons(game, 1, seed=5)[1]


def test_side_aces_are_not_buried_although_the_network_would(monkeypatch):
    assert reason_checks.buried_aces(30, seed=5) == 0
    monkeypatch.setattr(hints, "_to_bury", hints._ranked)
    assert reason_checks.buried_aces(30, seed=5) > 0
