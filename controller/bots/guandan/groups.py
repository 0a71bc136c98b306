"""理牌: a hand's plan, as cards."""

from collections.abc import Iterator

import numpy as np

from controller.bots.guandan.plans import PLAIN_RUNS, planner_for
from controller.bots.guandan.shapes import (
    FLUSHES,
    RANKS,
    cards_in,
    cards_taken,
    grid_of,
    ranking_at,
)
from controller.rules.cards import JOKERS, Cards, Rank, minus
from controller.rules.guandan.readings import as_laid, height, is_wild, power, readings


def grouped(hand: Cards, level: Rank) -> tuple[Cards, ...]:
    """The plays that `hand` is best split into, weak to strong."""

    def strength(cards: Cards) -> tuple[int, ...]:
        return *height(readings(cards, level)[0], level), len(cards)

    plays = sorted(plan_parts(hand, level), key=strength)
    triples = [cards for cards in plays if len(cards) == 3]
    # A pair of aces or better is worth more as a play of its own.
    lowest_kept = power(Rank.ACE, level)
    pairs = [cards for cards in plays if len(cards) == 2 and strength(cards)[1] < lowest_kept]
    for triple, pair in zip(triples, pairs, strict=False):
        plays[plays.index(triple)] = triple + pair
        plays.remove(pair)
    # A hand that was entered wrongly can give a group that is no play.
    return tuple(as_laid(c, next(iter(readings(c, level)), None), level) for c in plays)


def plan_parts(hand: Cards, level: Rank) -> Iterator[Cards]:
    """The plan's runs and sets, before triples are given their pairs."""
    if len(jokers := tuple(card for card in hand if card.rank in JOKERS)) == 4:
        yield jokers
        hand = minus(hand, jokers)
    grid = grid_of(hand, level)[None]
    plans = planner_for(ranking_at(level)).plan(grid)
    for shape in (*FLUSHES.repeat(plans.flushes[0]), *PLAIN_RUNS.repeat(plans.runs[0])):
        taken = cards_taken(grid, np.array([0]), np.array([shape]))
        grid = grid - taken
        yield cards_in(taken[0], level)
    rest = cards_in(grid[0], level)
    wilds = tuple(card for card in rest if is_wild(card, level))
    natural = minus(rest, wilds)
    for rank, size in zip(RANKS, plans.sets[0].tolist(), strict=False):
        if cards := tuple(card for card in natural if card.rank is rank):
            gaps = size - len(cards)
            yield cards + wilds[:gaps]
            wilds = wilds[gaps:]
    if wilds:
        yield wilds
