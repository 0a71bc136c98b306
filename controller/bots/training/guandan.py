"""Guandan self-play, many deals in step."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from controller.bots.guandan.critic_features import CriticFeatures
from controller.bots.guandan.features import options_at
from controller.bots.guandan.open_deals import LAST_PLACE, OpenDeals
from controller.bots.guandan.playout import REWARDS, play_forced
from controller.bots.guandan.shapes import grid_of
from controller.bots.network import Array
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
        self.place = np.full((deals, 4), LAST_PLACE)


def play_deals(learner: "Learner", count: int, rewards: Array = REWARDS) -> Array:
    """Play `count` deals at one random level, and return team 0's rewards."""
    batch = GuandanSelfPlay(LEVELS[learner.rng.integers(len(LEVELS))], count, learner.rng)
    features = CriticFeatures(batch)
    deals, legal = play_forced(batch)
    while len(deals):
        options = options_at(batch, deals, legal)
        places = learner.choose(deals, batch.turn[deals], options.choices, features.of(deals))
        chosen = options.choices.starts + places
        batch.play(deals, options.shapes[chosen], options.taken[chosen])
        deals, legal = play_forced(batch)
    return batch.rewards(rewards)
