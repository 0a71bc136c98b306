"""Proximal policy optimisation, with a critic that sees all four hands.

The critic only tells good play from good cards during training, and is not shipped.
"""

from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from controller.bots.network import Array, Choices, Network

_CLIP, _TRACE, _BATCH = 0.2, 0.85, 1024


@dataclass(frozen=True, slots=True)
class DecisionBatch:
    """One decision in each of several deals. `side` is 1 where team 0 decides, else -1."""

    deals: Array
    side: Array
    choices: Choices
    all_hands: Array
    chosen: Array
    chance: Array


def new_network(context: int, options: int, hidden: tuple[int, int], chance: Generator) -> Network:
    first, second = hidden
    weights = {
        "context": chance.normal(0, (context + options) ** -0.5, (context, first)),
        "options": chance.normal(0, (context + options) ** -0.5 * 2, (options, first)),
        "first_bias": np.zeros(first),
        "second": chance.normal(0, (2 / first) ** 0.5, (first, second)),
        "second_bias": np.zeros(second),
        "score": chance.normal(0, 0.02, second),
    }
    return Network({name: values.astype(np.float32) for name, values in weights.items()})


def gradients(
    network: Network, choices: Choices, first: Array, second: Array, slope: Array
) -> dict[str, Array]:
    """Carry the slope of an objective by each score back to the weights."""
    by_second = np.outer(slope, network.weights["score"])
    by_second *= second > 0
    by_first = by_second @ network.weights["second"].T
    by_first *= first > 0
    shared = _sum_by_decision(by_first, choices)
    return {
        "context": choices.context.T @ shared,
        "options": choices.options.T @ by_first,
        "first_bias": shared.sum(axis=0),
        "second": first.T @ by_second,
        "second_bias": np.ones_like(slope) @ by_second,
        "score": slope @ second,
    }


def _sum_by_decision(rows: Array, choices: Choices) -> Array:
    """As `np.add.reduceat`, which is several times slower on wide rows."""
    starts = choices.starts
    sums = rows[starts]
    for size in np.unique(choices.sizes[choices.sizes > 1]):
        alike = np.flatnonzero(choices.sizes == size)
        sums[alike] = rows[starts[alike, None] + np.arange(size)].sum(axis=1)
    return np.asarray(sums)


def log_chances(scores: Array, choices: Choices) -> Array:
    starts = choices.starts
    shifted = scores - choices.spread(np.maximum.reduceat(scores, starts))
    return np.asarray(shifted - choices.spread(np.log(np.add.reduceat(np.exp(shifted), starts))))


