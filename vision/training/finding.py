"""The finder's lessons, and its proposals for the reader to learn from."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.shapes import FINDER_HEIGHT, FINDER_HEIGHTS, FINDER_STRIDE
from vision.training import scenes
from vision.training.corpus import Corpus, Poses, grid, sample, some, uniform
from vision.training.networks import Finder
from vision.training.optics import degrade

TILE = 128
CELLS = TILE // FINDER_STRIDE


class FinderLessons:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.indices = corpus.legible(0.1, 1000)

    def batch(self, count: int) -> tuple[Tensor, Poses, Tensor]:
        """Tiles, the indices on each, and how legible those are. An eighth are zoomed in."""
        near = some(self.indices, count)
        wander = torch.complex(uniform(near.at, -1, 1), uniform(near.at, -1, 1)) * 130
        at = near.at + wander
        at = torch.complex(*(axis.clamp(90, scenes.SIDE - 90) for axis in (at.real, at.imag)))
        step = torch.exp(uniform(at, -0.25, 0.25) + 1j * uniform(at, 0, 6.3))
        close = count // 8
        step[close:] *= 2
        points = at[:, None, None] + step[:, None, None] * grid(TILE, TILE, at.device)
        zoomed = sample(self.corpus.full, near.scene[:close], points[:close])
        tiles = torch.cat(
            [zoomed, sample(self.corpus.half, near.scene[close:], points[close:] / 2)]
        )
        every = self.corpus.indices(near.scene)
        on_tile = Poses(
            near.scene, (every.at - at[:, None]) / step[:, None], every.up / step[:, None]
        )
        return degrade(tiles, 0.9), on_tile, self.corpus.labels[near.scene, :, scenes.LEGIBLE]

    def loss(self, finder: Finder, count: int) -> Tensor:
        tiles, indices, legible = self.batch(count)
        with torch.autocast("cuda", torch.bfloat16, enabled=tiles.is_cuda):
            answer = finder(tiles).float().flatten(2)
        heat, counted, pose = _targets(indices, legible)
        surprise = functional.binary_cross_entropy_with_logits(answer[:, 0], heat, reduction="none")
        focal = surprise * (answer[:, 0].sigmoid() - heat).square() * counted
        miss = functional.smooth_l1_loss(answer[:, 1:], pose, reduction="none", beta=0.1).sum(1)
        weight = heat * (heat > 0.25)
        return torch.div(4 * focal.sum() + (miss * weight).sum(), count * 10)


def _targets(indices: Poses, legible: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each cell: the wanted heat, whether it counts, and the nearest index's pose."""
    cells = grid(CELLS, CELLS, legible.device).flatten() * FINDER_STRIDE
    height = indices.up.abs()
    offset = indices.at[..., None] - cells
    local = offset / indices.up[..., None].sgn()
    along, across = ((height * share).clamp(2.2, 8)[..., None] for share in (0.17, 0.11))
    bump = torch.exp(-0.5 * ((local.real / along) ** 2 + (local.imag / across) ** 2))
    bump = bump / bump.amax(2, keepdim=True).clamp(min=0.4)
    smallest, largest = FINDER_HEIGHTS
    wanted = (height >= smallest) & (height <= largest)
    excused = ~wanted & (height > smallest * 0.7) & (height < largest * 1.45)
    heat, nearest = (bump * (wanted * legible.sqrt())[..., None]).max(1)
    counted = (bump * excused[..., None]).amax(1) < 0.03
    shift, up = offset.gather(1, nearest[:, None])[:, 0], indices.up.gather(1, nearest)
    shift, size = shift / FINDER_STRIDE, (up.abs() / FINDER_HEIGHT).log()
    return (
        heat,
        counted,
        torch.stack([shift.real, shift.imag, up.sgn().real, up.sgn().imag, size], 1),
    )


@torch.no_grad()
def proposals(finder: Finder, corpus: Corpus, count: int, most_scenes: int) -> Poses:
    """The warmest peaks of the last scenes, right or wrong, and of a quarter zoomed in."""
    finder.eval()
    every, found = torch.arange(len(corpus.half), device=corpus.half.device)[-most_scenes:], []
    for pictures, scene_numbers in ((corpus.half, every), (corpus.full, every[::4])):
        for scene in torch.split(scene_numbers, count):
            pixels = degrade(pictures[scene].permute(0, 3, 1, 2).float(), 0.9)
            found.append(_peaks(finder(pixels), scene, scenes.SIDE / pictures.shape[1]))
    return Poses.joined(found)


def _peaks(answer: Tensor, scene: Tensor, zoom: float) -> Poses:
    heat = answer[:, 0].sigmoid()
    peak = (heat == functional.max_pool2d(heat, 3, 1, 1)) & (heat > 0.06)
    row, y, x = peak.nonzero(as_tuple=True)
    _, dx, dy, up_x, up_y, size = answer[row, :, y, x].T
    at = torch.complex(x + 0.5 + dx, y + 0.5 + dy) * FINDER_STRIDE
    up = (torch.complex(up_x, up_y) + 1e-6).sgn() * size.exp() * FINDER_HEIGHT
    return Poses(scene[row], at * zoom, up * zoom)
