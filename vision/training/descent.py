"""Trains one network step by step, and keeps what is needed to take up again."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from vision.training.fast_convolution import Convolution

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


class Descent:
    """The training of one network, which is planned to take so many `steps` in all."""

    def __init__(self, network: nn.Module, steps: int) -> None:
        self._network, self._optimiser = network, Optimiser(network)
        self._steps, self._done = steps, 0

    def run(self, loss: Callable[[], Tensor], steps: int) -> float:
        """Take some steps, and return their mean loss."""
        self._network.train()
        errors = []
        for _ in range(steps):
            self._done += 1
            error = loss()
            self._network.zero_grad()
            torch.autograd.backward(error)
            nn.utils.clip_grad_norm_(self._network.parameters(), 5)
            cooled = (self._steps + 1 - self._done) / (COOLING_SHARE * self._steps)
            self._optimiser.step(PEAK_RATE * min(self._done / WARM_STEPS, 1, cooled))
            errors.append(error.detach())
        return float(torch.stack(errors).mean())

    def state(self) -> tuple[Any, ...]:
        optimiser = self._optimiser
        return self._network.state_dict(), optimiser.adam.state_dict(), optimiser.means, self._done

    def resume(self, state: tuple[Any, ...]) -> None:
        weights, moments, self._optimiser.means, self._done = state
        self._network.load_state_dict(weights)
        self._optimiser.adam.load_state_dict(moments)
