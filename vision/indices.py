"""Finds corner indices in a picture and names each, by running the two networks."""

import cmath
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision import shapes
from vision.names import JOKERS, PACK, RANKS, SUITS
from vision.pixels import Box, Floats, Picture, Point

LEAST_HEAT = 0.12
LEAST_PRESENCE = 0.1
MOST_PROPOSALS = 300
BAND_PIXELS, BAND_MARGIN = 1_100_000, 80
"""The margin is in rows, and is more than the finder sees round a point."""
HEAT_WEIGHT, USUAL_HEAT = 4.0, 0.4
"""The finder sees more of the card than the reader does, so its opinion counts too."""
JOKER_SUSPICION = 1.5
"""In log odds. The world has far more print and beading that resembles JOKER than training had."""
_RANK_OF = [shapes.JOKER_RANK if c in shapes.JOKER_SUITS else RANKS.index(c[1]) for c in PACK]
_SUIT_OF = [SUITS.index(shapes.JOKER_SUITS.get(card, card[0])) for card in PACK]


@dataclass(frozen=True, eq=False)
class Spot:
    """Where an index may be. `up` points to the top of the rank, and is as long as the index."""

    at: Point
    up: Point
    presence: float

    @property
    def height(self) -> float:
        return abs(self.up)

    def local(self, point: Point) -> Point:
        """Right and down from here as the index reads, in index heights."""
        return (point - self.at) / (self.up * 1j)

    def overlaps(self, other: "Spot", across: float = 0.24) -> bool:
        """Whether the other's middle or its rank lies on this one's print."""
        offsets = self.local(other.at), self.local(other.at + other.up / 4)
        return any(abs(offset.real) < across and abs(offset.imag) < 0.6 for offset in offsets)


@dataclass(frozen=True, eq=False)
class Index(Spot):
    odds: Floats = field(repr=False)
    """The chance of each card in `PACK`."""
    right_hand: float
    """The chance that it stands in a top right corner, as only four-index decks have."""
    features: Floats = field(repr=False)

    @property
    def card(self) -> str:
        return PACK[int(self.odds.argmax())]

    @property
    def was_read(self) -> bool:
        """False where it only marks the place of an unread card's index."""
        return bool(self.features.any())


class Pyramid:
    """A picture and its halvings, so that nothing is ever shrunk without being averaged."""

    def __init__(self, picture: Picture) -> None:
        self.levels = [picture]

    def level(self, shrink: float) -> tuple[Picture, int]:
        """The smallest halving that is shrunk by no more than `shrink`, and by how much it is."""
        depth = max(0, int(np.log2(shrink) + 1e-6))
        while len(self.levels) <= depth and min(self.levels[-1].shape[:2]) >= 4:
            last = self.levels[-1]
            even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
            self.levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        depth = min(depth, len(self.levels) - 1)
        return self.levels[depth], 2**depth

    def shrunk(self, shrink: float) -> Picture:
        picture, done = self.level(shrink)
        rest = done / shrink
        return picture if rest == 1 else cv2.resize(picture, None, fx=rest, fy=rest)

    def upright(self, at: Point, step: Point, columns: int, rows: int) -> Picture:
        """A crop centred on `at`, in which one pixel to the right is `step` in the picture."""
        picture, done = self.level(max(1, abs(step) * 1.05))
        step /= done
        first = at / done - (0.5 + 0.5j) - step * complex(columns - 1, rows - 1) / 2
        matrix = np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            picture, matrix, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


