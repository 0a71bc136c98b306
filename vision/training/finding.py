"""The finder's lessons, and its proposals for the reader to learn from."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.detect import shapes
from vision.training import scenes
from vision.training.corpus import Corpus, Pictures, Poses, grid, some, uniform
from vision.training.networks import FinderNetwork
from vision.training.optics import degrade

TILE, MOST_ON_TILE = 160, 32
CELLS = TILE // shapes.STRIDE
PROPOSALS = 32, 6
"""How many indices and how many faces are proposed in each scene."""


class FinderTrainer:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.labelled = corpus.select(0.1, 1000, corpus.labels[..., scenes.LEGIBLE] > 0)

    def batch(self, count: int) -> tuple[Tensor, Poses, Tensor, Tensor]:
        """Return tiles, the poses and cards' centres on each, and their labels."""
        near = some(self.labelled, count)
        scene = near.scene.clone()
        # Some tiles are of any scene at all, since those with no card have no label to draw by.
        scene[-count // 8 :].random_(len(self.corpus.labels))
        at = near.at + torch.complex(uniform(near.at, -1, 1), uniform(near.at, -1, 1)) * 110
        at = torch.complex(*(axis.clamp(TILE, scenes.SIDE - TILE) for axis in (at.real, at.imag)))
        halved = uniform(at, 0, 1) > 1 / 8
        step = torch.polar(uniform(at, -0.3, 0.2).exp() * (1 + halved), uniform(at, 0, 6.3))
        points = at[:, None, None] + step[:, None, None] * grid(TILE, TILE, at.device)
        tiles = degrade(self.corpus.pictures.sample(scene, points, halved), 0.9)
        every, labels = self.corpus.poses(scene), self.corpus.labels[scene]
        centres = torch.complex(labels[..., scenes.CENTRE_X], labels[..., scenes.CENTRE_Y])
        places, centres = ((each - at[:, None]) / step[:, None] for each in (every.at, centres))
        return tiles, Poses(scene, places, every.up / step[:, None]), centres, labels

    def loss(self, finder: FinderNetwork, count: int) -> Tensor:
        tiles, poses, centres, labels = self.batch(count)
        with torch.autocast("cuda", torch.bfloat16, enabled=tiles.is_cuda):
            answers = finder(tiles).float().flatten(2).chunk(2, 1)
        of_indices, of_faces = (
            _error(answer, poses, centres, labels, bool(whole))
            for whole, answer in enumerate(answers)
        )
        return (of_indices + of_faces / 3) / (count * 10)


def _error(answer: Tensor, poses: Poses, centres: Tensor, labels: Tensor, whole: bool) -> Tensor:
    own = (labels[..., scenes.WHOLE] == whole) & (labels[..., scenes.HEIGHT] > 0)
    # Only the labels on the tile are worked out, which is several times quicker.
    own &= torch.maximum(poses.at.real.abs(), poses.at.imag.abs()) < TILE * 0.6
    rows = own.float().argsort(1, descending=True)[:, : MOST_ON_TILE // (1 + whole)]
    # The reader tells right-hand indices better, so the finder takes each for a left-hand one.
    inwards, right_hand = centres - poses.at, labels[..., scenes.RIGHT_HAND] > 0
    inwards = torch.where(right_hand, inwards.conj() * poses.up.sgn().square(), inwards)
    at, up, inwards, legible, own = (
        each.gather(1, rows)
        for each in (poses.at, poses.up, inwards, labels[..., scenes.LEGIBLE], own)
    )
    heat, counted, pose = _targets(at, torch.where(own, up, 1), inwards, legible, whole)
    surprise = functional.binary_cross_entropy_with_logits(answer[:, 0], heat, reduction="none")
    focal = surprise * (answer[:, 0].sigmoid() - heat).square() * counted
    misses = functional.smooth_l1_loss(answer[:, 1:-1], pose, reduction="none", beta=0.1)
    miss = misses[:, :-2].sum(1)
    if not whole:
        # A Laplace likelihood, so that the finder says how well it knows the centre.
        error = answer[:, -1].clamp(-3, 2)
        miss = miss + 0.15 * (misses[:, -2:].sum(1) * (-error).exp() + 2 * error)
    return torch.add(4 * focal.sum(), (miss * heat * (heat > 0.25)).sum())


def _targets(
    at: Tensor, up: Tensor, inwards: Tensor, legible: Tensor, whole: bool
) -> tuple[Tensor, Tensor, Tensor]:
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
    way = (up.sgn().square() if whole else up.sgn()).gather(1, nearest)
    centre = (inwards / height).gather(1, nearest)
    size = (height / shapes.FINDER_HEIGHT).log().gather(1, nearest)
    pose = [shift.real, shift.imag, way.real, way.imag, size, centre.real, centre.imag]
    return heat, counted, torch.stack(pose, 1)


@torch.no_grad()
def proposals(finder: FinderNetwork, pictures: Pictures, count: int, device: torch.device) -> Poses:
    """Return the warmest peaks of every scene, right or wrong, and of some zoomed in."""
    finder.eval()
    found, every = [], torch.arange(pictures.count, device=device)
    for shrink, numbers in ((2, every), (1, every[::8])):
        side = scenes.SIDE // shrink
        points = grid(side, side, device)[None] * shrink + scenes.SIDE * (0.5 + 0.5j)
        for scene in torch.split(numbers, count):
            pixels = degrade(
                pictures.sample(scene, points, torch.full_like(scene, shrink > 1)), 0.9
            )
            for whole, answer in enumerate(finder(pixels).chunk(2, 1)):
                found.append(_peaks(answer, scene, shrink, bool(whole)))
    return Poses.joined(found)


def _peaks(answer: Tensor, scene: Tensor, zoom: float, whole: bool) -> Poses:
    heat = answer[:, 0].sigmoid()
    peaks = heat * (heat == functional.max_pool2d(heat, 3, 1, 1))
    cell = peaks.flatten(1).topk(PROPOSALS[whole]).indices.flatten()
    row = torch.arange(len(scene), device=scene.device).repeat_interleave(PROPOSALS[whole])
    y, x = cell // heat.shape[2], cell % heat.shape[2]
    dx, dy, way_x, way_y, size = answer[row, 1:6, y, x].T.clamp(-3, 3)
    at = torch.complex(x + 0.5 + dx, y + 0.5 + dy) * shapes.STRIDE
    way = (torch.complex(way_x, way_y) + 1e-6).sgn()
    up = (way.sqrt() * shapes.FACE_HEIGHTS if whole else way) * size.exp() * shapes.FINDER_HEIGHT
    return Poses(scene[row], at * zoom, up * zoom)
