"""`Network` in torch, so that it can be trained. It needs the `train` extra."""

import gc
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from pytorch_optimizer import SOAP
from torch import Tensor, nn
from torch.distributions import Categorical
from torch.nn.functional import relu

from controller.bots.network import Choices, Network

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights"
_HIDDEN_SIZES = (192, 96)
# The score that pads a decision with few options. Its chance is exactly zero.
_NO_OPTION = -1e9


def speed_up_torch() -> None:
    """Set the whole process up for training."""
    # Hopeless options have gradients so small that the processor would slow down on them.
    torch.set_flush_denormal(True)
    # Half-width arithmetic where the processor has it, which doubles the speed of the networks.
    torch.set_float32_matmul_precision("medium")
    # The collector would otherwise go through all of torch's objects many times a round.
    gc.freeze()


class TrainableNetwork(nn.Module):
    """The arithmetic of `Network`, with an optimiser for its weights."""

    def __init__(self, start: Network, progress: dict[str, Any] | None = None) -> None:
        """Begin with a copy of `start`, and with the optimiser's saved `progress` if any."""
        super().__init__()
        self.weights = nn.ParameterDict(
            {name: torch.tensor(each, dtype=torch.float32) for name, each in start.weights.items()}
        )
        # The features are closely related to each other, which slows Adam down and SOAP does not.
        self._optimiser = SOAP(
            self.parameters(), betas=(0.95, 0.99), weight_decay=0.01, precondition_frequency=40
        )
        if progress:
            self._optimiser.load_state_dict(progress)

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled SOAP would lose its settings.
        return TrainableNetwork, (self.exported(), self._optimiser.state_dict())

    def forward(self, choices: Choices) -> Tensor:
        """Return each option's score."""
        weights, owner = self.weights, torch.repeat_interleave(torch.from_numpy(choices.sizes))
        context = torch.from_numpy(choices.context) @ weights["context"] + weights["first_bias"]
        first = torch.from_numpy(choices.options) @ weights["options"]
        first = relu(first.add_(context.index_select(0, owner)), inplace=True)
        second = relu((first @ weights["second"]).add_(weights["second_bias"]), inplace=True)
        scores: Tensor = second @ weights["score"]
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


def random_network(
    example: Choices,
    rng: Generator,
    hidden_sizes: tuple[int, int] = _HIDDEN_SIZES,
    score_shape: tuple[int, ...] = (),
) -> Network:
    """Return an untrained network for features like the example's."""
    first, second = hidden_sizes
    context, options = example.context.shape[1], example.options.shape[1]
    spread = (context + options) ** -0.5
    return Network(
        {
            "context": rng.normal(0, spread, (context, first)),
            "options": rng.normal(0, 2 * spread, (options, first)),
            "first_bias": np.zeros(first),
            "second": rng.normal(0, (2 / first) ** 0.5, (first, second)),
            "second_bias": np.zeros(second),
            "score": rng.normal(0, 0.02, (second, *score_shape)),
        }
    )
