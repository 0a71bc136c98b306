"""Trains one network for a set number of steps, and takes up again where it was stopped."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

CHECKPOINT_SECONDS = 120
PEAK_RATE, WARM_STEPS, COOLING_SHARE = 3e-3, 100, 0.7


def fit(network: nn.Module, loss: Callable[[], Tensor], steps: int, checkpoint: Path) -> None:
    """Starts from `checkpoint` if there is one, and leaves the finished network in it."""
    network.train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    done = _resume(network, optimiser, checkpoint) if checkpoint.exists() else 0
    torch.manual_seed(torch.initial_seed() + done)
    saved_at, errors = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        cooled = (steps + 1 - step) / (COOLING_SHARE * steps)
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(step / WARM_STEPS, 1, cooled)
        error = loss()
        optimiser.zero_grad()
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        errors.append(error.detach())
        if step == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            _save(network, optimiser, step, checkpoint)
            mean = torch.stack(errors).mean()
            print(f"{type(network).__name__}: step {step} of {steps}, loss {mean:.4f}", flush=True)
            saved_at, errors = time.monotonic(), []


def _save(network: nn.Module, optimiser: torch.optim.Optimizer, step: int, path: Path) -> None:
    draft = path.with_suffix(".draft")
    torch.save((network.state_dict(), optimiser.state_dict(), step), draft)
    draft.replace(path)


def _resume(network: nn.Module, optimiser: torch.optim.Optimizer, path: Path) -> int:
    weights, moments, step = torch.load(path, "cpu")
    network.load_state_dict(weights)
    optimiser.load_state_dict(moments)
    return int(step)
