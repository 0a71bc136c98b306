"""The finder's batches and loss, and its proposals for the reader to learn from."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.detect import network_spec
from vision.training import scenes
from vision.training.augmentation import degrade
from vision.training.corpus import Corpus, Pictures, Poses, grid, some, uniform
from vision.training.networks import FinderNetwork

TILE, MOST_ON_TILE = 160, 32
CELLS = TILE // network_spec.STRIDE
PROPOSALS = 32, 6
"""How many indices and how many faces are proposed in each scene."""


class FinderTrainer:
    """Cuts the finder's batches from a corpus of close scenes."""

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
        """Return the finder's loss on a new batch of `count` tiles."""
        tiles, poses, centres, labels = self.batch(count)
        with torch.autocast("cuda", torch.bfloat16, enabled=tiles.is_cuda):
            answers = finder(tiles).float().flatten(2).chunk(2, 1)
        of_indices, of_faces = (
            _error(answer, poses, centres, labels, bool(is_face))
            for is_face, answer in enumerate(answers)
        )
        return (of_indices + of_faces / 3) / (count * 10)


def _error(answer: Tensor, poses: Poses, centres: Tensor, labels: Tensor, is_face: bool) -> Tensor:
    """Return the loss of the finder's answers about indices, or about faces."""
    own = (labels[..., scenes.WHOLE] == is_face) & (labels[..., scenes.HEIGHT] > 0)
    # Only the labels on the tile are worked out, which is several times quicker.
    own &= torch.maximum(poses.at.real.abs(), poses.at.imag.abs()) < TILE * 0.6
    rows = own.float().argsort(1, descending=True)[:, : MOST_ON_TILE // (1 + is_face)]
    # The reader tells right-hand indices better, so the finder takes each for a left-hand one.
    to_centre, right_hand = centres - poses.at, labels[..., scenes.RIGHT_HAND] > 0
    to_centre = torch.where(right_hand, to_centre.conj() * poses.up.sgn().square(), to_centre)
    at, up, to_centre, legible, own = (
        each.gather(1, rows)
        for each in (poses.at, poses.up, to_centre, labels[..., scenes.LEGIBLE], own)
    )
    heat, counted, pose = _targets(at, torch.where(own, up, 1), to_centre, legible, is_face)
    surprise = functional.binary_cross_entropy_with_logits(answer[:, 0], heat, reduction="none")
    focal = surprise * (answer[:, 0].sigmoid() - heat).square() * counted
    misses = functional.smooth_l1_loss(answer[:, 1:-1], pose, reduction="none", beta=0.1)
    miss = misses[:, :-2].sum(1)
    if not is_face:
        # A Laplace likelihood, so that the finder says how well it knows the centre.
        error = answer[:, -1].clamp(-3, 2)
        miss = miss + 0.15 * (misses[:, -2:].sum(1) * (-error).exp() + 2 * error)
    return torch.add(4 * focal.sum(), (miss * heat * (heat > 0.25)).sum())


def _targets(
    at: Tensor, up: Tensor, to_centre: Tensor, legible: Tensor, is_face: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """Return for each cell the wanted heat, whether it counts, and the nearest pose."""
    cells = grid(CELLS, CELLS, legible.device).flatten() * network_spec.STRIDE
    height = up.abs() / (network_spec.FACE_HEIGHTS if is_face else 1)
    offset = at[..., None] - cells
    local = offset / up[..., None].sgn()
    shares = (0.25, 0.25) if is_face else (0.17, 0.11)
    along, across = ((height * share).clamp(2.2, 8)[..., None] for share in shares)
    bump = torch.exp(-0.5 * ((local.real / along) ** 2 + (local.imag / across) ** 2))
    bump = bump / bump.amax(2, keepdim=True).clamp(min=0.4)
    smallest, largest = network_spec.FINDER_HEIGHTS
    wanted = (height >= smallest) & (height <= largest)
    if is_face:
        wanted &= torch.maximum(at.real.abs(), at.imag.abs()) + height < TILE / 2
    excused = ~wanted & (height > smallest * 0.7) & (height < largest * 1.45)
    heat, nearest = (bump * (wanted * legible.sqrt())[..., None]).max(1)
    counted = (bump * excused[..., None]).amax(1) < 0.03
    shift = offset.gather(1, nearest[:, None])[:, 0] / network_spec.STRIDE
    # A whole face is the same either way up, so its angle is doubled.
    direction = (up.sgn().square() if is_face else up.sgn()).gather(1, nearest)
    centre = (to_centre / height).gather(1, nearest)
    size = (height / network_spec.FINDER_HEIGHT).log().gather(1, nearest)
    pose = [shift.real, shift.imag, direction.real, direction.imag, size, centre.real, centre.imag]
    return heat, counted, torch.stack(pose, 1)


@torch.no_grad()
def proposals(finder: FinderNetwork, pictures: Pictures, count: int, device: torch.device) -> Poses:
    """Return the finder's strongest proposals in every scene, right or wrong.

    Every eighth scene is also searched at twice the scale.
    """
    finder.eval()
    found, every = [], torch.arange(pictures.count, device=device)
    for shrink, numbers in ((2, every), (1, every[::8])):
        side = scenes.SIDE // shrink
        points = grid(side, side, device)[None] * shrink + scenes.SIDE * (0.5 + 0.5j)
        for scene in torch.split(numbers, count):
            pixels = degrade(
                pictures.sample(scene, points, torch.full_like(scene, shrink > 1)), 0.9
            )
            for is_face, answer in enumerate(finder(pixels).chunk(2, 1)):
                found.append(_peaks(answer, scene, shrink, bool(is_face)))
    return Poses.joined(found)


def _peaks(answer: Tensor, scene: Tensor, zoom: float, is_face: bool) -> Poses:
    """Return the poses at the highest peaks of the finder's heat."""
    heat = answer[:, 0].sigmoid()
    peaks = heat * (heat == functional.max_pool2d(heat, 3, 1, 1))
    cell = peaks.flatten(1).topk(PROPOSALS[is_face]).indices.flatten()
    row = torch.arange(len(scene), device=scene.device).repeat_interleave(PROPOSALS[is_face])
    y, x = cell // heat.shape[2], cell % heat.shape[2]
    dx, dy, direction_x, direction_y, size = answer[row, 1:6, y, x].T.clamp(-3, 3)
    at = torch.complex(x + 0.5 + dx, y + 0.5 + dy) * network_spec.STRIDE
    direction = (torch.complex(direction_x, direction_y) + 1e-6).sgn()
    up = (
        (direction.sqrt() * network_spec.FACE_HEIGHTS if is_face else direction)
        * size.exp()
        * network_spec.FINDER_HEIGHT
    )
    return Poses(scene[row], at * zoom, up * zoom)