@dataclass(slots=True)
class Adam:
    network: Network
    steps: int = 0
    moments: dict[str, tuple[Array, Array]] = field(default_factory=dict)

    def climb(self, slopes: dict[str, Array], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, slope in slopes.items():
            mean, square = self.moments.get(name, (0 * slope, 0 * slope))
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2 + 1e-20
            self.moments[name] = mean, square
            self.network.weights[name] += rate * mean / (np.sqrt(square) + 1e-6)


class Learner:
    def __init__(self, seed: int, start: Network | None = None) -> None:
        """The policy begins as a copy of `start`, or else at random."""
        self.rng, self._start = np.random.default_rng(seed), start
        self.steps: list[DecisionBatch] = []
        self._optimisers: tuple[Adam, ...] = ()

    @property
    def policy(self) -> Network:
        return self._optimisers[0].network

    @property
    def critic(self) -> Network:
        return self._optimisers[1].network

    def choose(self, deals: Array, seats: Array, choices: Choices, all_hands: Array) -> Array:
        """Draw an option for each decision, by its place among that decision's options."""
        if not self._optimisers:
            context = choices.context.shape[1]
            self._optimisers = tuple(
                Adam(new_network(context, rows.shape[1], (128, 64), self.rng))
                for rows in (choices.options, all_hands)
            )
            self.policy.weights.update(deepcopy(self._start.weights) if self._start else {})
        logs, starts = log_chances(self.policy.scores(choices), choices), choices.starts
        noisy = logs + self.rng.gumbel(size=len(logs))
        rows = np.flatnonzero(noisy == choices.spread(np.maximum.reduceat(noisy, starts)))
        side = 1 - 2 * (seats % 2)
        self.steps.append(DecisionBatch(deals, side, choices, all_hands, rows - starts, logs[rows]))
        return np.asarray(rows - starts)

    def learn(self, rewards: Array, rate: float, curiosity: float, epochs: int) -> float:
        """Learn from the finished deals, given team 0's rewards. Returns the critic's error."""
        advantage, target = self._advantages(rewards)
        steps, self.steps = _joined(self.steps), []
        scaled = (advantage / (advantage.std() + 1e-12)).astype(np.float32)
        for _ in range(epochs):
            order = self.rng.permutation(len(scaled))
            for batch in np.array_split(order, max(len(order) // _BATCH, 1)):
                part = _picked(steps, batch)
                self._improve_policy(part, scaled[batch], rate, curiosity)
                self._improve_critic(part, target[batch], rate)
        return float(advantage.std())

    def _advantages(self, rewards: Array) -> tuple[Array, Array]:
        """How much better than expected each decision turned out, and what to expect next time."""
        ahead = rewards.astype(np.float32)
        advantages, targets = [], []
        for step in reversed(self.steps):
            expected, outcome = self.critic.scores(_for_critic(step)), ahead[step.deals] * step.side
            advantages.append(outcome - expected)
            targets.append(outcome)
            ahead[step.deals] = (expected + _TRACE * (outcome - expected)) * step.side
        return np.concatenate(advantages[::-1]), np.concatenate(targets[::-1]).astype(np.float32)

    def _improve_policy(
        self, step: DecisionBatch, advantage: Array, rate: float, curiosity: float
    ) -> None:
        choices = step.choices
        first, second, scores = self.policy.layers(choices)
        logs, rows = log_chances(scores, choices), choices.starts + step.chosen
        chances, ratio = np.exp(logs), np.exp(logs[rows] - step.chance)
        push = advantage * ratio * (np.sign(advantage) * (ratio - 1) < _CLIP)
        entropy = -np.add.reduceat(chances * logs, choices.starts)
        slope = -chances * (choices.spread(push + curiosity * entropy) + curiosity * logs)
        slope[rows] += push
        # Hopeless options have slopes so small that the processor would slow down on them.
        slope[np.abs(slope) < 1e-9] = 0
        slopes = gradients(self.policy, choices, first, second, slope / len(rows))
        self._optimisers[0].climb(slopes, rate)

    def _improve_critic(self, step: DecisionBatch, target: Array, rate: float) -> None:
        choices = _for_critic(step)
        first, second, expected = self.critic.layers(choices)
        slopes = gradients(self.critic, choices, first, second, (target - expected) / len(target))
        self._optimisers[1].climb(slopes, rate)


def _for_critic(step: DecisionBatch) -> Choices:
    return Choices(step.choices.context, step.all_hands, np.ones(len(step.deals), np.int64))


def _joined(steps: list[DecisionBatch]) -> DecisionBatch:
    def join(rows: list[object], *names: str) -> list[Array]:
        return [np.concatenate([getattr(row, name) for row in rows]) for name in names]

    choices = Choices(*join([step.choices for step in steps], "context", "options", "sizes"))
    deals, side, *rest = join([*steps], "deals", "side", "all_hands", "chosen", "chance")
    return DecisionBatch(deals, side, choices, *rest)


def _picked(step: DecisionBatch, at: Array) -> DecisionBatch:
    whole, sizes = step.choices, step.choices.sizes[at]
    rows = np.repeat(whole.starts[at] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    choices = Choices(whole.context[at], whole.options[rows], sizes)
    rest = step.all_hands[at], step.chosen[at], step.chance[at]
    return DecisionBatch(step.deals[at], step.side[at], choices, *rest)
