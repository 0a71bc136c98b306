"""The reader's batches and loss: true indices and faces, near misses, and false alarms."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.detect import network_spec
from vision.detect.networks import RANK_OF, SUIT_OF
from vision.names import JOKERS, PACK
from vision.training import scenes
from vision.training.augmentation import degrade
from vision.training.corpus import Corpus, Poses, grid, normal, some, uniform
from vision.training.networks import ReaderNetwork

# Misfits: up to the first a pose is on an index, and beyond the second it is on none.
ON, OFF = 1.0, 1.7
SMALLEST, LARGEST = 15, 84
FACE_HEIGHTS = 30, 190
UNTRIED_ERROR = 0.05
MOST_BEND = 0.035
"""In index heights."""
ANYWHERE = 16
"""How many random places of each scene are tried, since real pictures give other false alarms."""


class HardExamplePool:
    """Examples that are drawn more often while the reader gets them wrong."""

    def __init__(self, poses: Poses, floor: float) -> None:
        self.poses, self._floor = poses, floor
        self._error = torch.full((len(poses),), UNTRIED_ERROR, device=poses.at.device)
        self._drawn = poses.scene[:0]

    def draw(self, count: int) -> Poses:
        """Return random examples, favouring those with large errors."""
        return self.take(torch.multinomial(self._error + self._floor, count, replacement=True))

    def take(self, rows: Tensor) -> Poses:
        """Return these examples, and remember them for `mark`."""
        self._drawn = rows
        return self.poses[rows]

    def mark(self, errors: Tensor) -> None:
        """Note the reader's errors on the examples that were last drawn or taken."""
        self._error[self._drawn] = errors.detach().clamp(max=1)


