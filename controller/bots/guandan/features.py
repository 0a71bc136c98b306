"""The options of the seats on turn, and the numbers by which the network judges them."""

from dataclasses import dataclass

import numpy as np

from controller.bots.guandan.deal_batch import DealBatch
from controller.bots.guandan.odds import COLUMN, chances_beaten
from controller.bots.guandan.plans import PLAIN_RUNS, Plans, planner_for
from controller.bots.guandan.shapes import (
    FACE_SLOTS,
    IS_BOMB,
    KIND,
    KINDS,
    NEED,
    ORDINARY_KINDS,
    PASS,
    SETS,
    SIZE,
    WILD,
    ShapeRanking,
    by_slot,
    cards_taken,
    of_kinds,
)
from controller.bots.network import Array, Choices, Network, columns
from controller.rules.moves import PlayKind

_FULL_HOUSES = of_kinds(PlayKind.FULL_HOUSE)
_PAIR_SLOT = (NEED == 2).argmax(axis=1)
_ONE_KIND = np.eye(len(KINDS) + 1, dtype=np.float32)[KIND]
# By power: low, middling and court cards, the ace, the level card and each joker.
_BANDS = np.eye(7, dtype=np.float32)[[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6]]
_IS_STRAIGHT = KIND[PLAIN_RUNS] == KINDS.index(PlayKind.STRAIGHT)
_PLANNED = COLUMN[np.concatenate([of_kinds(*SETS), PLAIN_RUNS])]
_PLANNED_KINDS = np.repeat(
    np.eye(4, dtype=np.float32), [WILD, WILD, FACE_SLOTS, len(PLAIN_RUNS)], 0
)
_FEW_CARDS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 15])
_SHORT_HAND, _SAFE = 8, 0.15


@dataclass(frozen=True, slots=True)
class Options:
    """Row for row with `choices.options`: the shape, and the cards that it takes."""

    choices: Choices
    shapes: Array
    taken: Array


def candidate_shapes(batch: DealBatch, deals: Array) -> Array:
    """The legal shapes, less the full houses whose pair wastes a wildcard or a bomb."""
    at = deals, batch.turn[deals]
    legal = batch.holds[at] & batch.ranking.beats[batch.top[deals]]
    pairs = by_slot(batch.hands[at])[:, _PAIR_SLOT[_FULL_HOUSES]]
    short = batch.left[at][:, None] <= _SHORT_HAND
    legal[:, _FULL_HOUSES] &= (pairs < 4) & ((pairs >= 2) | short)
    return np.asarray(legal)


def options_at(batch: DealBatch, deals: Array, legal: Array) -> Options:
    ranking, planner = batch.ranking, planner_for(batch.ranking)
    hands, seats = batch.hands[deals, batch.turn[deals]], batch.round_from_turn(deals)
    owner, shapes = np.nonzero(legal)
    taken = cards_taken(hands, owner, shapes)
    unseen = np.maximum(batch.unplayed[deals] - by_slot(hands), 0)
    others = (each[seats][:, 1:] for each in (batch.left, batch.shown, batch.may_hold))
    beaten = chances_beaten(ranking, unseen, *others)
    risks = (1 - (1 - beaten[:, 0]) * (1 - beaten[:, 2]))[:, _PLANNED]
    now, after = planner.plan(hands), planner.plan(hands[owner] - taken)
    hand_now = columns(hand_features(ranking, now), _risk_features(now, risks))
    hand_after = columns(hand_features(ranking, after), _risk_features(after, risks[owner]))
    context = columns(
        hand_now,
        _table(batch, deals),
        unseen[:, np.argsort(ranking.power)[-6:]] / 4,
        unseen[:, WILD] / 2,
        (unseen >= 4).sum(axis=1) / 8,
        beaten[:, :, COLUMN[PASS]],
        beaten[np.arange(len(deals)), :, COLUMN[batch.top[deals]]],
    )
    kind = np.minimum(KIND[shapes], ORDINARY_KINDS - 1)
    ordinary = (KIND[shapes] < ORDINARY_KINDS)[:, None]
    options = columns(
        hand_after - hand_now[owner],
        _shape(ranking, shapes),
        taken[:, 0, WILD],
        beaten[owner, :, COLUMN[shapes]] * (shapes != PASS)[:, None],
        batch.left[seats][owner] == SIZE[shapes, None],
        batch.declined[seats][owner, 1:, kind] * ordinary,
        batch.led[seats][owner, :, kind] * ordinary,
    )
    return Options(Choices(context, options, legal.sum(axis=1)), shapes, taken)


