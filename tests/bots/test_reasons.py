from random import Random

import pytest

from controller.bots.advice import ranked
from controller.bots.contrast import contrasted
from controller.bots.guandan.reasons import Reasons
from controller.bots.opponents import Strength
from controller.bots.shengji import hints
from controller.bots.shengji import reasons as shengji_reasons
from controller.bots.view import seat_view
from controller.rules.games import Game
from controller.rules.moves import Pass
from harness import reason_checks
from harness.bot_deals import bot_of, finished_deal
from harness.positions import SOUTH, WEST, after, cards, guandan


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
    ranked = hints._ranked
    monkeypatch.setattr(hints, "_ranked", lambda at: sorted(ranked(at), key=lambda c: -c[0].rank))
    assert reason_checks.buried_aces(30, seed=5) == 0
    monkeypatch.setattr(hints, "_to_bury", hints._ranked)
    assert reason_checks.buried_aces(30, seed=5) > 0


@pytest.mark.parametrize(
    ("game", "contrast"),
    [(Game.GUANDAN, "Your play left you a bomb short"), (Game.SHENGJI, "Your play split a pair")],
)
@pytest.mark.slow
def test_the_coachs_comparisons_are_true(game, contrast):
    rng = Random(3)
    deals = (finished_deal(game, bot_of(Strength.BEGINNER, rng), rng) for _ in range(3))
    reasons = [each for deal in deals for each in reason_checks.coachs_reasons(deal)]
    assert (contrast, True) in reasons
    assert [reason for reason, is_true in reasons if not is_true] == []


def test_a_player_who_bombed_is_told_of_the_bomb_and_not_of_other_follows():
    deal = after(guandan("S9 D9 C9 H9 S4 D5 C6 S7 H8", 27, 27, 27, leader=WEST), "C3")
    view, bomb = (
        seat_view(deal, SOUTH, deal.hands[SOUTH].known),
        deal.lay(SOUTH, cards("S9 D9 C9 H9")),
    )
    (passing,) = (each for each in ranked(view) if each.move == Pass(SOUTH))
    assert passing.reason.template == "Following would break up your hand"
    assert contrasted(view, bomb, passing).reason.template == "Save your bomb for later"
