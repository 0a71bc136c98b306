"""What the sampled deals infer from the other seats' choices."""

from random import Random

import numpy as np
import pytest

from controller.bots import coach
from controller.bots.beliefs import BeliefInput
from controller.bots.opponents import Strength
from controller.bots.sampling import counts_of, sampled_deals
from controller.bots.view import seat_view
from controller.rules.cards import FACES, Rank, Suit
from controller.rules.games import Game
from controller.rules.seats import SEATS
from harness.bot_deals import bot_of, finished_deal
from harness.positions import EAST, NORTH, SOUTH, WEST, after, cards, guandan, shengji


def mean_held(view, faces):
    """Return by seat how many of these faces it holds in the mean of many samples."""
    samples = sampled_deals(view, 400, np.random.default_rng(0))
    return samples[:, :4, [FACES.index(face) for face in faces]].sum(axis=2).mean(axis=0)


def test_whoever_leads_a_single_in_guandan_seldom_has_more_of_its_rank():
    hand = "S3 S3 H3 S4 H4 S6 H6 C6 S7 H7 S8 H8 S9 H9 C9 ST HT SJ HJ SQ HQ SK HK SA HA CA S2"
    view = seat_view(after(guandan(leader=WEST), "S5"), SOUTH, cards(hand))
    fives = mean_held(view, [face for face in FACES if face.rank is Rank.FIVE])
    assert fives[WEST] < 0.75 * min(fives[EAST], fives[NORTH])


def test_whoever_lets_points_go_in_shengji_seldom_has_the_ace():
    hand = "HJ H9 H3 H4 H6 H7 H8 C3 C4 C6 C7 C8 C9 CJ D3 D4 D6 D7 D8 S3 S4 S6 S7 S8 S9"
    deal = after(shengji(trump=Suit.SPADES, banker=EAST), "HK", "H3", "HT")
    aces = mean_held(seat_view(deal, SOUTH, cards(hand)), cards("HA"))
    assert aces[NORTH] < 0.5 * max(aces[EAST], aces[WEST])


def squared_error(deals):
    """Return how far the samples' mean is from the true hands, over some moments of these deals."""
    error = 0
    for deal in deals:
        for moment in range(20, len(deal.actions), 12):
            samples = sampled_deals(coach.view_at(deal, moment), 100, np.random.default_rng(0))
            true = [counts_of(deal.hand(moment, seat)) for seat in SEATS]
            error += ((samples[:, :4].mean(axis=0) - true) ** 2).sum()
    return error


@pytest.mark.parametrize("game", Game)
def test_the_samples_are_nearer_the_true_hands_than_blind_ones(game, monkeypatch):
    rng = Random(0)
    deals = [finished_deal(game, bot_of(Strength.CLUB, rng), rng) for _ in range(2)]
    informed, odds = squared_error(deals), BeliefInput.odds
    monkeypatch.setattr(BeliefInput, "odds", lambda *given: np.ones_like(odds(*given)))
    assert informed < 0.95 * squared_error(deals)
