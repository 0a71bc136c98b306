"""Convolution as one bfloat16 matrix product, for training on a processor that has those.

On Arm, torch's own backward pass reaches a fraction of the speed of its matrix product.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

ROWS_PER_PRODUCT = 512


def _windows(pixels: Tensor, kernel: tuple[int, ...], stride: int, padding: int) -> Tensor:
    """Channels last: batch, row, column, and the kernel's whole window."""
    padded = functional.pad(pixels, (0, 0, *[padding] * 4)) if padding else pixels.contiguous()
    windows = padded.unfold(1, kernel[0], stride).unfold(2, kernel[1], stride)
    return windows.permute(0, 1, 2, 4, 5, 3).flatten(3)


def _weight_gradient(windows: Tensor, gradient: Tensor) -> Tensor:
    """Many short products, since one with a very long inner side is several times slower."""
    rows = windows.shape[:3].numel()
    parts = rows // ROWS_PER_PRODUCT if rows % ROWS_PER_PRODUCT == 0 else 1
    left, right = (each.reshape(parts, rows // parts, -1) for each in (gradient, windows))
    return (left.mT @ right).sum(0, dtype=torch.float32)


def _scattered(
    gradient: Tensor, weight: Tensor, shape: torch.Size, stride: int, pad: int
) -> Tensor:
    count, rows, columns, channels = shape
    spread = torch.unflatten(gradient @ weight.flatten(1), 3, weight.shape[1:])
    total = gradient.new_zeros(count, rows + 2 * pad, columns + 2 * pad, channels)
    down, across = (side * stride for side in gradient.shape[1:3])
    for y in range(weight.shape[1]):
        for x in range(weight.shape[2]):
            total[:, y : y + down : stride, x : x + across : stride] += spread[:, :, :, y, x]
    return total[:, pad : pad + rows, pad : pad + columns]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pixels: Tensor, weight: Tensor, stride: int, padding: int) -> Tensor:
        pixels, weight = (each.permute(0, 2, 3, 1).bfloat16() for each in (pixels, weight))
        windows = _windows(pixels, weight.shape[1:3], stride, padding)
        context.save_for_backward(windows, weight)
        context.layout = pixels.shape, stride, padding
        return (windows @ weight.flatten(1).T).permute(0, 3, 1, 2)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (windows, weight), (shape, stride, padding) = context.saved_tensors, context.layout
        gradient = gradients[0].permute(0, 2, 3, 1).bfloat16().contiguous()
        to_weight = _weight_gradient(windows, gradient).view(weight.shape).permute(0, 3, 1, 2)
        if not context.needs_input_grad[0]:
            return None, to_weight, None, None
        if stride == 1 and gradient.shape[1:3] == shape[1:3]:
            flipped = weight.flip(1, 2).permute(3, 1, 2, 0).flatten(1)
            to_pixels = _windows(gradient, weight.shape[1:3], 1, padding) @ flipped.T
        else:
            to_pixels = _scattered(gradient, weight, shape, stride, padding)
        return to_pixels.permute(0, 3, 1, 2), to_weight, None, None


class Convolution(nn.Conv2d):
    """A convolution without bias. With `fast` set it is one product, except in an export."""

    fast = False

    def forward(self, input: Tensor) -> Tensor:
        if not self.fast or torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call]
            return super().forward(input)
        made: Tensor = _Product.apply(input, self.weight, self.stride[0], self.padding[0])  # type: ignore[no-untyped-call]
        return made
