"""Trains a `Network` by proximal policy optimisation (PPO). It needs the `train` extra.

The policy scores each option of a decision. A critic, which sees all four hands, predicts the
deal's reward, so that good play can be told from good cards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from controller.bots.critic import CriticInput
from controller.bots.network import Array, Choices, trained
from controller.bots.training.torch_network import TrainableNetwork, random_network

_BATCH_SIZE = 2048
# The critic learns more gently than the policy, since its noise would pass for luck.
_CRITIC_RATE_SHARE = 0.5
# PPO's limit on the relative change of an option's chance.
_CLIP = 0.2
# The lambda of generalised advantage estimation.
_LAMBDA = 0.85
# Options with a lower chance than this add next to nothing to the gradient, and are left out.
_LEAST_CHANCE = 1e-3


@dataclass(frozen=True, slots=True)
class DecisionBatch:
    """Decisions that were made in self-play, with one row of each array for each decision."""

    deals: Array
    # 1 where team 0 decided, and -1 where team 1 did.
    side: Array
    choices: Choices
    critic_input: CriticInput
    # The place of the option that was drawn, and the logarithm of its chance at the time.
    chosen: Array
    log_chance: Array


class Learner:
    """Makes every seat's decisions in self-play, and then learns from how the deals came out."""

    # Both are made at the first decision, which shows how many features there are.
    policy: TrainableNetwork
    critic: TrainableNetwork

    def __init__(self, seed: int, start: str | None = None) -> None:
        """Begin with the shipped policy and critic of this name, or else with random ones."""
        self.rng, self._start = np.random.default_rng(seed), start
        self._decisions: list[DecisionBatch] = []

    def choose(self, deals: Array, seats: Array, choices: Choices, seen: CriticInput) -> Array:
        """Draw an option for one decision in each of `deals`, and return the options' places."""
        if not hasattr(self, "policy"):
            self.policy = self._first_network(choices, "")
            self.critic = self._first_network(seen.as_choices, "-critic")
        with torch.no_grad():
            logs = self.policy.distribution(choices).logits.numpy()
        # Drawn with `rng` and not by torch, so that a checkpoint holds all the randomness.
        chosen: Array = (logs + self.rng.gumbel(size=logs.shape)).argmax(axis=1)
        at, kept = (np.arange(len(chosen)), chosen), logs > np.log(_LEAST_CHANCE)
        kept[at] = True
        owners, places = np.nonzero(kept)
        options = choices.options[choices.starts[owners] + places]
        likely = Choices(choices.context, options, kept.sum(axis=1))
        side, place = 1 - 2 * (seats % 2), kept.cumsum(axis=1)[at] - 1
        log_chance = logs[at] - np.log((np.exp(logs) * kept).sum(axis=1))
        self._decisions.append(DecisionBatch(deals, side, likely, seen, place, log_chance))
        return chosen

    def learn(self, rewards: Array, rate: float, entropy_bonus: float) -> float:
        """Learn from the finished deals, given team 0's rewards. Return the critic's error."""
        surprises, targets = self._surprises(rewards)
        decisions, self._decisions = _joined(self._decisions), []
        error = float(surprises.std())
        advantages = torch.from_numpy(surprises * decisions.side / (error + 1e-12)).float()
        for rows in self._batches(np.flatnonzero(decisions.choices.sizes > 1)):
            loss = self._policy_loss(decisions, rows, advantages[rows], entropy_bonus)
            self.policy.descend(loss, rate)
        seen = decisions.critic_input
        for rows in self._batches(np.arange(len(targets))):
            some = CriticInput(seen.context[rows], seen.parts[rows], seen.signs[rows])
            loss = mse_loss(self._values(some), torch.from_numpy(targets[rows]))
            self.critic.descend(loss, rate * _CRITIC_RATE_SHARE)
        return error

    def _first_network(self, example: Choices, suffix: str) -> TrainableNetwork:
        if self._start:
            return TrainableNetwork(trained(self._start + suffix))
        return TrainableNetwork(random_network(example, self.rng))

    def _batches(self, rows: Array) -> Iterator[Array]:
        if len(rows):
            yield from np.array_split(self.rng.permutation(rows), max(len(rows) // _BATCH_SIZE, 1))

    def _values(self, seen: CriticInput) -> Tensor:
        """Return the reward that the critic expects for team 0 in each deal."""
        scores: Tensor = self.critic(seen.as_choices).reshape(seen.signs.shape)
        return (scores * torch.from_numpy(seen.signs)).sum(dim=1)

    @torch.no_grad()
    def _surprises(self, rewards: Array) -> tuple[Array, Array]:
        """Return how much better than expected team 0 did after each decision, and how well."""
        ahead, surprises, outcomes = rewards.astype(np.float32), [], []
        for step in reversed(self._decisions):
            expected, outcome = self._values(step.critic_input).numpy(), ahead[step.deals]
            surprises.append(outcome - expected)
            outcomes.append(outcome)
            ahead[step.deals] = expected + _LAMBDA * (outcome - expected)
        return np.concatenate(surprises[::-1]), np.concatenate(outcomes[::-1])

    def _policy_loss(
        self, decisions: DecisionBatch, rows: Array, advantage: Tensor, entropy_bonus: float
    ) -> Tensor:
        """Return PPO's clipped loss, less a bonus for keeping the chances spread out."""
        chances = self.policy.distribution(_picked(decisions.choices, rows))
        chosen = torch.from_numpy(decisions.chosen[rows])
        logs = chances.log_prob(chosen)  # type: ignore[no-untyped-call]
        entropy: Tensor = chances.entropy()  # type: ignore[no-untyped-call]
        ratio = torch.exp(logs - torch.from_numpy(decisions.log_chance[rows]))
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage)
        return -(gain + entropy_bonus * entropy).mean()


def _joined(batches: Sequence[DecisionBatch]) -> DecisionBatch:
    def join(rows: Sequence[object], *names: str) -> list[Array]:
        return [np.concatenate([getattr(row, name) for row in rows]) for name in names]

    choices = Choices(*join([each.choices for each in batches], "context", "options", "sizes"))
    seen = CriticInput(*join([each.critic_input for each in batches], "context", "parts", "signs"))
    deals, side, *rest = join(batches, "deals", "side", "chosen", "log_chance")
    return DecisionBatch(deals, side, choices, seen, *rest)


def _picked(whole: Choices, at: Array) -> Choices:
    """Return the decisions at these indices, each with all its options."""
    sizes = whole.sizes[at]
    rows = np.repeat(whole.starts[at] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return Choices(whole.context[at], whole.options[rows], sizes)
