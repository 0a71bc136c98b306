"""Guandan self-play, many deals in step."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from controller.bots.guandan.deal_batch import DealBatch
from controller.bots.guandan.features import candidate_shapes, hand_features, options_at
from controller.bots.guandan.plans import planner_for
from controller.bots.guandan.shapes import PASS, by_slot, cards_taken, grid_of
from controller.bots.network import Array, columns
from controller.rules.cards import LEVELS, PACK, Rank

if TYPE_CHECKING:
    # Self-play itself needs no torch.
    from controller.bots.training.learner import Learner

# By the place of the first player's partner. Going out first counts for more than its one level,
# since it also brings the tribute and the next deal's level.
REWARDS = np.array([0, 1.0, 0.75, 0.55])
# In an attempt at A the partner's second and third places are alike, and its last is a failure.
REWARDS_AT_ACE = np.array([0, 1.0, 1.0, 0.1])


class GuandanSelfPlay(DealBatch):
    def __init__(self, level: Rank, deals: int, rng: Generator) -> None:
        super().__init__(level, deals)
        pack = np.array([grid_of((card,), level) for card in PACK])
        shuffled = rng.permuted(np.tile(np.arange(len(PACK)), (deals, 1)), axis=1)
        hands = pack[shuffled.reshape(4 * deals, -1)].sum(axis=1, dtype=np.int8)
        self.give(*np.divmod(np.arange(4 * deals), 4), hands)
        self.place = np.full((deals, 4), 3)
        self.hand_summaries = self._hand_features(hands).reshape(deals, 4, -1)

    @property
    def unfinished(self) -> Array:
        return np.flatnonzero((self.left[:, :2] + self.left[:, 2:]).all(axis=1))

    def rewards(self, by_place: Array) -> Array:
        first = self.place.argmin(axis=1)
        partner = self.place[np.arange(len(first)), (first + 2) % 4]
        return np.asarray(by_place[partner] * (1 - 2 * (first % 2)))

    def all_hands(self, deals: Array) -> Array:
        seats = self.round_from_turn(deals)
        answers = self.holds[seats][:, 1:] & self.ranking.beats[self.top[deals], None]
        can_answer = answers[:, :, :PASS].any(axis=2)
        return columns(self.hand_summaries[seats][:, 1:], can_answer, self.place[seats] == 0)

    def play(self, deals: Array, shapes: Array) -> None:
        plays = shapes != PASS
        if plays.any():
            self._spend(deals[plays], shapes[plays])
        self.note(deals, shapes)
        self._move_on(deals)

    def _hand_features(self, hands: Array) -> Array:
        return hand_features(self.ranking, planner_for(self.ranking).plan(hands))

    def _spend(self, deals: Array, shapes: Array) -> None:
        at = deals, self.turn[deals]
        taken = cards_taken(self.hands[at], np.arange(len(deals)), shapes)
        gone_out = (self.left[deals] == 0).sum(axis=1)
        self.give(*at, self.hands[at] - taken)
        self.unplayed[deals] -= by_slot(taken)
        self.place[at] = np.where(self.left[at] == 0, gone_out, 3)
        self.hand_summaries[at] = self._hand_features(self.hands[at])

    def _move_on(self, deals: Array) -> None:
        later = (self.turn[deals, None] + np.arange(1, 5)) % 4
        stops = (self.left[deals[:, None], later] > 0) | (later == self.top_seat[deals, None])
        turn = later[np.arange(len(deals)), stops.argmax(axis=1)]
        self.top[deals[turn == self.top_seat[deals]]] = PASS
        self.turn[deals] = np.where(self.left[deals, turn] > 0, turn, (turn + 2) % 4)


def play_deals(learner: "Learner", count: int, rewards: Array = REWARDS) -> Array:
    """Play `count` deals at one random level, and return team 0's rewards."""
    batch = GuandanSelfPlay(LEVELS[learner.rng.integers(len(LEVELS))], count, learner.rng)
    while len(deals := batch.unfinished):
        legal = candidate_shapes(batch, deals)
        shapes, free = legal.argmax(axis=1), legal.sum(axis=1) > 1
        if len(deciding := deals[free]):
            options = options_at(batch, deciding, legal[free])
            seats, hands = batch.turn[deciding], batch.all_hands(deciding)
            chosen = learner.choose(deciding, seats, options.choices, hands)
            shapes[free] = options.shapes[options.choices.starts + chosen]
        batch.play(deals, shapes)
    return batch.rewards(rewards)
