"""Trains a `Network` by proximal policy optimisation (PPO). It needs torch, from the `train` extra.

The policy scores each option of a decision, and is the network that ships. A critic, which sees
all four hands, predicts the deal's reward, so that good play can be told from good cards.
The critic is used only in training.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.distributions import Categorical
from torch.nn.functional import mse_loss, relu

from controller.bots.network import Array, Choices, Network

_HIDDEN_SIZES, _BATCH_SIZE = (128, 64), 1024
# PPO's limit on the relative change of an option's chance.
_CLIP = 0.2
# The lambda of generalised advantage estimation.
_LAMBDA = 0.85
# The score that pads a decision with few options. Its chance is exactly zero.
_NO_OPTION = -1e9


@dataclass(frozen=True, slots=True)
class DecisionBatch:
    """Decisions that were made in self-play, with one row of each array for each decision."""

    deals: Array
    # 1 where team 0 decided, and -1 where team 1 did.
    side: Array
    choices: Choices
    # The features of the hidden cards, which only the critic sees.
    all_hands: Array
    # The place of the option that was drawn, and the logarithm of its chance at the time.
    chosen: Array
    log_chance: Array

    @property
    def for_critic(self) -> Choices:
        """The critic's input: the same context, with the hidden cards as the only option."""
        return Choices(self.choices.context, self.all_hands, np.ones(len(self.deals), np.int64))


class TrainableNetwork(nn.Module):
    """The arithmetic of `Network` in torch, with an optimiser for its weights."""

    def __init__(self, start: Network) -> None:
        super().__init__()
        self.weights = nn.ParameterDict(
            {name: torch.tensor(each, dtype=torch.float32) for name, each in start.weights.items()}
        )
        self._optimiser = torch.optim.Adam(self.parameters(), betas=(0.9, 0.99), eps=1e-6)

    def forward(self, choices: Choices) -> Tensor:
        """Return each option's score."""
        weights, owner = self.weights, torch.repeat_interleave(torch.from_numpy(choices.sizes))
        context = torch.from_numpy(choices.context) @ weights["context"] + weights["first_bias"]
        first = torch.from_numpy(choices.options) @ weights["options"]
        first = relu(first + context.index_select(0, owner))
        scores: Tensor = relu(first @ weights["second"] + weights["second_bias"]) @ weights["score"]
        return scores

    def distribution(self, choices: Choices) -> Categorical:
        """Return the chances of each decision's options, as a row padded with zeros."""
        is_option = torch.from_numpy(np.arange(choices.sizes.max()) < choices.sizes[:, None])
        scores = torch.full(is_option.shape, _NO_OPTION).masked_scatter(is_option, self(choices))
        return Categorical(logits=scores, validate_args=False)

    def descend(self, loss: Tensor, rate: float) -> None:
        """Take one step of the optimiser down `loss`."""
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()

    def exported(self) -> Network:
        """Return a copy that runs on NumPy alone."""
        return Network({name: each.detach().numpy().copy() for name, each in self.weights.items()})


def random_network(context: int, options: int, rng: Generator) -> Network:
    """Return an untrained network for this many features of the context and of an option."""
    first, second = _HIDDEN_SIZES
    spread = (context + options) ** -0.5
    return Network(
        {
            "context": rng.normal(0, spread, (context, first)),
            "options": rng.normal(0, 2 * spread, (options, first)),
            "first_bias": np.zeros(first),
            "second": rng.normal(0, (2 / first) ** 0.5, (first, second)),
            "second_bias": np.zeros(second),
            "score": rng.normal(0, 0.02, second),
        }
    )


