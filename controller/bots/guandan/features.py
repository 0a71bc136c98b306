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
# The shapes that a plan is made of, bombs aside.
PLANNED_SHAPES = np.concatenate([of_kinds(*SETS), PLAIN_RUNS])
_PLANNED_KINDS = np.repeat(
    np.eye(4, dtype=np.float32), [WILD, WILD, FACE_SLOTS, len(PLAIN_RUNS)], 0
)
# By shape and planned shape: whether they are of a kind. A full house is planned as its triple.
_ALIKE = np.equal.outer(KIND, KIND[PLANNED_SHAPES]).astype(np.float32)
_ALIKE[_FULL_HOUSES] = _ALIKE[of_kinds(PlayKind.TRIPLE)[0]]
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
    unbeaten = (1 - beaten[:, 0]) * (1 - beaten[:, 2])
    risks = 1 - unbeaten[:, COLUMN[PLANNED_SHAPES]]
    stands = unbeaten[owner, COLUMN[shapes]] * (shapes != PASS)
    now, after = planner.plan(hands), planner.plan(hands[owner] - taken)
    planned, risks_after = planned_plays(after), risks[owner]
    hand_now = columns(hand_features(ranking, now), risk_features(planned_plays(now), risks))
    hand_after = columns(hand_features(ranking, after), risk_features(planned, risks_after))
    context = columns(
        hand_now,
        _table(batch, deals),
        unseen[:, np.argsort(ranking.power)[-6:]] / 4,
        unseen[:, WILD] / 2,
        (unseen >= 4).sum(axis=1) / 8,
        beaten[:, :, COLUMN[PASS]],
        beaten[np.arange(len(deals)), :, COLUMN[batch.top[deals]]],
        np.minimum(batch.passes_running[seats][:, 1:], 6) / 3,
        batch.overshot[seats][:, 1:, :2],
        batch.led[seats][:, 1:, :2],
        unseen[:, np.argsort(ranking.power)[:-6]] @ _BANDS[:-6, :2] / 16,
        unseen.sum(axis=1) / 40,
    )
    kind = np.minimum(KIND[shapes], ORDINARY_KINDS - 1)
    ordinary = (KIND[shapes] < ORDINARY_KINDS)[:, None]
    options = columns(
        hand_after - hand_now[owner],
        shape_features(ranking, shapes),
        taken[:, 0, WILD],
        beaten[owner, :, COLUMN[shapes]] * (shapes != PASS)[:, None],
        batch.left[seats][owner] == SIZE[shapes, None],
        batch.declined[seats][owner, 1:, kind] * ordinary,
        batch.led[seats][owner, :, kind] * ordinary,
        batch.overshot[seats][owner, 1:, kind] * ordinary,
        _same_kind(ranking, shapes, planned, risks_after),
        _going_out(after, planned, risks_after, stands, unbeaten[owner, COLUMN[PASS]]),
    )
    return Options(Choices(context, options, legal.sum(axis=1)), shapes, taken)


def preferences(batch: DealBatch, deals: Array, options: Options, network: Network) -> Array:
    """Return a score for each option. The higher is the better."""
    ranking, shapes = batch.ranking, options.shapes
    goes_out = SIZE[shapes] == options.choices.spread(batch.left[deals, batch.turn[deals]])
    # Going out beats all else, and as high as can be, so that the partner may get the lead.
    height = (1 + 10 * ranking.tier + ranking.height)[shapes].astype(np.float64)
    return np.asarray(network.scores(options.choices) + 1e6 * goes_out * height)


def shape_features(ranking: ShapeRanking, shapes: Array) -> Array:
    """Describe each shape by its kind and its height."""
    height = ranking.height[shapes]
    return columns(_ONE_KIND[shapes], height, height**4, 2 * ranking.tier[shapes], IS_BOMB[shapes])


def _same_kind(ranking: ShapeRanking, shapes: Array, planned: Array, risks: Array) -> Array:
    """Describe the plays of each option's kind that stay in the hand, which may follow it up."""
    alike = planned * _ALIKE[shapes]
    higher = alike * (ranking.height[PLANNED_SHAPES] > ranking.height[shapes, None])
    count, count_higher = alike.sum(axis=1), higher.sum(axis=1)
    return columns(
        np.minimum(count_higher, 4) / 2,
        np.minimum(count - count_higher, 4) / 2,
        (higher * (1 - risks)).max(axis=1),
        (alike * risks).sum(axis=1) / 2,
    )


def _going_out(after: Plans, planned: Array, risks: Array, stands: Array, unbombed: Array) -> Array:
    """Describe the chance to go out in one run: the option stands, and so do the plays after it."""
    count, own_bombs, at_risk = planned.sum(axis=1), after.bombs, planned * risks
    runs_out = np.exp(-2 * np.maximum(at_risk.sum(axis=1) - at_risk.max(axis=1) - own_bombs, 0))
    return columns(
        stands,
        stands * unbombed,
        runs_out,
        stands * runs_out,
        stands * runs_out * unbombed,
        (count + own_bombs)[:, None] <= np.arange(1, 4),
    )


def _table(batch: DealBatch, deals: Array) -> Array:
    seats, top = batch.round_from_turn(deals), batch.top[deals]
    left = batch.left[seats]
    holder = (seats[1] == batch.top_seat[deals, None]) & (top != PASS)[:, None]
    return columns(
        left / 14,
        left[:, 1:, None] <= _FEW_CARDS,
        holder[:, 1:],
        (holder * left).sum(axis=1)[:, None] <= _FEW_CARDS[::2],
        shape_features(batch.ranking, top),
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
    flushes, runs, bombs = plans.flushes.sum(axis=1), plans.runs.sum(axis=1), plans.bombs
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


def planned_plays(plans: Plans) -> Array:
    """Return how many of each of `PLANNED_SHAPES` each plan has."""
    singles, pairs, triples = _sets_of(plans)
    return columns(singles, pairs, triples[:, :FACE_SLOTS], plans.runs)


def risk_features(planned: Array, risks: Array) -> Array:
    """Describe how the planned plays stand, given the chance that an opponent can beat each."""
    at_risk = planned * risks
    losers = at_risk @ _PLANNED_KINDS
    # The weakest play can be kept for last, when it no longer matters who beats it.
    but_the_last = losers.sum(axis=1) - at_risk.max(axis=1)
    winners = (planned * (risks < _SAFE)) @ _PLANNED_KINDS
    return columns(losers / 2, winners / 2, np.exp(-2 * but_the_last))
