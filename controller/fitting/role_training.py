"""Trains the role network. It is the network of `controller.tracker.roles`, written for torch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, relu

from controller.fitting.examples import RoleExamples
from controller.tracker.roles import CardRole, Floats, Role, RoleNetwork

WIDTH, BATCH, PEAK_RATE, DECAY = 96, 512, 0.004, 0.05
# Features are hidden at random, so that the network leans on none that only the simulator has.
DROPOUT = 0.04
# This share of each answer goes to every role, so that the network rules nothing out.
SMOOTHING = 0.0005
# The last share of the examples is kept out of training, to measure by.
KEPT_OUT = 0.04


class _Network(nn.Module):
    def __init__(self, arrival_size: int, card_size: int) -> None:
        super().__init__()
        sizes = {
            "arrival": (arrival_size, 3 * WIDTH // 2),
            "card": (card_size, WIDTH),
            "context": (3 * WIDTH // 2, WIDTH),
            "whole": (7 * WIDTH // 2, WIDTH),
            "roles": (WIDTH, len(Role)),
            "each": (2 * WIDTH, WIDTH // 2),
            "fates": (WIDTH // 2, len(CardRole)),
        }
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})

    def forward(self, arrivals: Tensor, rows: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
        layer, owner = self.layers, torch.repeat_interleave(counts)
        context = relu(layer["arrival"](arrivals))
        cards = relu(layer["card"](rows) + layer["context"](context).index_select(0, owner))
        empty, index = torch.zeros(len(counts), WIDTH), owner[:, None].expand_as(cards)
        mean = empty.index_add(0, owner, cards) / counts[:, None]
        pools = mean, empty.scatter_reduce(0, index, cards, "amax")
        whole = relu(layer["whole"](torch.hstack([context, *pools])))
        each = relu(layer["each"](torch.hstack([cards, whole.index_select(0, owner)])))
        return layer["roles"](whole), layer["fates"](each)


class _Batches:
    """The examples in batches, with each feature scaled to a mean of 0 and a deviation of 1."""

    def __init__(self, parts: Sequence[RoleExamples]) -> None:
        self.all = RoleExamples(*map(np.concatenate, zip(*parts, strict=True)))
        self._starts = np.cumsum(self.all.counts, dtype=int) - self.all.counts
        samples = {"arrival": self.all.arrivals[::10], "card": self.all.cards[::10]}
        self.scales = {name: _scale(rows.astype(np.float32)) for name, rows in samples.items()}

    def loss(self, network: _Network, chosen: NDArray[np.integer]) -> tuple[Tensor, Tensor]:
        counts = self.all.counts[chosen].astype(int)
        rows = np.arange(counts.sum()) + np.repeat(self._starts[chosen] - counts.cumsum(), counts)
        rows += np.repeat(counts, counts)
        inputs = zip(
            (self.all.arrivals[chosen], self.all.cards[rows]), self.scales.values(), strict=True
        )
        scaled = [torch.from_numpy((x.astype(np.float32) - mean) / sd) for x, (mean, sd) in inputs]
        scaled = [dropout(each, DROPOUT, network.training) for each in scaled]
        roles, card_roles = network(*scaled, torch.from_numpy(counts))
        answers = torch.from_numpy(self.all.card_roles[rows]).float()
        each = binary_cross_entropy_with_logits(card_roles, answers, answers.ge(0), reduction="sum")
        logs, allowed = roles.log_softmax(1), torch.from_numpy(self.all.roles[chosen]).bool()
        of_roles = -logs.masked_fill(~allowed, -torch.inf).logsumexp(1).mean()
        return of_roles - SMOOTHING * logs.mean(), each / len(chosen)


def _scale(rows: Floats) -> tuple[Floats, Floats]:
    """Return each feature's mean and deviation. One that never varies is ignored for good."""
    return rows.mean(axis=0), np.where(np.ptp(rows, axis=0), rows.std(axis=0) + 0.05, np.inf)


def train(parts: Sequence[RoleExamples], epochs: int) -> RoleNetwork:
    torch.manual_seed(0)
    batches, rng = _Batches(parts), np.random.default_rng(0)
    network = _Network(batches.all.arrivals.shape[1], batches.all.cards.shape[1])
    count = len(batches.all.roles)
    trained = int(count * (1 - KEPT_OUT))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    steps = epochs * (trained // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, steps + 1, pct_start=0.1)
    for epoch in range(epochs):
        order = rng.permutation(trained)
        for start, end in pairwise(range(0, trained + 1, BATCH)):
            of_roles, of_card_roles = batches.loss(network.train(), order[start:end])
            optimiser.zero_grad()
            (of_roles + of_card_roles / 2).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            of_roles, of_card_roles = batches.loss(network.eval(), np.arange(trained, count))
        print(f"epoch {epoch + 1}: loss {of_roles:.4f} for roles, {of_card_roles:.4f} for cards")
    return _exported(network, batches)


def _exported(network: _Network, batches: _Batches) -> RoleNetwork:
    """The scaling of the features is folded into the first layers."""
    layers: dict[str, Floats] = {}
    for name, layer in network.layers.items():
        weight, bias = (each.detach().numpy() for each in layer.parameters())
        if name in batches.scales:
            mean, deviation = batches.scales[name]
            weight = weight / deviation
            bias = bias - weight @ mean
        layers |= {f"{name}.weight": np.ascontiguousarray(weight.T), f"{name}.bias": bias}
    return RoleNetwork(layers)