class Learner:
    """Makes every seat's decisions in self-play, and then learns from how the deals came out."""

    # Both are made at the first decision, which shows how many features there are.
    policy: TrainableNetwork
    critic: TrainableNetwork

    def __init__(self, seed: int, start: Network | None = None) -> None:
        """Begin with a copy of the policy `start`, or else with a random policy."""
        self.rng, self._start = np.random.default_rng(seed), start
        self._decisions: list[DecisionBatch] = []

    def choose(self, deals: Array, seats: Array, choices: Choices, all_hands: Array) -> Array:
        """Draw an option for one decision in each of `deals`, and return the options' places."""
        if not hasattr(self, "policy"):
            context, options = choices.context.shape[1], choices.options.shape[1]
            start = self._start or random_network(context, options, self.rng)
            self.policy = TrainableNetwork(start)
            self.critic = TrainableNetwork(random_network(context, all_hands.shape[1], self.rng))
        with torch.no_grad():
            logs = self.policy.distribution(choices).logits.numpy()
        # Drawn with `rng` and not by torch, so that a checkpoint holds all the randomness.
        chosen: Array = (logs + self.rng.gumbel(size=logs.shape)).argmax(axis=1)
        side, log_chance = 1 - 2 * (seats % 2), logs[np.arange(len(chosen)), chosen]
        self._decisions.append(DecisionBatch(deals, side, choices, all_hands, chosen, log_chance))
        return chosen

    def learn(self, rewards: Array, rate: float, entropy_bonus: float, epochs: int) -> float:
        """Learn from the finished deals, given team 0's rewards. Return the critic's error."""
        advantages, targets = self._advantages(rewards)
        decisions, self._decisions = _joined(self._decisions), []
        error = advantages.std(correction=0)
        advantages = advantages / (error + 1e-12)
        for _ in range(epochs):
            order = self.rng.permutation(len(targets))
            for rows in np.array_split(order, max(len(order) // _BATCH_SIZE, 1)):
                batch = _picked(decisions, rows)
                self.policy.descend(self._policy_loss(batch, advantages[rows], entropy_bonus), rate)
                expected = self.critic(batch.for_critic)
                self.critic.descend(mse_loss(expected, targets[rows]) / 2, rate)
        return float(error)

    def _advantages(self, rewards: Array) -> tuple[Tensor, Tensor]:
        """Return how much better than expected each decision went, and the critic's targets."""
        critic, ahead = self.critic.exported(), rewards.astype(np.float32)
        advantages, targets = [], []
        for step in reversed(self._decisions):
            expected, outcome = critic.scores(step.for_critic), ahead[step.deals] * step.side
            advantages.append(outcome - expected)
            targets.append(outcome)
            ahead[step.deals] = (expected + _LAMBDA * (outcome - expected)) * step.side
        return (
            torch.from_numpy(np.concatenate(advantages[::-1])).float(),
            torch.from_numpy(np.concatenate(targets[::-1])).float(),
        )

    def _policy_loss(self, batch: DecisionBatch, advantage: Tensor, entropy_bonus: float) -> Tensor:
        """Return PPO's clipped loss, less a bonus for keeping the chances spread out."""
        chances = self.policy.distribution(batch.choices)
        logs = chances.log_prob(torch.from_numpy(batch.chosen))  # type: ignore[no-untyped-call]
        entropy: Tensor = chances.entropy()  # type: ignore[no-untyped-call]
        ratio = torch.exp(logs - torch.from_numpy(batch.log_chance))
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage)
        return -(gain + entropy_bonus * entropy).mean()


def _joined(batches: Sequence[DecisionBatch]) -> DecisionBatch:
    def join(rows: Sequence[object], *names: str) -> list[Array]:
        return [np.concatenate([getattr(row, name) for row in rows]) for name in names]

    choices = Choices(*join([each.choices for each in batches], "context", "options", "sizes"))
    deals, side, *rest = join(batches, "deals", "side", "all_hands", "chosen", "log_chance")
    return DecisionBatch(deals, side, choices, *rest)


def _picked(batch: DecisionBatch, at: Array) -> DecisionBatch:
    """Return the decisions at these indices, each with all its options."""
    whole, sizes = batch.choices, batch.choices.sizes[at]
    rows = np.repeat(whole.starts[at] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    choices = Choices(whole.context[at], whole.options[rows], sizes)
    rest = batch.all_hands[at], batch.chosen[at], batch.log_chance[at]
    return DecisionBatch(batch.deals[at], batch.side[at], choices, *rest)
