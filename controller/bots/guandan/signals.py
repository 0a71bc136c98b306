"""What a Guandan action suggests about each rank in the hand that made it.

For instance, whoever plays a 7 as a single seldom holds another, and whoever lets a pair of 5s go
seldom holds a spare pair above it. This module only counts such facts. A network weighs them.
"""

from functools import cache

import numpy as np

from controller.bots.guandan.shapes import (
    IS_BOMB,
    KIND,
    KINDS,
    NEED,
    PASS,
    SETS,
    SHAPES,
    ShapeRanking,
)
from controller.bots.network import Array
from controller.rules.cards import Rank
from controller.rules.guandan.readings import RUNS
from controller.rules.moves import PlayKind

SIGNALS = 40
# A seat with fewer cards than this is near enough to going out for a pass to be costly.
_NEARLY_OUT = 12


def _is(*kinds: PlayKind) -> Array:
    return np.isin(KIND, [KINDS.index(kind) for kind in kinds])[:, None]


_IN_FULL_HOUSE, _IN_RUN = _is(PlayKind.FULL_HOUSE), _is(*RUNS, PlayKind.STRAIGHT_FLUSH)
# By shape: whether it is a single, a pair, a triple with or without a pair, a run, or a bomb.
_SORTS = np.stack(
    [*map(_is, SETS[:2]), _is(SETS[2]) | _IN_FULL_HOUSE, _is(*RUNS), IS_BOMB[:, None]], axis=1
)
# By shape, use and slot: the cards that it takes.
_USES = NEED[:, None] * np.stack(
    np.broadcast_arrays(
        *map(_is, SETS[:2]),
        _is(SETS[2]) | _IN_FULL_HOUSE & (NEED == 3),
        _IN_FULL_HOUSE & (NEED == 2),
        _IN_RUN,
        IS_BOMB[:, None] & ~_IN_RUN,
    ),
    axis=1,
)


@cache
def _above_and_below(ranking: ShapeRanking) -> tuple[Array, Array]:
    """Return by shape, sort and slot whether the slot's rank is above the shape's, and below."""
    slots = np.append(ranking.power, ranking.power[ranking.level - Rank.TWO])
    own = np.append(slots[[shape.reading.rank - Rank.TWO for shape in SHAPES]], 0)[:, None, None]
    return _SORTS & (slots > own), _SORTS & (slots < own)


def signals_of(
    ranking: ShapeRanking, top: Array, shapes: Array, against: Array, fewest_left: Array
) -> Array:
    """Return by action, signal and slot what each of `shapes` shows when it is laid on `top`.

    `against` is whether an opponent holds the trick, and `fewest_left` the cards in the shorter
    hand of that holder and the player.
    """
    above, below = _above_and_below(ranking)
    leads, passes, bombs, against, urgency = (
        each[:, None, None]
        for each in (
            top == PASS,
            shapes == PASS,
            IS_BOMB[shapes],
            against,
            np.maximum(1 - fewest_left / _NEARLY_OUT, 0),
        )
    )
    # Runs and bombs may be beaten with any rank.
    could_beat = above[top] | _SORTS[top] & (np.arange(_SORTS.shape[1]) > 2)[:, None]
    parts = (
        _USES[shapes] * leads,
        _USES[shapes] * ~leads,
        below[shapes, :3] & leads,
        could_beat & below[shapes],
        could_beat & bombs,
        could_beat & passes & against,
        could_beat & passes & ~against,
        (could_beat & passes & against) * urgency,
    )
    return np.concatenate(parts, axis=1, dtype=np.float32)
