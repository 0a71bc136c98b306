"""Finds the costs under which the tracker's right answers are likeliest."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import torch

from controller.fitting.decisions import Decision
from controller.fitting.traced import NAMES
from controller.tracker.costs import Costs

# The simulator is only a guess at real tables, so a cost does not stray far without good cause.
# It is expected within this much of where fitting starts, and within this share of it besides.
LEEWAY, LEEWAY_SHARE = 0.15, 0.12


def fit_costs(decisions: Sequence[Decision], made_with: Costs) -> Costs:
    """`decisions` were noted while the tracker had the costs `made_with`."""
    costs, slopes, right = (
        torch.tensor(np.concatenate(c)) for c in [*zip(*decisions, strict=True)][:3]
    )
    sizes = torch.tensor([len(each.costs) for each in decisions])
    owner, weights = torch.repeat_interleave(sizes), torch.tensor([d.weight for d in decisions])
    least = torch.tensor([each.costs.min() for each in decisions])
    was, expected = (
        torch.tensor(astuple(each), dtype=torch.float64) for each in (made_with, Costs())
    )
    leeway = LEEWAY + LEEWAY_SHARE * expected.abs()
    values = was.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([values], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = torch.exp((least[owner] - costs - slopes @ (values - was)).clamp(-60, 60))
        whole, good = (torch.zeros_like(least).index_add(0, owner, x) for x in (odds, odds * right))
        astray = (values - expected) / leeway
        total = weights.double() @ torch.log(whole / good) + astray.square().sum() / 2
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return Costs(
        **{name: round(value, 2) for name, value in zip(NAMES, values.tolist(), strict=True)}
    )
