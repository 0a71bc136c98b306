"""Generated scenes in memory, and crops cut from them at any pose."""

from dataclasses import dataclass

import torch
from torch import Tensor

from vision.training import scenes


@dataclass(frozen=True)
class Poses:
    """Places and directions in scenes, as complex numbers. `up` is as long as the index is tall."""

    scene: Tensor
    at: Tensor
    up: Tensor

    def __len__(self) -> int:
        return len(self.scene)

    def __getitem__(self, which: Tensor) -> "Poses":
        return Poses(self.scene[which], self.at[which], self.up[which])

    @staticmethod
    def joined(parts: list["Poses"]) -> "Poses":
        return Poses(
            *(torch.cat([getattr(p, key) for p in parts]) for key in ("scene", "at", "up"))
        )


class Pictures:
    """Square pictures, each kept at full and at half size."""

    def __init__(self, full: Tensor) -> None:
        self.count, self.side = full.shape[:2]
        half = sum(full[:, y::2, x::2].short() for y in (0, 1) for x in (0, 1))
        self._pixels = torch.cat([full.view(-1, 3), torch.div(half, 4).round().byte().view(-1, 3)])

    def sample(self, scene: Tensor, points: Tensor, halved: Tensor) -> Tensor:
        """Return bilinear samples, channels first. `points` are in pixels of the full size."""
        shrink = 1 + halved[:, None, None].long()
        side, start = self.side // shrink, (shrink - 1) * self.count * self.side**2
        x, y = (
            (axis / shrink - 0.5).clamp(min=0).minimum(side - 1.001)
            for axis in (points.real, points.imag)
        )
        first = start + (scene[:, None, None] * side + y.long()) * side + x.long()
        top, bottom = (
            self._pixels[at].float().lerp(self._pixels[at + 1].float(), x.frac()[..., None])
            for at in (first, first + side)
        )
        return top.lerp(bottom, y.frac()[..., None]).permute(0, 3, 1, 2)


@dataclass(frozen=True)
class Corpus:
    """Close scenes and their labels."""

    pictures: Pictures
    labels: Tensor

    def poses(self, scene: Tensor) -> Poses:
        """Return every label's pose, a row for each of these scenes."""
        rows = self.labels[scene]
        at = torch.complex(rows[..., scenes.X], rows[..., scenes.Y])
        up = torch.complex(rows[..., scenes.UP_X], rows[..., scenes.UP_Y])
        return Poses(scene, at, up * rows[..., scenes.HEIGHT] - 1e-3j)

    def select(self, smallest: float, largest: float, wanted: Tensor) -> Poses:
        """Return the poses of the `wanted` labels whose heights lie between the two."""
        height = self.labels[..., scenes.HEIGHT]
        scene, row = (wanted & (height > smallest) & (height < largest)).nonzero(as_tuple=True)
        every = self.poses(torch.arange(len(height), device=height.device))
        return Poses(scene, every.at[scene, row], every.up[scene, row])


def grid(rows: int, columns: int, device: torch.device) -> Tensor:
    """Return the centres of a picture's pixels, measured from its middle."""
    ys, xs = (torch.arange(n, device=device) - (n - 1) / 2 for n in (rows, columns))
    return torch.complex(xs[None], ys[:, None])


def uniform(like: Tensor, low: float, high: float) -> Tensor:
    """Return one uniform random number for each row of `like`."""
    return torch.empty(len(like), device=like.device).uniform_(low, high)


def normal(like: Tensor, spread: float) -> Tensor:
    """Return one normal random number for each row of `like`."""
    return torch.randn(len(like), device=like.device) * spread


def some(poses: Poses, count: int) -> Poses:
    """Return so many of the poses, drawn at random with replacement."""
    return poses[torch.randint(len(poses), (count,), device=poses.scene.device)]
