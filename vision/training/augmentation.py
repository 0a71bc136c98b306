"""What lenses, lamps and cheap sensors do to a batch of pictures."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.training.corpus import grid, uniform


def degrade(batch: Tensor, most_blur: float) -> Tensor:
    """Return the batch with random blur, sharpening, haze, tint, noise and exposure."""

    def each(low: float, high: float) -> Tensor:
        return uniform(batch, low, high)[:, None, None, None]

    def sometimes(share: float) -> Tensor:
        return each(0, 1) < share

    batch = _blur(batch / 255, most_blur)
    soft = _softened(batch)
    luma, soft_luma = batch.mean(1, keepdim=True), soft.mean(1, keepdim=True)
    chroma = (batch - luma).lerp(soft - soft_luma, each(0, 1) * sometimes(0.5))
    sharpened = luma + (luma - soft_luma) * each(0, 1.6) * sometimes(0.35)
    batch = (sharpened + chroma * each(0.45, 1.25)).clamp(0, 1)
    batch = batch.lerp(batch * batch, each(-0.7, 0.7))
    haze = each(0, 0.45) * sometimes(0.3)
    cast = (torch.randn_like(batch[:, :, :1, :1]) * each(0, 0.22)).exp()
    amber = torch.linspace(1, 0, 3, device=batch.device)[:, None, None] ** 1.5
    cast = cast * torch.exp(-amber * each(0.3, 1.5) * sometimes(0.1))
    gain = torch.where(sometimes(0.35), each(0.25, 0.8), each(0.8, 1.15))
    batch = (batch * (1 - haze) + haze) * cast
    # Drawing noise is slow, so the whole batch shares one picture of it.
    grain = torch.randn_like(luma[:1]) + 0.5 * torch.randn_like(batch[:1])
    batch = ((batch + grain * each(0, 0.22) ** 2) * gain).clamp(0, 1) * 255
    return batch.contiguous(memory_format=torch.channels_last)


def _softened(batch: Tensor) -> Tensor:
    padded = functional.pad(batch, (2,) * 4, "replicate")
    across = padded[..., :-4] + padded[..., 1:-3] + padded[..., 3:-1] + padded[..., 4:]
    return (across[:, :, :-4] + across[:, :, 1:-3] + across[:, :, 3:-1] + across[:, :, 4:]) / 16


def _blur(batch: Tensor, most: float) -> Tensor:
    """Blur each picture by a Gaussian of its own, longer one way as when a camera shakes."""
    count, channels, rows, columns = batch.shape
    taps = grid(7, 7, batch.device) * torch.exp(1j * uniform(batch, 0, 3.2))[:, None, None]
    long = 0.2 + most * uniform(batch, 0, 1)[:, None, None] ** 2
    short = long * uniform(batch, 0.4, 1)[:, None, None]
    kernels = torch.exp(-0.5 * ((taps.real / long) ** 2 + (taps.imag / short) ** 2))
    kernels = (kernels / kernels.sum((1, 2), keepdim=True)).repeat_interleave(channels, 0)
    planes = functional.pad(batch, (3,) * 4, "replicate").reshape(1, -1, rows + 6, columns + 6)
    blurred = functional.conv2d(planes, kernels[:, None], groups=count * channels)
    return blurred.view(batch.shape)
