"""Card counting: the chance that another seat holds something higher."""

from functools import cache
from math import comb

import numpy as np

from controller.bots.guandan.shapes import (
    KIND,
    NEED,
    PASS,
    SETS,
    SHAPES,
    SIZE,
    WILD,
    ShapeRanking,
    of_kinds,
)
from controller.bots.network import Array
from controller.rules.cards import Rank
from controller.rules.guandan.readings import RUNS
from controller.rules.moves import PlayKind

_SHARES, _MOST_COPIES, _DEEPEST = 40, 8, 6


def _odds_key(index: int) -> tuple[PlayKind, int, int]:
    """Plays that are as hard to beat as each other share a key."""
    reading = SHAPES[index].reading
    if reading.kind in (*SETS, *RUNS, PlayKind.FULL_HOUSE):
        return reading.kind, reading.rank, reading.size
    if reading.kind is PlayKind.BOMB and reading.size <= _DEEPEST:
        return reading.kind, reading.rank, reading.size
    return PlayKind.BOMB, Rank.ACE, 5 if SHAPES[index].suit else _DEEPEST


def _log_chances() -> Array:
    """By a seat's share of the hidden copies, their number, the copies shown, and those wanted."""

    def at_least(wanted: int, copies: int, share: float) -> float:
        ways = range(max(wanted, 0), copies + 1)
        return sum(comb(copies, n) * share**n * (1 - share) ** (copies - n) for n in ways)

    chances = [
        [at_least(wanted - shown, copies, share / _SHARES) for wanted in range(1, _DEEPEST + 1)]
        for share in range(_SHARES + 1)
        for copies in range(_MOST_COPIES + 1)
        for shown in (0, 1)
    ]
    return np.asarray(np.log(np.clip(chances, 1e-6, 0.9999)), np.float32)


_KEYS = [_odds_key(index) for index in range(PASS)]
_FIRST = {key: index for index, key in reversed(list(enumerate(_KEYS)))}
_COUNTED = np.array(sorted(_FIRST.values()))
# Where each shape is among the chances. A pass comes last.
COLUMN = np.array([*np.searchsorted(_COUNTED, [_FIRST[key] for key in _KEYS]), len(_COUNTED)])
_LOG_CHANCES = _log_chances()
_NEED = NEED[_COUNTED, :WILD].copy()
# Whoever has the triple of a full house nearly always has some pair.
_NEED[np.isin(_COUNTED, of_kinds(PlayKind.FULL_HOUSE))[:, None] & (_NEED == 2)] = 0
_WANTED = np.equal(_NEED[:, :, None], np.arange(1, _DEEPEST + 1)).reshape(len(_COUNTED), -1).T
_WANTED = _WANTED.astype(np.float32)


@cache
def _higher(ranking: ShapeRanking) -> Array:
    """Which counted plays beat each: those of its kind, and for the pass's column, bombs."""
    in_kind = ranking.beats[np.ix_(_COUNTED, _COUNTED)] & np.equal.outer(*[KIND[_COUNTED]] * 2)
    return np.vstack([in_kind, np.isin(_COUNTED, of_kinds(PlayKind.BOMB))]).T.astype(np.float32)


def chances_beaten(
    ranking: ShapeRanking, unseen: Array, left: Array, shown: Array, may_hold: Array
) -> Array:
    """By deal, other seat and `COLUMN`: that it can beat the play in kind, wildcards aside.

    The pass's column holds the chance that the seat has a bomb.
    """
    # A misread card can leave a shown card with no copy to stand for it.
    shown = np.minimum(shown, unseen[:, None])
    hidden = np.maximum(unseen - shown.sum(axis=1), 0)
    room = np.maximum(left - shown.sum(axis=2), 0)[:, :, None] * may_hold
    share = np.rint(_SHARES * room / np.maximum(room.sum(axis=1, keepdims=True), 1)).astype(int)
    rows = (2 * (share * (_MOST_COPIES + 1) + hidden[:, None]) + shown)[:, :, :WILD]
    holds = np.exp(
        np.maximum(_LOG_CHANCES.take(rows, axis=0).reshape(left.size, -1) @ _WANTED, -14)
    )
    holds *= left.reshape(-1, 1) >= SIZE[_COUNTED]
    return np.asarray(1 - np.exp(np.log(1 - holds) @ _higher(ranking))).reshape(*left.shape, -1)
