"""Deals groups of like cards into places of fixed sizes, at given odds.

A *split* says how many of one group's cards go to each place. A deal is one split for each group,
and its chance is the product of their weights. Dynamic programming draws from that exactly.
"""

from functools import cache
from itertools import product
from math import factorial, prod

import numpy as np
from numpy.random import Generator

from controller.bots.network import Array


@cache
def splits_of(cards: int, places: int) -> tuple[Array, Array]:
    """Return every split of so many cards, and the number of ways in which each can be dealt."""
    firsts = (each for each in product(range(cards + 1), repeat=places - 1) if sum(each) <= cards)
    splits = [(*each, cards - sum(each)) for each in firsts]
    ways = [factorial(cards) // prod(map(factorial, each)) for each in splits]
    return np.array(splits), np.array(ways, np.float64)


def dealt(odds: Array, pool: Array, room: Array, count: int, rng: Generator) -> Array | None:
    """Return `count` deals as cards by deal, group and place, or None if there is no such deal.

    `odds` has, by group, place and number of cards, how much likelier that is than in a blind
    shuffle. `pool` has the size of each group, and `room` that of each place.
    """
    # The largest place takes whatever is left, so the tables need no axis for it.
    order = np.argsort(room, kind="stable")
    groups = np.flatnonzero(pool)
    options = [_weighted_splits(odds[group, order], pool[group], room[order]) for group in groups]
    counted = room[order[:-1]]
    *tables, whole = _filling_weights(options, counted)
    if not whole[tuple(counted)]:
        return None
    deals, unfilled = np.zeros((count, *odds.shape[:2]), np.int64), np.tile(counted, (count, 1))
    for group, (splits, weights), table in zip(
        groups[::-1], options[::-1], tables[::-1], strict=True
    ):
        rest = unfilled.T[:, :, None] - splits.T[:-1, None]
        chances = weights * table[tuple(np.maximum(rest, 0))] * (rest >= 0).all(axis=0)
        totals = chances.cumsum(axis=1)
        drawn = splits[(totals > rng.random((count, 1)) * totals[:, -1:]).argmax(axis=1)]
        deals[:, group, order] = drawn
        unfilled -= drawn[:, :-1]
    return deals


def _weighted_splits(odds: Array, cards: int, room: Array) -> tuple[Array, Array]:
    """Return the possible splits of one group, and their weights."""
    splits, ways = splits_of(cards, len(room))
    weights = ways * odds[np.arange(len(room)), splits].prod(axis=1)
    possible = (weights > 0) & (splits <= room).all(axis=1)
    # Scaled, so that the product over all groups does not underflow.
    return splits[possible], weights[possible] / weights[possible].max(initial=0)


def _filling_weights(options: list[tuple[Array, Array]], room: Array) -> list[Array]:
    """Return a table for the first 0, 1, 2... groups: the weight of each way to fill the places.

    A table has an axis for each place, along which runs the number of cards that it has taken.
    """
    tables = [np.zeros(room + 1)]
    tables[0].flat[0] = 1
    for splits, weights in options:
        before, table = tables[-1], np.zeros(room + 1)
        for split, weight in zip(splits[:, :-1].tolist(), weights.tolist(), strict=True):
            after = tuple(slice(cards, None) for cards in split)
            table[after] += weight * before[tuple(slice(-cards or None) for cards in split)]
        tables.append(table)
    return tables
