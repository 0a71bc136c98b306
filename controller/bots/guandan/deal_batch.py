"""Deals in progress at one level, as arrays with a row for each."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from controller.bots.guandan.shapes import (
    IS_BOMB,
    KIND,
    ORDINARY_KINDS,
    PASS,
    SLOTS,
    SUITS,
    by_slot,
    grid_of,
    ranking_at,
    shape_of,
)
from controller.bots.guandan.signals import SIGNALS, signals_of
from controller.bots.network import Array
from controller.bots.shown import ruled_out, still_held
from controller.rules.cards import PACK, Card, Cards, Rank
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import Seat

# The rows of a batch of one deal.
ONLY = np.array([0])


class DealBatch:
    """All but `hands` and `holds` is public. A decision reads those only for its own seat."""

    def __init__(self, level: Rank, deals: int) -> None:
        self.ranking = ranking_at(level)
        self.hands = np.zeros((deals, 4, len(SUITS), SLOTS), np.int8)
        # The shapes that each hand can make.
        self.holds = np.zeros((deals, 4, PASS + 1), np.bool_)
        self.left = np.zeros((deals, 4), np.int64)
        self.unplayed = np.repeat(by_slot(grid_of(PACK, level)[None]), deals, axis=0)
        self.turn = np.zeros(deals, np.int64)
        self.top = np.full(deals, PASS)
        self.top_seat = np.zeros(deals, np.int64)
        # By seat and kind: how low an opponent's play it let go, and how low it last led.
        self.declined = np.zeros((deals, 4, ORDINARY_KINDS), np.float32)
        self.led = np.zeros((deals, 4, ORDINARY_KINDS), np.float32)
        # By how much it last overshot the play that it beat, having nothing closer to spare.
        self.overshot = np.zeros((deals, 4, ORDINARY_KINDS), np.float32)
        self.bombs_played = np.zeros((deals, 4), np.float32)
        # By seat: how many times running it has let an opponent's play go.
        self.passes_running = np.zeros((deals, 4), np.float32)
        # By seat, signal and slot: what its actions so far suggest about its hand.
        self.signals = np.zeros((deals, 4, SIGNALS, SLOTS), np.float32)
        # By seat and slot: what tribute has shown it to hold, and whether it may have more.
        self.shown = np.zeros((deals, 4, SLOTS), np.int8)
        self.may_hold = np.ones((deals, 4, SLOTS), np.bool_)

    def repeat(self, batches: Sequence["DealBatch"], times: Sequence[int]) -> None:
        """Fill this batch with so many copies of each of these single deals."""
        for name in vars(batches[0]).keys() - {"ranking"}:
            rows = np.concatenate([getattr(batch, name) for batch in batches])
            setattr(self, name, np.repeat(rows, times, axis=0))

    def give(self, deals: Array, seats: Array, hands: Array) -> None:
        self.hands[deals, seats] = hands
        self.holds[deals, seats] = self.ranking.held(hands)
        self.left[deals, seats] = by_slot(hands).sum(axis=1)

    def note(self, deals: Array, shapes: Array) -> None:
        """Remember what the seats on turn played, or that they passed."""
        seats, top = self.turn[deals], self.top[deals]
        lowness = 1.1 - self.ranking.height
        against = (seats - self.top_seat[deals]) % 2 == 1
        declines = (shapes == PASS) & against & (KIND[top] < ORDINARY_KINDS)
        at = deals[declines], seats[declines], KIND[top[declines]]
        self.declined[at] = np.maximum(self.declined[at], lowness[top[declines]])
        leads = (top == PASS) & (KIND[shapes] < ORDINARY_KINDS)
        self.led[deals[leads], seats[leads], KIND[shapes[leads]]] = lowness[shapes[leads]]
        follows = (top != PASS) & (KIND[shapes] < ORDINARY_KINDS)
        at = deals[follows], seats[follows], KIND[shapes[follows]]
        self.overshot[at] = lowness[top[follows]] - lowness[shapes[follows]]
        self.bombs_played[deals, seats] += IS_BOMB[shapes]
        plays = shapes != PASS
        running = self.passes_running[deals, seats]
        self.passes_running[deals, seats] = (running + against) * ~plays
        self.top[deals[plays]], self.top_seat[deals[plays]] = shapes[plays], seats[plays]

    def count_signals(self, deals: Array, shapes: Array) -> None:
        """Add to `signals`, before the actions are noted. Playouts save time by leaving it out."""
        seats, holders, top = self.turn[deals], self.top_seat[deals], self.top[deals]
        against = (seats - holders) % 2 == 1
        fewest_left = np.minimum(self.left[deals, seats], self.left[deals, holders])
        self.signals[deals, seats] += signals_of(self.ranking, top, shapes, against, fewest_left)

    def round_from_turn(self, deals: Array) -> tuple[Array, Array]:
        """An index of the four seats: the one on turn, the next, the partner, the one before."""
        return deals[:, None], (self.turn[deals, None] + np.arange(4)) % 4


@lru_cache(maxsize=8)
def batch_of(deal: GuandanDeal, seat: Seat, hand: Cards) -> DealBatch:
    """Return one deal as a batch, with only this seat's hand in it. It must not be changed."""
    batch = DealBatch(deal.level, 1)
    batch.left[0] = deal.hand_size
    for index, action in enumerate(deal.actions):
        if index in deal.trick_starts:
            batch.top[0] = PASS
        batch.turn[0] = action.seat
        batch.left[0, action.seat] -= action.size if isinstance(action, Play) else 0
        shape = np.array([shape_of(action, deal.level)])
        batch.count_signals(ONLY, shape)
        batch.note(ONLY, shape)
    if deal.top is None:
        batch.top[0] = PASS
    batch.turn[0] = seat
    batch.left[0] = [max(other.count, 0) for other in deal.hands]
    batch.unplayed = by_slot(grid_of(deal.unplayed(PACK), deal.level)[None])
    batch.shown[0] = _slots(still_held(deal), deal.level)
    batch.may_hold[0] = _slots(ruled_out(deal), deal.level) == 0
    batch.give(ONLY, batch.turn, grid_of(hand, deal.level)[None])
    return batch


def _slots(by_seat: Iterable[Iterable[Card]], level: Rank) -> Array:
    return by_slot(np.array([grid_of(tuple(cards), level) for cards in by_seat]))
