"""Trains one network for a set number of steps, and takes up again where it was stopped."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.training.fast_convolution import Convolution

CHECKPOINT_SECONDS = 120
PEAK_RATE, WARM_STEPS, COOLING_SHARE = 4e-3, 100, 0.8


class Optimiser:
    """Muon for the inner convolutions, which learn much faster with it, and AdamW for the rest.

    Torch's own Muon takes only matrices, and on Arm its step takes four times as long as the batch.
    """

    def __init__(self, network: nn.Module) -> None:
        self._kernels = [m.weight for m in network.modules() if isinstance(m, Convolution)][1:]
        others = [p for p in network.parameters() if not any(p is k for k in self._kernels)]
        self.adam = torch.optim.AdamW(others, weight_decay=0.01, fused=True)
        self.means = [torch.zeros_like(kernel) for kernel in self._kernels]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for kernel, mean in zip(self._kernels, self.means, strict=True):
            assert kernel.grad is not None
            update = kernel.grad.lerp(mean.lerp_(kernel.grad, 0.05), 0.95).flatten(1)
            size = 0.2 * max(update.shape) ** 0.5
            kernel.mul_(1 - rate * 0.05).sub_(
                _orthogonal(update).view_as(kernel), alpha=rate * size
            )
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()


def _orthogonal(update: Tensor) -> Tensor:
    """Bring a wide matrix's singular values near 1, by Newton-Schulz steps on its Gram matrix."""
    update = update / (update.norm() + 1e-7)
    gram = update @ update.T
    total = unit = torch.eye(len(gram), device=gram.device)
    for _ in range(5):
        factor = 3.4445 * unit - 4.775 * gram + 2.0315 * gram @ gram
        total, gram = factor @ total, factor @ gram @ factor
    return total @ update


def descend(
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    checkpoint: Path,
    until: int | None = None,
) -> None:
    """Train from `checkpoint`, if there is one, to step `until` of `steps`, and save it there."""
    network.train()
    optimiser, until = Optimiser(network), until or steps
    done = _resume(network, optimiser, checkpoint) if checkpoint.exists() else 0
    torch.manual_seed(torch.initial_seed() + done)
    saved_at, errors = time.monotonic(), []
    for step in range(done + 1, until + 1):
        error = loss()
        network.zero_grad()
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        cooled = (steps + 1 - step) / (COOLING_SHARE * steps)
        optimiser.step(PEAK_RATE * min(step / WARM_STEPS, 1, cooled))
        errors.append(error.detach())
        if step == until or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            _save(network, optimiser, step, checkpoint)
            mean = torch.stack(errors).mean()
            print(f"{type(network).__name__}: step {step} of {steps}, loss {mean:.4f}", flush=True)
            saved_at, errors = time.monotonic(), []


def _save(network: nn.Module, optimiser: Optimiser, step: int, path: Path) -> None:
    draft = path.with_suffix(".draft")
    torch.save((network.state_dict(), optimiser.adam.state_dict(), optimiser.means, step), draft)
    draft.replace(path)


def _resume(network: nn.Module, optimiser: Optimiser, path: Path) -> int:
    weights, moments, optimiser.means, step = torch.load(path, optimiser.means[0].device)
    network.load_state_dict(weights)
    optimiser.adam.load_state_dict(moments)
    return int(step)
