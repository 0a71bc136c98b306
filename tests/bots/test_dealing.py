"""Dealing groups of cards into places, held against a count of every possible deal."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from controller.bots.dealing import dealt

POOL, ROOM = np.array([2, 0, 1, 3]), np.array([3, 0, 1, 2])


def exact_chances(odds):
    """Return the chance of each deal, by going through every order of the cards."""
    groups, places = (np.repeat(np.arange(4), sizes) for sizes in (POOL, ROOM))
    weights = Counter()
    for order in permutations(groups):
        deal = np.zeros((4, 4), np.int64)
        np.add.at(deal, (list(order), places), 1)
        weights[deal.tobytes()] += np.take_along_axis(odds, deal[:, :, None], axis=2).prod()
    return {deal: weight / weights.total() for deal, weight in weights.items() if weight}


@pytest.mark.parametrize("seed", range(3))
def test_deals_come_as_often_as_their_odds_say(seed):
    rng = np.random.default_rng(seed)
    odds = np.exp(rng.normal(size=(4, 4, 4)))
    odds[3, 0, 2] = 0
    expected = exact_chances(odds)
    drawn = Counter(deal.tobytes() for deal in dealt(odds, POOL, ROOM, 20_000, rng))
    assert drawn.keys() <= expected.keys()
    assert max(abs(drawn[deal] / 20_000 - chance) for deal, chance in expected.items()) < 0.015


def test_there_is_no_deal_when_a_place_cannot_be_filled():
    odds = np.ones((4, 4, 4))
    odds[3, [0, 3], 1:] = 0
    assert dealt(odds, POOL, ROOM, 5, np.random.default_rng(0)) is None


def test_the_only_deal_is_found_however_unlikely_it_is():
    odds = np.zeros((54, 2, 3))
    odds[:27, 0, 2] = odds[:27, 1, 0] = odds[27:, 0, 0] = odds[27:, 1, 2] = 1e-9
    deals = dealt(odds, np.full(54, 2), np.array([54, 54]), 3, np.random.default_rng(0))
    assert (deals[:, :27, 0] == 2).all()