class ReaderTrainer:
    """Cuts the reader's batches from a corpus, at its labels and at the finder's proposals."""

    def __init__(self, corpus: Corpus, proposals: Poses) -> None:
        is_face = corpus.labels[..., scenes.WHOLE] > 0
        joker = corpus.labels[..., scenes.CARD] >= PACK.index(JOKERS[0])
        self.corpus, self.indices = corpus, corpus.select(SMALLEST, LARGEST, ~is_face)
        # Jokers are drawn more often, since a whole face is mostly read to tell them.
        faces = (is_face, is_face & joker, is_face & joker)
        self.faces = Poses.joined([corpus.select(*FACE_HEIGHTS, each) for each in faces])
        device, proposals = corpus.labels.device, Poses.joined([proposals, _anywhere(corpus)])
        chunks = torch.split(torch.arange(len(proposals), device=device), 20_000)
        misfit = torch.cat([self._nearest(proposals[chunk])[0] for chunk in chunks])
        self.hits = Poses.joined([proposals[misfit < OFF], some(self.indices, 1)])
        self.alarms, self.truths = (
            HardExamplePool(proposals[misfit >= OFF], 0.002),
            HardExamplePool(self.indices, 0.1),
        )
        self.ranks, self.suits = (
            torch.tensor(table, device=device) for table in (RANK_OF, SUIT_OF)
        )

    def _nearest(self, poses: Poses) -> tuple[Tensor, Tensor, Tensor]:
        """Return each pose's misfit to the nearest label, that label, and the correction to it."""
        every = self.corpus.poses(poses.scene)
        off = (every.at - poses.at[:, None]) / every.up
        ratio, is_face = (
            every.up / poses.up[:, None],
            self.corpus.labels[poses.scene, :, scenes.WHOLE],
        )
        # A whole face is the same either way up.
        twist = torch.where((is_face > 0) & (ratio.real < 0), -ratio, ratio).log()
        parts = [off.real / 0.25, off.imag / 0.17, twist.real / 0.36, twist.imag / 0.44]
        misfit, row = torch.stack(parts).abs().amax(0).min(1)
        at, twist = (each.gather(1, row[:, None])[:, 0] for each in (every.at, twist))
        shift = (at - poses.at) / poses.up
        correction = torch.stack([shift.real, shift.imag, twist.real, twist.imag], 1)
        return misfit, self.corpus.labels[poses.scene, row], correction

    def _strays(self, count: int) -> Poses:
        """Return near misses: indices turned or slid off their place, and the print round them."""
        near = some(self.indices, count)
        at, kind = near.at, uniform(near.at, 0, 1)
        turn = torch.randint(4, (count,), device=at.device) * (uniform(at, 0, 1) < 0.6)
        twist = torch.complex(normal(at, 0.35), turn * torch.pi / 2 + normal(at, 0.15)).exp()
        slid = torch.complex(normal(at, 0.5), normal(at, 0.3))
        inward = torch.complex(uniform(at, -3.5, 0.5), uniform(at, -0.5, 2.5))
        shift = torch.where(kind < 0.4, (1 - twist) / 4, torch.where(kind < 0.75, slid, inward))
        return Poses(near.scene, at + shift * near.up, near.up * twist)

    def crops(self, poses: Poses) -> Tensor:
        """Return the reader's crop at each pose, randomly slanted, bent and degraded."""
        flat = (
            grid(network_spec.CROP_ROWS, network_spec.CROP_COLUMNS, poses.at.device)
            / network_spec.CROP_INDEX
        )
        stretch, shear = (normal(poses.at, spread)[:, None, None] for spread in (0.13, 0.12))
        slanted = torch.complex(flat.real * stretch.exp(), flat.imag + flat.real * shear)
        slanted = slanted + _bends(poses.at)
        points = poses.at[:, None, None] + slanted * poses.up[:, None, None] * 1j
        large = poses.up.abs() > 2 * network_spec.CROP_INDEX
        crops = self.corpus.pictures.sample(poses.scene, points, large)
        return degrade(crops, 1.7)

    def loss(self, reader: ReaderNetwork, count: int) -> Tensor:
        """Return the reader's loss on a new batch of about `count` crops."""
        parts = [
            _jittered(self.alarms.draw(count // 4), 0.5),
            _jittered(self.truths.draw(count // 2), 0.85),
            _jittered(some(self.hits, count // 12), 0.3),
            _jittered(some(self.faces, count // 12), 0.6),
            self._strays(count // 12),
        ]
        poses = Poses.joined(parts)
        crops = self.crops(poses)
        with torch.autocast("cuda", torch.bfloat16, enabled=crops.is_cuda):
            answer = reader(crops)[0].float()
        presence, naming, posing = self._errors(answer, poses)
        self.alarms.mark(presence[: count // 4])
        self.truths.mark(naming[count // 4 : count // 4 + count // 2])
        return (2 * presence + naming + posing).mean()

    @torch.no_grad()
    def try_alarms(self, reader: ReaderNetwork, count: int) -> None:
        """Show the reader every false alarm once, so that the hard ones are drawn at once."""
        reader.eval()
        total = len(self.alarms.poses)
        # Every batch is full, since a GPU is tuned afresh for each size.
        for start in range(0, total, count):
            rows = torch.arange(start, start + count, device=self.ranks.device) % total
            poses = self.alarms.take(rows)
            self.alarms.mark(self._errors(reader(self.crops(poses))[0].float(), poses)[0])

    def _errors(self, answer: Tensor, poses: Poses) -> tuple[Tensor, Tensor, Tensor]:
        """Return each crop's losses for presence, for rank and suit, and for pose."""
        misfit, label, correction = self._nearest(poses)
        card = label[:, scenes.CARD].long()
        # A joker too small to spell would teach the reader that any smear is one.
        joker = self.ranks[card] == network_spec.JOKER_RANK
        big_enough = label[:, scenes.HEIGHT] > SMALLEST + 5 * joker
        legible = label[:, scenes.LEGIBLE] * (misfit < OFF) * big_enough
        decided = ((misfit < ON) & big_enough) | (misfit >= OFF)
        naming = _choice_error(answer[:, network_spec.RANK], self.ranks[card])
        naming = naming + _choice_error(answer[:, network_spec.SUIT], self.suits[card])
        posing = (answer[:, network_spec.CORRECTION] - correction.clamp(-1, 1)).abs().sum(1)
        posing = (
            posing + _yes_error(answer[:, network_spec.RIGHT_HAND], label[:, scenes.RIGHT_HAND]) / 2
        )
        weight = (legible + 0.25 * (legible > 0)).clamp(max=1)
        is_face = label[:, scenes.WHOLE]
        presence = _yes_error(answer[:, network_spec.IS_INDEX], legible * (1 - is_face))
        presence = presence + _yes_error(answer[:, network_spec.IS_FACE], legible * is_face)
        return presence * decided, naming * weight, posing * weight


def _anywhere(corpus: Corpus) -> Poses:
    scene = torch.arange(len(corpus.labels), device=corpus.labels.device).repeat(ANYWHERE)
    at = torch.complex(*(uniform(scene, 0, scenes.SIDE) for _ in range(2)))
    height = SMALLEST * (FACE_HEIGHTS[1] / SMALLEST) ** uniform(scene, 0, 1)
    return Poses(scene, at, torch.polar(height, uniform(scene, 0, 6.3)))


def _bends(like: Tensor) -> Tensor:
    """Return a smooth warp for each crop, as a bowed card or an unknown typeface gives."""
    knots = torch.randn(len(like), 2, 6, 5, device=like.device)
    knots *= uniform(like, -MOST_BEND, MOST_BEND).clamp(min=0)[:, None, None, None]
    size = network_spec.CROP_ROWS, network_spec.CROP_COLUMNS
    return torch.complex(*functional.interpolate(knots, size, mode="bilinear").unbind(1))


def _jittered(poses: Poses, strength: float) -> Poses:
    at = poses.at
    shift = torch.complex(normal(at, 0.075), normal(at, 0.05)) * strength
    twist = torch.complex(normal(at, 0.13), normal(at, 0.13)) * strength
    return Poses(poses.scene, at + shift * poses.up, poses.up * twist.exp())


def _choice_error(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits, wanted, reduction="none", label_smoothing=0.002)


def _yes_error(logit: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logit, wanted, reduction="none")
