"""Splits hands into few, strong plays.

A play's cost is roughly the leads that it uses up: 1 for a low single, less than nothing for a
play that wins the lead back. Runs are taken out for as long as that makes the hand cheaper.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from controller.bots.guandan.shapes import (
    FACE_SLOTS,
    FLUSH_CARDS,
    FLUSH_GRID,
    FLUSHES,
    KIND,
    KINDS,
    NEED,
    SHAPES,
    SLOTS,
    WILD,
    ShapeRanking,
    by_slot,
    flush_gaps,
    of_kinds,
)
from controller.bots.network import Array
from controller.rules.cards import Rank
from controller.rules.guandan.readings import LARGEST_PLAY, RUNS
from controller.rules.moves import PlayKind

PLAIN_RUNS = of_kinds(*RUNS)
# By power, from the lowest rank to the big joker. A triple is cheap since it carries a pair.
_SET_COSTS = (
    (1.2, 1.15, 1.1, 1.05, 1.0, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.45, 0.2, -0.1, -0.7),
    (1.1, 1.05, 1.0, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.45, 0.25, 0.0, -0.4, -0.7, -1.4),
    (0.6, 0.57, 0.54, 0.5, 0.45, 0.4, 0.35, 0.25, 0.15, 0.05, -0.15, -0.4, -0.7, 0.0, 0.0),
)
_BOMB_COST, _PER_EXTRA_CARD, _PER_POWER, _FLUSH_COST, _WILD_COST = -1.1, -0.25, -0.015, -1.6, -1.2
# Of the lowest run of each kind, and of the highest.
_RUN_COSTS = {
    PlayKind.STRAIGHT: (0.95, 0.1),
    PlayKind.TUBE: (0.7, 0.0),
    PlayKind.PLATE: (0.6, -0.1),
}
_DEPTHS = np.arange(1, 4)


@dataclass(frozen=True, slots=True)
class Plans:
    """For each hand: its straight flushes, its other runs, and by slot the cards left as sets."""

    flushes: Array
    runs: Array
    sets: Array
    cost: Array

    @property
    def bombs(self) -> Array:
        """How many bombs each plan has, with its straight flushes."""
        return np.asarray((self.sets[:, :FACE_SLOTS] >= 4).sum(axis=1) + self.flushes.sum(axis=1))


def _run_cost(shape: int) -> float:
    reading = SHAPES[shape].reading
    return float(np.interp(reading.rank, (Rank.FOUR, Rank.ACE), _RUN_COSTS[reading.kind]))


def _steps() -> Array:
    """The runs taken at one go: any one, or two straights that pay only together."""
    one = np.eye(len(PLAIN_RUNS), dtype=np.int8)
    straights = one[KIND[PLAIN_RUNS] == KINDS.index(PlayKind.STRAIGHT)]
    twos = (a + b for a, b in combinations_with_replacement(straights, 2))
    return np.array([*one, *(two for two in twos if (two @ NEED[PLAIN_RUNS]).max() > 1)])


_STEPS = _steps()
_STEP_NEED = _STEPS @ NEED[PLAIN_RUNS]
_STEP_COST = (_STEPS @ [_run_cost(shape) for shape in PLAIN_RUNS]).astype(np.float32)
_STEP_DEPTHS = np.equal(_STEP_NEED[:, :FACE_SLOTS, None], _DEPTHS).reshape(len(_STEPS), -1).T
_STEP_DEPTHS = _STEP_DEPTHS.astype(np.float32)
_COUNTS = np.arange(LARGEST_PLAY + 1)
_GAPS = np.maximum(_DEPTHS - _COUNTS[:, None], 0).astype(np.float32)
_ROW_OF_SLOT = np.arange(SLOTS) * len(_COUNTS)


class Planner:
    def __init__(self, ranking: ShapeRanking) -> None:
        self._power = ranking.power
        costs = np.zeros((SLOTS, len(_COUNTS)), np.float32)
        costs[:WILD, 1:4] = np.array(_SET_COSTS).T[ranking.power]
        bombs = _BOMB_COST + _PER_EXTRA_CARD * (_COUNTS[4:] - 4)
        costs[:WILD, 4:] = bombs + _PER_POWER * ranking.power[:, None]
        costs[WILD] = _WILD_COST * _COUNTS
        self._costs = costs.ravel()
        # By slot and count: what giving up one, two or three cards adds to the cost.
        kept = np.maximum(_COUNTS[:, None] - _DEPTHS, 0)
        self._losses = (costs[:, kept] - costs[:, :, None] - _WILD_COST * _GAPS).reshape(-1, 3)

    def plan(self, grids: Array) -> Plans:
        grids = grids.copy()
        flushes = self._take_flushes(grids)
        sets = by_slot(grids)
        runs, cost = self._take_runs(sets)
        self._make_bombs(sets)
        cost += self._costs[sets + _ROW_OF_SLOT].sum(axis=1) + _FLUSH_COST * flushes.sum(axis=1)
        return Plans(flushes, runs, sets, cost)

    def _take_flushes(self, grids: Array) -> Array:
        flushes = np.zeros((len(grids), len(FLUSHES)), np.int8)
        rows = np.arange(len(grids))
        while len(rows):
            gaps = flush_gaps(grids[rows])
            fits = gaps <= grids[rows, 0, WILD:]
            some = fits.any(axis=1)
            rows, gaps, fits = rows[some], gaps[some], fits[some]
            hands = grids[rows]
            losses = self._losses[by_slot(hands) + _ROW_OF_SLOT, 0][:, None] * (hands > 0)
            change = losses.reshape(-1, FLUSH_CARDS.shape[1]) @ FLUSH_CARDS.T
            change = np.where(fits, change + _FLUSH_COST - _WILD_COST * gaps, 0)
            pays = change.min(axis=1) < 0
            rows, best = rows[pays], change.argmin(axis=1)[pays]
            flushes[rows, best] += 1
            grids[rows] = np.maximum(grids[rows] - FLUSH_GRID[FLUSHES[best]], 0)
            grids[rows, 0, WILD] -= gaps[pays, best].astype(np.int8)
        return flushes

    def _take_runs(self, sets: Array) -> tuple[Array, Array]:
        runs = np.zeros((len(sets), len(PLAIN_RUNS)), np.int8)
        cost = np.zeros(len(sets), np.float32)
        rows = np.arange(len(sets))
        while len(rows):
            faces = sets[rows, :FACE_SLOTS]
            gaps = _GAPS.take(faces, axis=0).reshape(len(rows), -1) @ _STEP_DEPTHS
            losses = self._losses.take(faces + _ROW_OF_SLOT[:FACE_SLOTS], axis=0)
            change = losses.reshape(len(rows), -1) @ _STEP_DEPTHS + _STEP_COST
            change *= gaps <= sets[rows, WILD:]
            best = change.argmin(axis=1)
            pays = change[np.arange(len(rows)), best] < 0
            rows, best = rows[pays], best[pays]
            runs[rows] += _STEPS[best]
            cost[rows] += _STEP_COST[best]
            sets[rows] = np.maximum(sets[rows] - _STEP_NEED[best], 0)
            sets[rows, WILD] -= gaps[pays, best].astype(np.int8)
        return runs, cost

    def _make_bombs(self, sets: Array) -> None:
        """Spare wildcards join the lowest triples, or both join the lowest pair."""
        for size, wilds in ((3, 1), (3, 1), (2, 2)):
            fits = (sets[:, :FACE_SLOTS] == size) & (sets[:, WILD:] >= wilds)
            rows = np.flatnonzero(fits.any(axis=1))
            lowest = np.where(fits[rows], self._power[:FACE_SLOTS], SLOTS).argmin(axis=1)
            sets[rows, lowest] += wilds
            sets[rows, WILD] -= wilds


@cache
def planner_for(ranking: ShapeRanking) -> Planner:
    return Planner(ranking)
