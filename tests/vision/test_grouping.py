"""Which indices are corners of one card."""

import numpy as np
import pytest

from vision.classifiers import assign, cluster, load_classifiers
from vision.detect.grouping import group_into_cards
from vision.detect.patches import Patch
from vision.names import PACK

UP, DOWN = -1j, 1j


def index(x, y, up, card="S9", right_hand=0.001):
    odds = np.full(len(PACK), 1e-6)
    odds[PACK.index(card)] = 1
    at, odds = 40 * complex(x, y), odds / odds.sum()
    to_centre = 40j * up * (1.35 + 1.8j)
    spot = at, 40 * up, 0.8, False, to_centre, 0.2
    return Patch(*spot, 0.9995, odds, right_hand, np.zeros(1), np.log([215, 220, 225]))


@pytest.mark.parametrize(
    ("indices", "count"),
    [
        pytest.param([index(0, 0, UP), index(2.7, 3.6, DOWN)], 1, id="both-ends"),
        pytest.param([index(0, 0, UP), index(0.7, 0, UP)], 2, id="twins-in-a-fan"),
        pytest.param([index(0, 0, UP), index(2.7, 0, UP)], 2, id="twins-a-card-apart"),
        pytest.param([index(0, 0, UP), index(2.7, 0, UP, right_hand=0.999)], 1, id="top-corners"),
        pytest.param(
            [index(0, 0, UP), index(1.3, 0, UP, "HA"), index(2.7, 0, UP, right_hand=0.4)],
            3,
            id="twins-with-a-card-between",
        ),
        pytest.param([index(0, 0, UP), index(-2.7, -3.6, DOWN)], 2, id="facing-away"),
        pytest.param([index(0, 0, UP), index(6, 8, DOWN)], 2, id="too-far"),
        pytest.param([index(0, 0, UP), index(2.7, 3.6, DOWN, "HK")], 2, id="different-names"),
        pytest.param(
            [index(0, 0, UP), index(1, -1.3, UP), index(2.7, 3.6, DOWN), index(3.7, 2.3, DOWN)],
            2,
            id="twins-with-both-ends",
        ),
        pytest.param(
            [
                *(index(x, 0, UP) for x in (0, 0.9)),
                *(index(x, 3.6, DOWN, right_hand=0.999) for x in (0, 0.9)),
                index(3.6, 0, UP, right_hand=0.999),
                index(3.6, 3.6, DOWN),
            ],
            2,
            id="twins-with-four-corners-in-a-fan",
        ),
        pytest.param(
            [
                index(0, 0, UP),
                index(2.7, 0, UP, right_hand=0.3),
                index(0, 3.6, DOWN, right_hand=0.99),
                index(2.7, 3.6, DOWN),
            ],
            1,
            id="four-corners-of-which-one-is-taken-for-a-left-one",
        ),
    ],
)
def test_geometry_decides_how_many_cards_there_are(indices, count):
    assert (
        sum(card.presence > 0.5 for card in group_into_cards(indices, load_classifiers())) == count
    )


def test_the_assignment_is_the_best_for_all_and_leaves_unlikely_pairs_out():
    assert assign(np.array([[5, 4, -1], [4, -1, -1], [-1, -1, -2]])) == [(0, 1), (1, 0)]


def test_a_likely_pair_does_not_join_two_groups_that_are_surely_apart():
    links = np.array([[0, 5, -6], [5, 0, 2], [-6, 2, 0]])
    groups = cluster(links, lambda one, other: links[one][:, other].sum() > 0)
    assert sorted(groups) == [[0, 1], [2]]
