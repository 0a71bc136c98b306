"""Generated scenes held on the training device, and crops cut from them at any pose."""

import multiprocessing
from dataclasses import dataclass

import cv2
import torch
from rich.progress import track
from torch import Tensor

from vision.pixels import Floats, Picture
from vision.training import scenes


@dataclass(frozen=True)
class Poses:
    """Upright frames in scenes. Positions are complex; `up` is as long as the index is tall."""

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


@dataclass(frozen=True)
class Corpus:
    full: Tensor
    half: Tensor
    labels: Tensor

    @staticmethod
    def generate(seeds: range, device: str, workers: int) -> "Corpus":
        def pictures(side: int) -> Tensor:
            return torch.empty((len(seeds), side, side, 3), dtype=torch.uint8, device=device)

        # Forked before CUDA starts, which a child cannot inherit.
        with multiprocessing.Pool(workers, cv2.setNumThreads, (1,)) as pool:
            drawn = pool.imap(_draw, seeds, chunksize=25)
            labels = torch.empty((len(seeds), scenes.MOST_LABELS, 8), device=device)
            corpus = Corpus(pictures(scenes.SIDE), pictures(scenes.SIDE // 2), labels)
            for row, arrays in enumerate(track(drawn, "Drawing scenes", len(seeds))):
                for store, array in zip((corpus.full, corpus.half, labels), arrays, strict=True):
                    store[row] = torch.from_numpy(array)
        return corpus

    def indices(self, scene: Tensor) -> Poses:
        """Every label's pose, a row for each of these scenes."""
        rows = self.labels[scene]
        at = torch.complex(rows[..., scenes.X], rows[..., scenes.Y])
        up = torch.complex(rows[..., scenes.UP_X], rows[..., scenes.UP_Y])
        return Poses(scene, at, up * rows[..., scenes.HEIGHT] - 1e-3j)

    def legible(self, smallest: float, largest: float) -> Poses:
        height = self.labels[..., scenes.HEIGHT]
        scene, row = ((height > smallest) & (height < largest)).nonzero(as_tuple=True)
        every = self.indices(torch.arange(len(height), device=height.device))
        return Poses(scene, every.at[scene, row], every.up[scene, row])


def _draw(seed: int) -> tuple[Picture, Picture, Floats]:
    scene, labels = scenes.draw_scene(seed)
    return scene, cv2.resize(scene, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), labels


def grid(rows: int, columns: int, device: torch.device) -> Tensor:
    """Pixel centres, measured from the middle."""
    ys, xs = (torch.arange(n, device=device) - (n - 1) / 2 for n in (rows, columns))
    return xs[None] + 1j * ys[:, None]


def sample(pictures: Tensor, scene: Tensor, points: Tensor) -> Tensor:
    """Bilinear samples, channels first. Gathering avoids turning whole scenes into floats."""
    side = pictures.shape[1]
    x, y = ((axis - 0.5).clamp(0, side - 1.001) for axis in (points.real, points.imag))
    first = (scene[:, None, None] * side + y.long()) * side + x.long()
    flat, across, down = pictures.view(-1, 3), x.frac()[..., None], y.frac()[..., None]
    top, bottom = (
        flat[at].float().lerp(flat[at + 1].float(), across) for at in (first, first + side)
    )
    return top.lerp(bottom, down).permute(0, 3, 1, 2)


def uniform(like: Tensor, low: float, high: float) -> Tensor:
    """One random number for each row of `like`."""
    return torch.empty(len(like), device=like.device).uniform_(low, high)


def normal(like: Tensor, spread: float) -> Tensor:
    return torch.randn(len(like), device=like.device) * spread


def some(poses: Poses, count: int) -> Poses:
    return poses[torch.randint(len(poses), (count,), device=poses.scene.device)]
