"""Runs the three networks: the finder, the reader and the segmenter."""

import cmath
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.chances import sigmoid
from vision.detect import shapes
from vision.detect.patches import Patch, Spot, first_of_each, on_print
from vision.detect.pyramid import Pyramid
from vision.names import PACK, RANKS, SUITS
from vision.pixels import Floats, Picture

FAINTEST = 0.12
"""What the finder or the reader gives a lesser chance than this is dropped."""
SETTLED = 0.97
"""A reading of this clarity needs no second look."""
MOST_PROPOSALS, BATCH = 300, 16
BAND_PIXELS, BAND_MARGIN = 1_100_000, 96
"""The margin is in rows, and is more than the finder sees round a point."""
WHITE, MOST_GAIN = 230, 6

RANK_OF = [shapes.JOKER_RANK if c in shapes.JOKER_SUITS else RANKS.index(c[1]) for c in PACK]
SUIT_OF = [SUITS.index(shapes.JOKER_SUITS.get(card, card[0])) for card in PACK]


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
        self._folder = folder

    def segment(self, picture: Picture) -> Floats:
        """Return the chance of each `Kind`, by row and column of `STRIDE` pixels."""
        rows, columns = (max(1, side // shapes.STRIDE) for side in picture.shape[:2])
        logits = self._run("segmenter", _prepared(picture)[None])[0][0, :, :rows, :columns]
        odds = np.exp(logits - logits.max(axis=0))
        return np.ascontiguousarray((odds / odds.sum(axis=0)).transpose(1, 2, 0))

    def propose(self, pyramid: Pyramid, shrink: float) -> list[Spot]:
        """Return likely spots of cards whose index is about `shrink` times `FINDER_HEIGHT`."""
        if min(pyramid.levels[0].shape[:2]) < shapes.FINDER_HEIGHTS[0] * shrink:
            return []
        of_indices, of_faces = np.split(self._find(_prepared(pyramid.shrunk(shrink))), 2)
        return _spots(of_indices, shrink, whole=False) + _spots(of_faces, shrink, whole=True)

    def read(self, pyramid: Pyramid, spots: Sequence[Spot]) -> list[Patch]:
        """Read each spot and, unless that settles it, again from where the first look put it."""
        first = [patch for patch in self._look(pyramid, spots) if patch.presence > FAINTEST**2]
        again = [patch for patch in first if patch.clarity < SETTLED]
        patches = [patch for patch in first if patch not in again] + self._look(pyramid, again)
        return [patch for patch in patches if patch.presence > FAINTEST]

    def _run(self, network: str, pixels: Picture) -> list[Floats]:
        return list(open_model(self._folder / f"{network}.onnx").run(None, {"pixels": pixels}))

    def _find(self, picture: Picture) -> Floats:
        """Run the finder. A large picture goes in bands, or it would take 100 MB at once."""
        rows, columns = picture.shape[:2]
        band = max(BAND_PIXELS // columns // BAND_MARGIN, 2) * BAND_MARGIN
        answers = []
        for top in range(0, rows, band):
            start = max(0, top - BAND_MARGIN)
            answer = self._run("finder", picture[None, start : top + band + BAND_MARGIN])[0][0]
            answers.append(answer[:, (top - start) // shapes.STRIDE :][:, : band // shapes.STRIDE])
        return np.concatenate(answers, axis=1)

    def _look(self, pyramid: Pyramid, spots: Sequence[Spot]) -> list[Patch]:
        patches: list[Patch] = []
        size = shapes.CROP_COLUMNS, shapes.CROP_ROWS
        for batch in (spots[at : at + BATCH] for at in range(0, len(spots), BATCH)):
            crops = [pyramid.upright(s.at, s.up * 1j / shapes.CROP_INDEX, *size) for s in batch]
            patches += map(_patch, batch, *self._run("reader", np.stack(crops)))
        return patches


def _prepared(picture: Picture) -> Picture:
    """Return the picture brightened if dim, and padded to a size that the strides divide."""
    gain = WHITE / max(int(picture[:: shapes.STRIDE, :: shapes.STRIDE].max()), WHITE / MOST_GAIN)
    picture = cv2.convertScaleAbs(picture, alpha=gain) if gain > 1 else picture
    down, across = (-side % shapes.MULTIPLE for side in picture.shape[:2])
    return cv2.copyMakeBorder(picture, 0, down, 0, across, cv2.BORDER_REPLICATE)


def _spots(answer: Floats, shrink: float, whole: bool) -> list[Spot]:
    heat = sigmoid(answer[0])
    rows, columns = np.nonzero(heat > FAINTEST)
    warmest = np.argsort(-heat[rows, columns], kind="stable")[: shapes.STRIDE * MOST_PROPOSALS]
    rows, columns = rows[warmest], columns[warmest]
    _, dx, dy, way_x, way_y, size = answer[:, rows, columns].astype(float)
    at = (columns + 0.5 + dx + 1j * (rows + 0.5 + dy)) * shapes.STRIDE * shrink
    up = np.exp(size + 1j * np.arctan2(way_y, way_x) / (1 + whole)) * shapes.FINDER_HEIGHT * shrink
    up *= shapes.FACE_HEIGHTS if whole else 1
    # Peaks of the heat would not do: in a tight fan they are two cells apart.
    kept = first_of_each(on_print(at - at[:, None], up[:, None]))[:MOST_PROPOSALS]
    return [
        Spot(complex(at[n]), complex(up[n]), float(heat[rows[n], columns[n]]), whole) for n in kept
    ]


def _patch(spot: Spot, answer: Floats, features: Floats) -> Patch:
    along, across, grow, turn = answer[shapes.CORRECTION].clip(-1, 1).tolist()
    at, up = spot.at + complex(along, across) * spot.up, spot.up * cmath.exp(complex(grow, turn))
    odds = np.exp(answer[shapes.RANK][RANK_OF] + answer[shapes.SUIT][SUIT_OF], dtype=np.float64)
    asked = [shapes.IS_FACE if spot.whole else shapes.IS_INDEX, shapes.RIGHT_HAND]
    presence, right_hand = sigmoid(answer[asked]).tolist()
    embedding = features / (np.linalg.norm(features) or 1)
    return Patch(at, up, spot.heat, spot.whole, presence, odds / odds.sum(), right_hand, embedding)
