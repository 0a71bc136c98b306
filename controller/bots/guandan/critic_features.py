"""What the Guandan critic sees: each seat's hand in full, beside the other three in brief."""

from functools import cache

import numpy as np

from controller.bots.critic import CriticInput
from controller.bots.guandan.features import (
    PLANNED_SHAPES,
    hand_features,
    planned_plays,
    risk_features,
    shape_features,
)
from controller.bots.guandan.open_deals import OpenDeals
from controller.bots.guandan.plans import planner_for
from controller.bots.guandan.shapes import IS_BOMB, PASS, SIZE, ShapeRanking
from controller.bots.network import Array, columns

_SEATS = np.arange(4)
_IS_PLAIN = ~IS_BOMB & (SIZE > 0)


@cache
def _plain_answers(ranking: ShapeRanking) -> Array:
    """Return by shape and planned shape whether the one beats the other, bombs aside."""
    return np.asarray((ranking.beats[PLANNED_SHAPES] & _IS_PLAIN).T, np.float32)


class CriticFeatures:
    """Describes a batch's deals as they go on. A hand is planned again only once it has changed."""

    def __init__(self, batch: OpenDeals) -> None:
        self._batch, self._left = batch, np.full_like(batch.left, -1)
        self._by_hand: list[Array] = []

    def of(self, deals: Array) -> CriticInput:
        """Describe these deals, with team 0's seats counting for it and the others against."""
        batch, hands = self._batch, 4 * len(deals)
        summaries, planned, can_beat = self._hands(deals)
        risks = can_beat[:, (_SEATS + 1) % 4] | can_beat[:, (_SEATS + 3) % 4]
        safety = risk_features(planned.reshape(hands, -1), risks.reshape(hands, -1))
        summaries = summaries.reshape(hands, -1)
        brief = self._in_brief(deals, summaries, safety).reshape(len(deals), 4, -1)
        round_the_table = brief[:, (_SEATS[:, None] + _SEATS) % 4].reshape(hands, -1)
        return CriticInput(
            shape_features(batch.ranking, batch.top[deals]),
            columns(summaries, safety, round_the_table).reshape(len(deals), 4, -1),
            np.tile(np.array([1, -1], np.float32), (len(deals), 2)),
        )

    def _hands(self, deals: Array) -> list[Array]:
        """Return by deal and seat its features, its planned plays, and which of those it beats."""
        batch, ranking = self._batch, self._batch.ranking
        rows, seats = np.nonzero(batch.left[deals] != self._left[deals])
        if len(rows):
            at = deals[rows], seats
            plans = planner_for(ranking).plan(batch.hands[at])
            can_beat = batch.holds[at] @ _plain_answers(ranking) > 0
            fresh = hand_features(ranking, plans), planned_plays(plans), can_beat
            self._by_hand = self._by_hand or [
                np.zeros((*self._left.shape, each.shape[1]), each.dtype) for each in fresh
            ]
            for kept, each in zip(self._by_hand, fresh, strict=True):
                kept[at] = each
            self._left[at] = batch.left[at]
        return [each[deals] for each in self._by_hand]

    def _in_brief(self, deals: Array, summaries: Array, safety: Array) -> Array:
        """Return a row for each seat: how near it is to going out, and its part in the trick."""
        batch = self._batch
        top, left, holds = batch.top[deals], batch.left[deals].ravel(), batch.holds[deals]
        is_led = (top != PASS)[:, None]
        answers = holds & (batch.ranking.beats[top] & is_led)[:, None]
        return columns(
            summaries[:, :2],
            (holds & IS_BOMB).any(axis=2).ravel(),
            safety[:, :4].sum(axis=1),
            safety[:, -1],
            left / 14,
            left[:, None] <= np.arange(3),
            (batch.place[deals] == 0).ravel(),
            (batch.turn[deals, None] == _SEATS).ravel(),
            ((batch.top_seat[deals, None] == _SEATS) & is_led).ravel(),
            (answers & _IS_PLAIN).any(axis=2).ravel(),
            (answers & IS_BOMB).any(axis=2).ravel(),
        )
