"""Guandan self-play, many deals in step."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from controller.bots.guandan.features import candidate_shapes, hand_features, options_at
from controller.bots.guandan.plans import planner_for
from controller.bots.guandan.playout import REWARDS, OpenDeals
from controller.bots.guandan.shapes import PASS, grid_of
from controller.bots.network import Array, columns
from controller.rules.cards import LEVELS, PACK, Rank

if TYPE_CHECKING:
    # Self-play itself needs no torch.
    from controller.bots.training.learner import Learner


class GuandanSelfPlay(OpenDeals):
    def __init__(self, level: Rank, deals: int, rng: Generator) -> None:
        super().__init__(level, deals)
        pack = np.array([grid_of((card,), level) for card in PACK])
        shuffled = rng.permuted(np.tile(np.arange(len(PACK)), (deals, 1)), axis=1)
        hands = pack[shuffled.reshape(4 * deals, -1)].sum(axis=1, dtype=np.int8)
        self.give(*np.divmod(np.arange(4 * deals), 4), hands)
        self.place = np.full((deals, 4), 3)
        self.hand_summaries = self._hand_features(hands).reshape(deals, 4, -1)

    def all_hands(self, deals: Array) -> Array:
        seats = self.round_from_turn(deals)
        answers = self.holds[seats][:, 1:] & self.ranking.beats[self.top[deals], None]
        can_answer = answers[:, :, :PASS].any(axis=2)
        return columns(self.hand_summaries[seats][:, 1:], can_answer, self.place[seats] == 0)

    def _hand_features(self, hands: Array) -> Array:
        return hand_features(self.ranking, planner_for(self.ranking).plan(hands))

    def _spend(self, deals: Array, taken: Array) -> None:
        super()._spend(deals, taken)
        at = deals, self.turn[deals]
        self.hand_summaries[at] = self._hand_features(self.hands[at])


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