@cache
def open_model(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # One thread leaves the other cores to the screen and the bots.
    options.intra_op_num_threads = 1
    # An arena would keep the memory of the largest picture for good.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])


class Networks:
    def __init__(self, folder: Path = shapes.MODELS) -> None:
        self._finder = open_model(folder / "finder.onnx")
        self._reader = open_model(folder / "reader.onnx")

    def propose(self, pyramid: Pyramid, shrink: float) -> list[Spot]:
        """Likely spots for indices about `shrink` times the finder's favourite height."""
        if min(pyramid.levels[0].shape[:2]) < shapes.FINDER_HEIGHTS[0] * shrink:
            return []
        answer = self._find(_prepared(pyramid.shrunk(shrink)))
        heat = _sigmoid(answer[0])
        rows, columns = np.nonzero(heat > LEAST_HEAT)
        warmest = np.argsort(-heat[rows, columns], kind="stable")[: 8 * MOST_PROPOSALS]
        rows, columns = rows[warmest], columns[warmest]
        _, dx, dy, up_x, up_y, size = answer[:, rows, columns].astype(float)
        at = (columns + 0.5 + dx + 1j * (rows + 0.5 + dy)) * shapes.FINDER_STRIDE * shrink
        up = np.exp(size + 1j * np.arctan2(up_y, up_x)) * shapes.FINDER_HEIGHT * shrink
        return [
            Spot(complex(at[n]), complex(up[n]), float(heat[rows[n], columns[n]]))
            for n in _apart(at, up)[:MOST_PROPOSALS]
        ]

    def read(self, pyramid: Pyramid, spots: list[Spot]) -> list[Index]:
        """Look at each spot and, unless that settles it, again from where the look put it."""
        answers, features = self._look(pyramid, spots)
        spots = list(map(_corrected, spots, answers))
        found = list(map(_index, spots, answers, features))
        again = [row for row, index in enumerate(found) if _is_open(index, answers[row])]
        second = zip(again, *self._look(pyramid, [spots[row] for row in again]), strict=True)
        for row, answer, seen in second:
            pooled = 0.35 * answers[row] + 0.65 * answer
            found[row] = _index(_corrected(spots[row], answer), pooled, seen)
        return [index for index in found if index.presence > LEAST_PRESENCE]

    def _find(self, picture: Picture) -> Floats:
        """The finder's answer. A large picture goes in bands, or it would take 100 MB at once."""
        rows, columns = picture.shape[:2]
        band = max(BAND_PIXELS // columns // BAND_MARGIN, 4) * BAND_MARGIN
        answers = []
        for top in range(0, rows, band):
            start = max(0, top - BAND_MARGIN)
            pixels = picture[None, start : top + band + BAND_MARGIN]
            answer = self._finder.run(None, {"pixels": pixels})[0][0]
            own = answer[:, (top - start) // shapes.FINDER_STRIDE :]
            answers.append(own[:, : band // shapes.FINDER_STRIDE])
        return np.concatenate(answers, axis=1)

    def _look(self, pyramid: Pyramid, spots: list[Spot]) -> tuple[Floats, Floats]:
        if not spots:
            return np.zeros((0, shapes.CORRECTION.stop)), np.zeros((0, 0))
        size = shapes.CROP_COLUMNS, shapes.CROP_ROWS
        crops = np.stack(
            [pyramid.upright(s.at, s.up * 1j / shapes.CROP_INDEX, *size) for s in spots]
        )
        batches = (crops[at : at + 16] for at in range(0, len(crops), 16))
        answers, features = zip(
            *(self._reader.run(None, {"pixels": b}) for b in batches), strict=True
        )
        return np.concatenate(answers), np.concatenate(features)


def distinct(indices: list[Index]) -> list[Index]:
    """The surest of every set of readings of the same print."""
    kept: list[Index] = []
    for index in sorted(indices, key=lambda index: -index.presence * index.odds.max()):
        # A faint reading close beside a clear one is made of halves of two neighbours.
        across = 0.24 if index.presence > 0.9 or index.card in JOKERS else 0.42
        if not any(other.overlaps(index, across) or _share_a_word(other, index) for other in kept):
            kept.append(index)
    return kept


def _share_a_word(one: Index, other: Index) -> bool:
    """JOKER printed sideways reads as an index from either end."""
    offset, facing = one.local(other.at), (one.up / other.up).real < 0
    in_line = abs(offset.real) < 0.3 and abs(offset.imag) < 1.1
    return facing and in_line and one.card in JOKERS and other.card in JOKERS


def _apart(at: Floats, up: Floats) -> list[int]:
    """The first of each bunch. Peaks would not do: in a tight fan they are two cells apart."""
    kept, free = [], np.ones(len(at), bool)
    for number in range(len(at)):
        if free[number]:
            kept.append(number)
            offset = (at - at[number]) / up[number]
            free &= (np.abs(offset.imag) > 0.27) | (np.abs(offset.real) > 0.55)
    return kept


def _prepared(picture: Picture) -> Picture:
    """Brightened if dim, and padded to a size that the finder's strides divide."""
    brightest = int(picture[::8, ::8].max())
    if brightest < 200:
        picture = cv2.convertScaleAbs(picture, alpha=230 / max(brightest, 40))
    box = Box.of(picture)
    down, across = (-side % shapes.FINDER_MULTIPLE for side in (box.height, box.width))
    return cv2.copyMakeBorder(picture, 0, down, 0, across, cv2.BORDER_REPLICATE)


def _is_open(index: Index, answer: Floats) -> bool:
    well_aimed = np.abs(answer[shapes.CORRECTION]).max() < 0.08
    settled = well_aimed and index.presence * index.odds.max() > 0.98
    return index.presence > LEAST_PRESENCE / 4 and not settled


def _corrected(spot: Spot, answer: Floats) -> Spot:
    along, across, grow, turn = answer[shapes.CORRECTION].clip(-0.6, 0.6).tolist()
    at = spot.at + complex(along, across) * spot.up
    return Spot(at, spot.up * cmath.exp(complex(grow, turn)), spot.presence)


def _index(spot: Spot, answer: Floats, features: Floats) -> Index:
    odds = np.exp(answer[shapes.RANK][_RANK_OF] + answer[shapes.SUIT][_SUIT_OF], dtype=np.float64)
    odds /= odds.sum()
    present = answer[shapes.PRESENT] - JOKER_SUSPICION * odds[-2:].sum()
    present += HEAT_WEIGHT * (spot.presence - USUAL_HEAT)
    presence, right_hand = _sigmoid(np.array([present, answer[shapes.RIGHT_HAND]])).tolist()
    unit = features / (np.linalg.norm(features) + 1e-6)
    return Index(spot.at, spot.up, presence, odds, right_hand, unit)


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
