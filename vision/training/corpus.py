"""Generated scenes kept on disk, and crops cut from them at any pose."""

import multiprocessing.pool
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track
from torch import Tensor

from vision.pixels import Floats
from vision.training import scenes

Drawing = Callable[[int], tuple[Floats, ...]]


def pool(workers: int) -> multiprocessing.pool.Pool:
    # Spawned, since a forked child cannot use its parent's CUDA or thread pools.
    return multiprocessing.get_context("spawn").Pool(workers, cv2.setNumThreads, (1,))


def draw_all(draw: Drawing, seeds: range, folder: Path, workers: int) -> None:
    """Draw a scene for each seed into `folder`, with a file for each array, unless that is done."""
    if folder.exists():
        return
    draft = folder.with_suffix(".draft")
    draft.mkdir(parents=True, exist_ok=True)
    files = [
        np.lib.format.open_memmap(draft / f"{n}.npy", "w+", one.dtype, (len(seeds), *one.shape))
        for n, one in enumerate(draw(seeds[0]))
    ]
    with pool(workers) as painters:
        drawn = painters.imap(draw, seeds, chunksize=20)
        for row, arrays in enumerate(track(drawn, f"Drawing {folder.name}", len(seeds))):
            for file, array in zip(files, arrays, strict=True):
                file[row] = array
    draft.rename(folder)


def load_all(folder: Path, device: str) -> list[Tensor]:
    files = sorted(folder.glob("*.npy"))
    return [torch.from_numpy(np.load(file, mmap_mode="c")).to(device) for file in files]


def close_scene_and_half(seed: int) -> tuple[Floats, ...]:
    scene, labels = scenes.draw_close_scene(seed)
    return scene, cv2.resize(scene, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), labels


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
    """The close scenes, at full and at half size, and their labels."""

    full: Tensor
    half: Tensor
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
