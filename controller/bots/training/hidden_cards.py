"""Moments of self-play, with the cards that the seat on turn could not see. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from controller.bots.beliefs import BeliefInput
from controller.bots.guandan import belief_features as guandan
from controller.bots.guandan.features import options_at, preferences
from controller.bots.guandan.playout import play_forced
from controller.bots.guandan.shapes import SLOTS
from controller.bots.network import Array, Choices, Network, trained
from controller.bots.shengji import belief_features as shengji
from controller.bots.shengji.features import Decisions, rows_of
from controller.bots.shengji.layout import SUITS
from controller.bots.shengji.playout import next_choices
from controller.bots.shengji.position import NO_PAIRS, VOID
from controller.bots.training.guandan import GuandanSelfPlay
from controller.bots.training.shengji import ShengjiSelfPlay, self_play_parts
from controller.rules.cards import COPIES, LEVELS

# The most weight that a player gives to the network's scores. A quarter give less than 0.1.
_MOST_SKILL = 1.6
# The spread of the weight that a player gives to each feature of an option, out of habit.
_HABITS = 0.35
# The moments of one deal are much alike, so only this share of them is kept.
_KEPT_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class HiddenCards:
    """Moments of deals, with the places and groups of `BeliefInput`."""

    seen: BeliefInput
    # By moment, place and group: the cards that it really holds.
    held: Array
    # The same, and by number of cards: whether the rules allow that many.
    allowed: Array

    def picked(self, rows: Array) -> "HiddenCards":
        seen = BeliefInput(self.seen.context[rows], self.seen.groups[rows])
        return HiddenCards(seen, self.held[rows], self.allowed[rows])


class VariedPlayers:
    """Four players for each deal, from aimless to expert, each with random habits.

    Beliefs that were learned from experts alone would be worse than none at a table of beginners.
    """

    def __init__(self, deals: int, network: Network, rng: Generator) -> None:
        self._rng, self._skills = rng, _MOST_SKILL * rng.random((deals, 4)) ** 2
        self._habits = rng.normal(0, _HABITS, (deals, 4, len(network.weights["options"])))

    def choose(self, deals: Array, seats: Array, choices: Choices, scores: Array) -> Array:
        """Return the row of the option that each seat takes."""
        at = choices.spread(deals), choices.spread(seats)
        liking = self._skills[at] * scores + (self._habits[at] * choices.options).sum(axis=1)
        return choices.best(liking + self._rng.gumbel(size=len(scores)))


class GuandanWithSignals(GuandanSelfPlay):
    def note(self, deals: Array, shapes: Array) -> None:
        self.count_signals(deals, shapes)
        super().note(deals, shapes)


def guandan_moments(count: int, rng: Generator) -> HiddenCards:
    """Play `count` deals at one random level, and return some of their moments."""
    batch = GuandanWithSignals(LEVELS[rng.integers(len(LEVELS))], count, rng)
    network, moments = trained("guandan"), []
    players = VariedPlayers(count, network, rng)
    deals, legal = play_forced(batch)
    while len(deals):
        if len(kept := deals[rng.random(len(deals)) < _KEPT_SHARE]):
            held = batch.hands[batch.round_from_turn(kept)][:, 1:].sum(axis=2)
            allowed = np.ones((len(kept), 3, SLOTS, guandan.MOST_ALIKE + 1), np.bool_)
            moments.append(HiddenCards(guandan.belief_input(batch, kept), held, allowed))
        options = options_at(batch, deals, legal)
        scores = preferences(batch, deals, options, network)
        chosen = players.choose(deals, batch.turn[deals], options.choices, scores)
        batch.play(deals, options.shapes[chosen], options.taken[chosen])
        deals, legal = play_forced(batch)
    return _joined(moments)


def shengji_moments(count: int, rng: Generator) -> HiddenCards:
    """Play about `count` deals, and return some of their moments."""
    network, moments = trained("shengji"), list[HiddenCards]()
    for positions in self_play_parts(count, rng):
        players = VariedPlayers(len(positions), network, rng)
        while asked := next_choices(positions, range(len(positions))):
            deciding = [positions[number] for number in asked]
            kept = (each for each in deciding if not each.to_bury and rng.random() < _KEPT_SHARE)
            moments += map(_shengji_moment, kept)
            decisions = Decisions(deciding)
            choices = decisions.choices(list(asked.values()))
            deals, scores = np.array(list(asked)), network.scores(choices)
            chosen = players.choose(deals, decisions.turn, choices, scores) - choices.starts
            for position, found, index in zip(deciding, asked.values(), chosen, strict=True):
                position.make(found[index])
    return _joined(moments)


def _shengji_moment(position: ShengjiSelfPlay) -> HiddenCards:
    others = (position.turn + np.arange(1, 4)) % 4
    held = rows_of([*(position.hands[seat] for seat in others), position.buried]).astype(np.int64)
    held[-1] *= position.turn != position.banker
    lacks = np.zeros_like(held)
    lacks[:-1] = np.reshape(position.lacks, (4, len(SUITS)))[others][:, position.layout.suits]
    most = np.select([lacks == VOID, lacks == NO_PAIRS], [0, 1], COPIES)
    allowed = np.arange(COPIES + 1) <= most[:, :, None]
    return HiddenCards(shengji.belief_input(position, position.bidder), held[None], allowed[None])


def _joined(moments: Sequence[HiddenCards]) -> HiddenCards:
    parts = [(m.seen.context, m.seen.groups, m.held, m.allowed) for m in moments]
    context, groups, held, allowed = map(np.concatenate, zip(*parts, strict=True))
    return HiddenCards(BeliefInput(context, groups), held, allowed)
