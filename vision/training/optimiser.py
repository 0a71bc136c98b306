"""Trains one network step by step, and keeps what is needed to resume."""

from collections.abc import Callable, Iterator
from itertools import islice, repeat
from typing import Any

import torch
from torch import Tensor, nn

PEAK_RATE, WARM_STEPS, COOLING_SHARE = 4e-3, 100, 0.8
STEPS_BEFORE_RECORDING = 2
"""The first steps tune kernels and make the optimiser's state, which a CUDA graph cannot do."""


class Optimiser:
    """Muon for the inner convolutions, which learn much faster with it, and AdamW for the rest.

    Torch's own Muon takes only matrices, and on Arm its step takes four times as long as the batch.
    """

    def __init__(self, network: nn.Module) -> None:
        convolutions = [m for m in network.modules() if isinstance(m, nn.Conv2d)]
        # The first convolution takes pixels, and only the heads have a bias.
        self._kernels = [m.weight for m in convolutions[1:] if m.bias is None]
        others = [p for p in network.parameters() if not any(p is k for k in self._kernels)]
        self.adam = torch.optim.AdamW(
            others, weight_decay=0.01, fused=True, capturable=others[0].is_cuda
        )
        self.means = [torch.zeros_like(kernel) for kernel in self._kernels]

    @torch.no_grad()
    def step(self, rate: Tensor) -> None:
        """Update the weights from their gradients, at this learning rate."""
        for kernel, mean in zip(self._kernels, self.means, strict=True):
            assert kernel.grad is not None
            update = kernel.grad.lerp(mean.lerp_(kernel.grad, 0.05), 0.95).flatten(1)
            size = 0.2 * max(update.shape) ** 0.5
            kernel.sub_(rate * (0.05 * kernel + size * _orthogonal(update).view_as(kernel)))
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


def _repeated(step: Callable[[], None], on_gpu: bool) -> Iterator[Callable[[], None]]:
    """Yield the step for ever. A GPU replays it as a CUDA graph, so as not to wait for Python."""
    if not on_gpu:
        yield from repeat(step)
    yield from repeat(step, STEPS_BEFORE_RECORDING)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    yield from repeat(graph.replay)


class TrainingRun:
    """The training of one network, which is planned to take so many `steps` in all."""

    def __init__(self, network: nn.Module, steps: int) -> None:
        self._network, self._optimiser = network, Optimiser(network)
        self._steps, self._done = steps, 0

    def run(self, loss: Callable[[], Tensor], steps: int) -> float:
        """Take some steps, and return their mean loss."""
        self._network.train()
        device = next(self._network.parameters()).device
        rate, total = (torch.zeros((), device=device) for _ in range(2))

        def step() -> None:
            error = loss()
            self._network.zero_grad()
            torch.autograd.backward(error)
            nn.utils.clip_grad_norm_(self._network.parameters(), 5)
            self._optimiser.step(rate)
            total.add_(error.detach())

        for take in islice(_repeated(step, rate.is_cuda), steps):
            self._done += 1
            cooled = (self._steps + 1 - self._done) / (COOLING_SHARE * self._steps)
            rate.fill_(PEAK_RATE * min(self._done / WARM_STEPS, 1, cooled))
            take()
        return float(total) / steps

    def state(self) -> tuple[Any, ...]:
        """Return what a checkpoint must hold for `resume`."""
        optimiser = self._optimiser
        return self._network.state_dict(), optimiser.adam.state_dict(), optimiser.means, self._done

    def resume(self, state: tuple[Any, ...]) -> None:
        """Go on from a checkpoint's `state`."""
        weights, moments, self._optimiser.means, self._done = state
        self._network.load_state_dict(weights)
        self._optimiser.adam.load_state_dict(moments)
