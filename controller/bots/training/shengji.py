"""Shengji self-play from the burying on, many deals in step."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from controller.bots.network import Array
from controller.bots.shengji.critic_features import critic_input
from controller.bots.shengji.features import Decisions
from controller.bots.shengji.layout import layout_of
from controller.bots.shengji.playout import bankers_rewards, next_choices
from controller.bots.shengji.position import Position
from controller.rules.cards import LEVELS, PACK, Card, Cards, Rank, Suit
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.order import order_of

if TYPE_CHECKING:
    # Self-play itself needs no torch.
    from controller.bots.training.learner import Learner

# Suits are all alike, so spades stand for any trump suit. Each part of a round has its own level.
_PARTS = ((Suit.SPADES, 0.45), (Suit.SPADES, 0.45), (None, 0.1))
_BANKER_NAMES_TRUMP = 0.6


class ShengjiSelfPlay(Position):
    def __init__(self, level: Rank, trump: Suit | None, rng: Generator) -> None:
        super().__init__(layout_of(order_of(level, trump)), banker=0, throws=True)
        size = ShengjiDeal.hand_size
        pack = tuple(PACK[index] for index in rng.permutation(len(PACK)).tolist())
        self.bidder = 0
        if trump:
            self.bidder = 0 if rng.random() < _BANKER_NAMES_TRUMP else int(rng.integers(4))
            pack = _with_longest_as(trump, pack[self.bidder * size :][:size], pack, level)
        hands = [pack[seat * size :][:size] for seat in range(4)]
        hands[0] += pack[-KITTY_SIZE:]
        self.hands = [self.layout.counts(hand) for hand in hands]
        self.to_bury = KITTY_SIZE


def _with_longest_as(trump: Suit, hand: Cards, pack: Cards, level: Rank) -> Cards:
    """Exchange two suits throughout `pack`, so that the longest of `hand` is trump."""
    suits = [card.suit for card in hand if card.rank is not level]
    longest = max(Suit, key=suits.count)
    swaps = ((trump, longest), (longest, trump))
    other = {Card.of(rank, a): Card.of(rank, b) for a, b in swaps for rank in LEVELS}
    return tuple(other.get(card, card) for card in pack)


def _play_out(learner: "Learner", positions: Sequence[ShengjiSelfPlay], first_number: int) -> None:
    while asked := next_choices(positions, range(len(positions))):
        deciding = [positions[number] for number in asked]
        decisions = Decisions(deciding)
        chosen = learner.choose(
            np.array(list(asked)) + first_number,
            decisions.turn,
            decisions.choices(list(asked.values())),
            critic_input(deciding),
        )
        for position, found, index in zip(deciding, asked.values(), chosen.tolist(), strict=True):
            position.make(found[index])


def self_play_parts(count: int, rng: Generator) -> Iterator[list[ShengjiSelfPlay]]:
    """Yield about `count` new deals, in parts that each have one level and trump."""
    for trump, share in _PARTS:
        level = LEVELS[rng.integers(len(LEVELS))]
        yield [ShengjiSelfPlay(level, trump, rng) for _ in range(round(count * share))]


def play_deals(learner: "Learner", count: int) -> Array:
    """Play about `count` deals, and return the bankers' rewards."""
    points: list[int] = []
    for positions in self_play_parts(count, learner.rng):
        _play_out(learner, positions, len(points))
        points += [position.points for position in positions]
    return bankers_rewards(np.array(points))
