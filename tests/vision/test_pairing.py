import math
from dataclasses import replace

import numpy as np
import pytest

from vision.indices import Index
from vision.jokers import may_be_part_of_another
from vision.names import PACK
from vision.pairing import Corner
from vision.sightings import gather, pooled

UP, DOWN = -1j, 1j


def index(x, y, up, card="S9", right_hand=0.01):
    odds = np.full(len(PACK), 1e-5)
    odds[PACK.index(card)] = 1
    return Index(40 * complex(x, y), 40 * up, 0.999, odds / odds.sum(), right_hand, np.zeros(1))


@pytest.mark.parametrize(
    ("indices", "count"),
    [
        pytest.param([index(0, 0, UP), index(2.7, 3.6, DOWN)], 1, id="both-ends"),
        pytest.param([index(0, 0, UP), index(0.7, 0, UP)], 2, id="twins-in-a-fan"),
        pytest.param([index(0, 0, UP), index(2.7, 0, UP)], 2, id="twins-a-card-apart"),
        pytest.param([index(0, 0, UP), index(2.7, 0, UP, right_hand=0.99)], 1, id="top-corners"),
        pytest.param(
            [index(0, 0, UP), index(1.3, 0, UP, "HA"), index(2.7, 0, UP, right_hand=0.9)],
            3,
            id="twins-with-a-card-between",
        ),
        pytest.param([index(0, 0, UP), index(-2.7, -3.6, DOWN)], 2, id="facing-away"),
        pytest.param([index(0, 0, UP), index(6, 8, DOWN)], 2, id="too-far"),
        pytest.param([index(0, 0, UP), index(2.7, 3.6, DOWN, "HK")], 2, id="different-names"),
        pytest.param(
            [index(0, 0, UP), index(0.8, 0, UP), index(2.7, 3.6, DOWN), index(3.5, 3.6, DOWN)],
            2,
            id="twins-with-both-ends",
        ),
    ],
)
def test_geometry_decides_how_many_cards_there_are(indices, count):
    assert len(gather(indices, None).cards) == count


def test_twins_in_facing_fans_are_further_apart_than_this_deck_is_long():
    whole = [
        index(20 * n + x, 20 + y, up, card)
        for n, card in enumerate(["H2", "H3", "H4"])
        for x, y, up in [(0, 0, UP), (2.7, 3.6, DOWN)]
    ]
    near = [index(0, 0, UP), index(0.7, 0, UP, "CK")]
    far = [index(3.8, 5.1, DOWN), index(3.1, 5.1, DOWN, "DA")]
    assert gather(whole + near + far, None).cards.count("S9") == 2


def joker(corners, margin=math.inf):
    """`corners` are the place, the way up and the presence of each."""
    prints = (replace(index(x, y, up, "LJ"), presence=chance) for x, y, up, chance in corners)
    return pooled(tuple(Corner(each, False) for each in prints), margin)


@pytest.mark.parametrize("far_end", [0.43, 0.95])
def test_of_twins_that_may_be_one_joker_only_the_better_seen_is_beyond_doubt(far_end):
    real = joker([(0, 0, UP, 1), (3.5, 4.6, DOWN, 0.99)], margin=0.8)
    art = joker([(-1.5, -2, UP, 0.97), (0.7, 0.9, DOWN, far_end)], margin=0.8)
    doubted = [may_be_part_of_another(card, [art, real]) for card in (art, real)]
    assert doubted == [True, False]


def test_both_of_a_plainly_fanned_pair_of_jokers_are_beyond_doubt():
    pair = [joker([(0, 0, UP, 1)]), joker([(0.8, 0, UP, 1), (3.5, 3.6, DOWN, 1)])]
    assert not any(may_be_part_of_another(card, pair) for card in pair)


def test_a_jokers_far_end_that_was_not_paired_is_no_sure_second_joker():
    three = pooled((Corner(index(0, 0, UP, "H3"), False),), math.inf)
    near, far = joker([(0.8, 0, UP, 1)]), joker([(4.5, 4.6, UP, 0.99)])
    doubted = [may_be_part_of_another(card, [three, near, far]) for card in (near, far)]
    assert doubted == [False, True]
