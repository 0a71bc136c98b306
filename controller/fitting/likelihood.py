"""Finds the costs under which the tracker's right answers are likeliest."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import torch

from controller.fitting.decisions import Decision
from controller.fitting.dual_numbers import NAMES
from controller.tracker.costs import Costs

# The simulator is only a guess at real tables, so a cost does not stray far without good cause.
# It is expected within this much of where fitting starts, and within this share of it besides.
LEEWAY, LEEWAY_SHARE = 0.01, 0.035
# Those that weigh a deal's end bear little on the following of its play, so they may go further.
OF_THE_END, END_LEEWAY = ("wrong", "out_unseen", "out_although", "out_in_", "out_all", "named"), 0.5
SIGN_KEPT = 20


def fit_costs(decisions: Sequence[Decision], made_with: Costs) -> Costs:
    """`decisions` were noted while the tracker had the costs `made_with`."""
    costs, gradients, right = (
        torch.tensor(np.concatenate(c)) for c in [*zip(*decisions, strict=True)][:3]
    )
    sizes = torch.tensor([len(each.costs) for each in decisions])
    owner, weights = torch.repeat_interleave(sizes), torch.tensor([d.weight for d in decisions])
    least = torch.tensor([each.costs.min() for each in decisions])
    was, expected = (
        torch.tensor(astuple(each), dtype=torch.float64) for each in (made_with, Costs())
    )
    free = torch.tensor([name.startswith(OF_THE_END) for name in NAMES])
    leeway = LEEWAY + LEEWAY_SHARE * expected.abs() + END_LEEWAY * free
    offsets = ((was - expected) / leeway).requires_grad_()
    optimiser = torch.optim.LBFGS([offsets], max_iter=400, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        values = expected + leeway * offsets
        odds = torch.exp((least[owner] - costs - gradients @ (values - was)).clamp(-60, 60))
        whole, good = (torch.zeros_like(least).index_add(0, owner, x) for x in (odds, odds * right))
        # Too few deals bear on some costs to settle even their sign.
        flipped = SIGN_KEPT * (-values * expected.sign()).relu()
        prior = (offsets.square() + flipped.square()).sum() / 2
        total = weights.double() @ torch.log(whole / good) + prior
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return Costs(*(round(value, 2) + 0 for value in (expected + leeway * offsets).tolist()))
