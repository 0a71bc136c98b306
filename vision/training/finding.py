"""The finder's lessons, and its proposals for the reader to learn from."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.detect import shapes
from vision.training import scenes
from vision.training.corpus import Corpus, Poses, grid, sample, some, uniform
from vision.training.networks import Finder
from vision.training.optics import degrade

TILE = 128
CELLS = TILE // shapes.STRIDE


class FinderLessons:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.labelled = corpus.select(0.1, 1000, corpus.labels[..., scenes.LEGIBLE] > 0)

    def batch(self, count: int) -> tuple[Tensor, Poses, Tensor]:
        """Return tiles, the poses on each, and their labels. An eighth are zoomed in."""
        near = some(self.labelled, count)
        scene = near.scene.clone()
        # Some tiles are of any scene at all, since those with no card have no label to draw by.
        scene[-count // 8 :].random_(len(self.corpus.labels))
        at = near.at + torch.complex(uniform(near.at, -1, 1), uniform(near.at, -1, 1)) * 110
        at = torch.complex(*(axis.clamp(90, scenes.SIDE - 90) for axis in (at.real, at.imag)))
        step = torch.exp(uniform(at, -0.25, 0.25) + 1j * uniform(at, 0, 6.3))
        close = count // 8
        step[close:] *= 2
        points = at[:, None, None] + step[:, None, None] * grid(TILE, TILE, at.device)
        zoomed = sample(self.corpus.full, scene[:close], points[:close])
        tiles = torch.cat([zoomed, sample(self.corpus.half, scene[close:], points[close:] / 2)])
        every = self.corpus.poses(scene)
        on_tile = Poses(scene, (every.at - at[:, None]) / step[:, None], every.up / step[:, None])
        return degrade(tiles, 0.9), on_tile, self.corpus.labels[scene]

    def loss(self, finder: Finder, count: int) -> Tensor:
        tiles, poses, labels = self.batch(count)
        with torch.autocast("cuda", torch.bfloat16, enabled=tiles.is_cuda):
            of_indices, of_faces = finder(tiles).float().flatten(2).chunk(2, 1)
        errors = (
            _error(of_indices, poses, labels, False) + _error(of_faces, poses, labels, True) / 3
        )
        return errors / (count * 10)


def _error(answer: Tensor, poses: Poses, labels: Tensor, whole: bool) -> Tensor:
    own = (labels[..., scenes.WHOLE] == whole) & (labels[..., scenes.HEIGHT] > 0)
    # Only the labels on the tile are worked out, which is several times quicker.
    own &= torch.maximum(poses.at.real.abs(), poses.at.imag.abs()) < TILE * 0.6
    rows = own.float().argsort(1, descending=True)[:, : max(1, int(own.sum(1).max()))]
    at, up, legible = (x.gather(1, rows) for x in (poses.at, poses.up, labels[..., scenes.LEGIBLE]))
    heat, counted, pose = _targets(at, torch.where(own.gather(1, rows), up, 1), legible, whole)
    surprise = functional.binary_cross_entropy_with_logits(answer[:, 0], heat, reduction="none")
    focal = surprise * (answer[:, 0].sigmoid() - heat).square() * counted
    miss = functional.smooth_l1_loss(answer[:, 1:], pose, reduction="none", beta=0.1).sum(1)
    return torch.add(4 * focal.sum(), (miss * heat * (heat > 0.25)).sum())


def _targets(at: Tensor, up: Tensor, legible: Tensor, whole: bool) -> tuple[Tensor, Tensor, Tensor]:
    """Return for each cell the wanted heat, whether it counts, and the nearest pose."""
    cells = grid(CELLS, CELLS, legible.device).flatten() * shapes.STRIDE
    height = up.abs() / (shapes.FACE_HEIGHTS if whole else 1)
    offset = at[..., None] - cells
    local = offset / up[..., None].sgn()
    shares = (0.25, 0.25) if whole else (0.17, 0.11)
    along, across = ((height * share).clamp(2.2, 8)[..., None] for share in shares)
    bump = torch.exp(-0.5 * ((local.real / along) ** 2 + (local.imag / across) ** 2))
    bump = bump / bump.amax(2, keepdim=True).clamp(min=0.4)
    smallest, largest = shapes.FINDER_HEIGHTS
    wanted = (height >= smallest) & (height <= largest)
    if whole:
        wanted &= torch.maximum(at.real.abs(), at.imag.abs()) + height < TILE / 2
    excused = ~wanted & (height > smallest * 0.7) & (height < largest * 1.45)
    heat, nearest = (bump * (wanted * legible.sqrt())[..., None]).max(1)
    counted = (bump * excused[..., None]).amax(1) < 0.03
    shift = offset.gather(1, nearest[:, None])[:, 0] / shapes.STRIDE
    # A whole face is the same either way up, so its angle is doubled.
    way = (up.sgn() ** (1 + whole)).gather(1, nearest)
    size = (height / shapes.FINDER_HEIGHT).log().gather(1, nearest)
    return heat, counted, torch.stack([shift.real, shift.imag, way.real, way.imag, size], 1)


@torch.no_grad()
def proposals(finder: Finder, corpus: Corpus, count: int, every: Tensor, faintest: float) -> Poses:
    """Return the warmest peaks of `every` scene, right or wrong, and of some zoomed in."""
    finder.eval()
    found = []
    for pictures, scene_numbers in ((corpus.half, every), (corpus.full, every[::8])):
        for scene in torch.split(scene_numbers, count):
            pixels = degrade(pictures[scene].permute(0, 3, 1, 2).float(), 0.9)
            for whole, answer in enumerate(finder(pixels).chunk(2, 1)):
                found.append(
                    _peaks(answer, scene, scenes.SIDE / pictures.shape[1], bool(whole), faintest)
                )
    return Poses.joined(found)


def _peaks(answer: Tensor, scene: Tensor, zoom: float, whole: bool, faintest: float) -> Poses:
    heat = answer[:, 0].sigmoid()
    peak = (heat == functional.max_pool2d(heat, 3, 1, 1)) & (heat > faintest)
    row, y, x = peak.nonzero(as_tuple=True)
    _, dx, dy, way_x, way_y, size = answer[row, :, y, x].T
    at = torch.complex(x + 0.5 + dx, y + 0.5 + dy) * shapes.STRIDE
    way = (torch.complex(way_x, way_y) + 1e-6).sgn()
    up = (way.sqrt() * shapes.FACE_HEIGHTS if whole else way) * size.exp() * shapes.FINDER_HEIGHT
    return Poses(scene[row], at * zoom, up * zoom)