def preferences(batch: DealBatch, deals: Array, options: Options, network: Network) -> Array:
    """Return a score for each option. The higher is the better."""
    ranking, shapes = batch.ranking, options.shapes
    goes_out = SIZE[shapes] == options.choices.spread(batch.left[deals, batch.turn[deals]])
    # Going out beats all else, and as high as can be, so that the partner may get the lead.
    height = (1 + 10 * ranking.tier + ranking.height)[shapes].astype(np.float64)
    return np.asarray(network.scores(options.choices) + 1e6 * goes_out * height)


def _shape(ranking: ShapeRanking, shapes: Array) -> Array:
    height = ranking.height[shapes]
    return columns(_ONE_KIND[shapes], height, height**4, 2 * ranking.tier[shapes], IS_BOMB[shapes])


def _table(batch: DealBatch, deals: Array) -> Array:
    seats, top = batch.round_from_turn(deals), batch.top[deals]
    left = batch.left[seats]
    holder = (seats[1] == batch.top_seat[deals, None]) & (top != PASS)[:, None]
    return columns(
        left / 14,
        left[:, 1:, None] <= _FEW_CARDS,
        holder[:, 1:],
        (holder * left).sum(axis=1)[:, None] <= _FEW_CARDS[::2],
        _shape(batch.ranking, top),
        batch.bombs_played[seats][:, 1:] / 2,
        batch.declined[seats][:, 1:, :4],
    )


def _sets_of(plans: Plans) -> list[Array]:
    return [(plans.sets[:, :WILD] == size).astype(np.float32) for size in (1, 2, 3)]


def hand_features(ranking: ShapeRanking, plans: Plans) -> Array:
    """What each hand is made of."""
    bands = [sets @ _BANDS[ranking.power] for sets in _sets_of(plans)]
    singles, pairs, triples = (band.sum(axis=1) for band in bands)
    faces, wilds = plans.sets[:, :FACE_SLOTS], plans.sets[:, WILD]
    flushes, runs = plans.flushes.sum(axis=1), plans.runs.sum(axis=1)
    bombs = (faces >= 4).sum(axis=1) + flushes
    plays = singles + np.maximum(pairs, triples) + runs
    sizes = (faces >= 4) * (faces - 3 + ranking.power[:FACE_SLOTS].astype(np.float32) / 15)
    return columns(
        plans.cost / 2,
        plays / 3,
        plays[:, None] <= np.arange(4),
        (plays + bombs + (wilds > 0))[:, None] <= np.arange(3),
        bands[0] / 2,
        bands[1] / 2,
        bands[2][:, :5] / 2,
        np.minimum(pairs, triples) / 2,
        runs / 2,
        plans.runs[:, _IS_STRAIGHT].sum(axis=1) / 2,
        bombs / 2,
        bombs[:, None] > np.arange(2),
        flushes,
        np.maximum(sizes.max(axis=1), 3 * (flushes > 0)) / 3,
        wilds,
    )


def _risk_features(plans: Plans, risks: Array) -> Array:
    """How the planned plays stand against the cards that the opponents may hold."""
    singles, pairs, triples = _sets_of(plans)
    planned = columns(singles, pairs, triples[:, :FACE_SLOTS], plans.runs)
    at_risk = planned * risks
    losers = at_risk @ _PLANNED_KINDS
    # The weakest play can be kept for last, when it no longer matters who beats it.
    but_the_last = losers.sum(axis=1) - at_risk.max(axis=1)
    winners = (planned * (risks < _SAFE)) @ _PLANNED_KINDS
    return columns(losers / 2, winners / 2, np.exp(-2 * but_the_last))
