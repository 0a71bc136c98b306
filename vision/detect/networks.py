"""Runs the three networks: the finder, the reader and the segmenter."""

import cmath
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from vision.classifiers import EPSILON, sigmoid
from vision.detect import network_spec
from vision.detect.patches import Patch, PatchProposal, on_print, suppress_overlaps
from vision.detect.pyramid import Pyramid
from vision.names import PACK, RANKS, SUITS
from vision.pixels import Box, Floats, Picture

FAINTEST, LEAST_HEAT = 0.12, 0.2
"""The least chance from the reader, and the least heat from the finder, that are kept."""
SETTLED = 0.97
"""A reading with this confidence needs no second look."""
FIRST_LOOK, SECOND_LOOKS = np.array([0]), np.array([0.07 + 0.05j, -0.07 - 0.05j])
"""How each crop of a look is enlarged and turned, as complex logarithms that add up to 0."""
_MIDDLE = slice(14, 50, 4), slice(12, 36, 4)
MOST_PROPOSALS, BATCH = 300, 16
BAND_PIXELS, BAND_MARGIN = 1_100_000, 128
"""The size of the bands that a large picture is cut into, and the rows by which they overlap.

The overlap is more than the finder sees round a point.
"""
WHITE, MOST_GAIN = 230, 6
"""A dim picture is brightened until its lightest level is `WHITE`, by at most `MOST_GAIN`."""
FACE_CENTRE_ERROR = 0.05
"""The assumed error of a whole face's centre, which the finder does not estimate."""

RANK_OF = [
    network_spec.JOKER_RANK if c in network_spec.JOKER_SUITS else RANKS.index(c[1]) for c in PACK
]
"""For each card of `PACK`, its place among the reader's ranks. `SUIT_OF` is the same for suits."""
SUIT_OF = [SUITS.index(network_spec.JOKER_SUITS.get(card, card[0])) for card in PACK]


@cache
def open_model(path: Path) -> onnxruntime.InferenceSession:
    """Load an ONNX model. Each file is loaded only once."""
    options = onnxruntime.SessionOptions()
    # One thread leaves the other cores to the screen and the bots.
    options.intra_op_num_threads = 1
    # An arena would keep the memory of the largest picture for good.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])


class Networks:
    """Runs the models in one folder, and turns their raw answers into proposals and patches."""

    def __init__(self, folder: Path = network_spec.MODELS) -> None:
        self._folder = folder

    def segment(self, picture: Picture, cells: Box) -> Floats:
        """Return the chance of each `SegmentClass` in these cells of `STRIDE` pixels square."""
        part = _prepared(cells.scaled(network_spec.STRIDE).cut(picture), picture)
        logits = self.run("segmenter", part[None])[0][0, :, : cells.height, : cells.width]
        odds = np.exp(logits - logits.max(axis=0))
        return np.ascontiguousarray((odds / odds.sum(axis=0)).transpose(1, 2, 0))

    def propose(self, pyramid: Pyramid, shrink: float) -> list[PatchProposal]:
        """Run the finder for indices that are about `shrink` times `FINDER_HEIGHT` tall."""
        if min(pyramid.levels[0].shape[:2]) < network_spec.FINDER_HEIGHTS[0] * shrink:
            return []
        picture = pyramid.shrunk(shrink)
        of_indices, of_faces = np.split(self._find(_prepared(picture, picture)), 2)
        return _decode_proposals(of_indices, shrink, is_face=False) + _decode_proposals(
            of_faces, shrink, is_face=True
        )

    def read(self, pyramid: Pyramid, proposals: Sequence[PatchProposal]) -> list[Patch]:
        """Run the reader on each proposal, and return the patches that may be real.

        A doubtful proposal is read again at the pose that the first look gave it. That reading is
        the mean of two slightly different crops, since a phantom seldom survives a small shift.
        """
        first = [p for p in self._look(pyramid, proposals, FIRST_LOOK) if p.presence > FAINTEST**2]
        again = [patch for patch in first if patch.confidence < SETTLED]
        patches = [p for p in first if p not in again] + self._look(pyramid, again, SECOND_LOOKS)
        return [patch for patch in patches if patch.presence > FAINTEST]

    def run(self, network: str, pixels: Picture) -> list[Floats]:
        """Return one network's raw answers for a batch of pictures."""
        return list(open_model(self._folder / f"{network}.onnx").run(None, {"pixels": pixels}))

    def _find(self, picture: Picture) -> Floats:
        """Run the finder. A large picture goes in bands, or it would take 100 MB at once."""
        rows, columns = picture.shape[:2]
        band = max(BAND_PIXELS // columns // BAND_MARGIN, 2) * BAND_MARGIN
        answers = []
        for top in range(0, rows, band):
            start = max(0, top - BAND_MARGIN)
            answer = self.run("finder", picture[None, start : top + band + BAND_MARGIN])[0][0]
            answers.append(
                answer[:, (top - start) // network_spec.STRIDE :][:, : band // network_spec.STRIDE]
            )
        return np.concatenate(answers, axis=1)

    def _look(
        self, pyramid: Pyramid, proposals: Sequence[PatchProposal], twists: Floats
    ) -> list[Patch]:
        """Read each proposal as the mean of its crops, one for each of the `twists`."""
        patches: list[Patch] = []
        size, count = (network_spec.CROP_COLUMNS, network_spec.CROP_ROWS), BATCH // len(twists)
        steps = 1j * np.exp(twists) / network_spec.CROP_INDEX
        for batch in (proposals[at : at + count] for at in range(0, len(proposals), count)):
            crops = np.stack([pyramid.upright(s.at, s.up * x, *size) for x in steps for s in batch])
            answers, features = (
                each.reshape(len(twists), len(batch), -1).mean(axis=0)
                for each in self.run("reader", crops)
            )
            backgrounds = np.log1p(np.median(crops[: len(batch), *_MIDDLE], axis=(1, 2)))
            patches += _patches(batch, answers, features, backgrounds)
        return patches


def _prepared(picture: Picture, whole: Picture) -> Picture:
    """Return the picture brightened if the `is_face` is dim, and padded to suit the strides."""
    gain = WHITE / max(
        int(whole[:: network_spec.STRIDE, :: network_spec.STRIDE].max()), WHITE / MOST_GAIN
    )
    picture = cv2.convertScaleAbs(picture, alpha=gain) if gain > 1 else picture
    down, across = (-side % network_spec.MULTIPLE for side in picture.shape[:2])
    return cv2.copyMakeBorder(picture, 0, down, 0, across, cv2.BORDER_REPLICATE)


def _decode_proposals(answer: Floats, shrink: float, is_face: bool) -> list[PatchProposal]:
    """Turn the finder's maps for indices, or for faces, into proposals that do not overlap."""
    heat = sigmoid(answer[0])
    ys, xs = np.nonzero(heat > LEAST_HEAT)
    warmest = np.argsort(-heat[ys, xs], kind="stable")[: network_spec.STRIDE * MOST_PROPOSALS]
    ys, xs = ys[warmest], xs[warmest]
    _, dx, dy, direction_x, direction_y, size, in_x, in_y, error = answer[:, ys, xs].astype(float)
    at = (xs + 0.5 + dx + 1j * (ys + 0.5 + dy)) * network_spec.STRIDE * shrink
    up = (
        np.exp(size + 1j * np.arctan2(direction_y, direction_x) / (1 + is_face))
        * network_spec.FINDER_HEIGHT
        * shrink
    )
    to_centre, centre_error = (in_x + 1j * in_y) * abs(up), np.exp(error)
    if is_face:
        up, to_centre, centre_error = (
            up * network_spec.FACE_HEIGHTS,
            0 * at,
            np.full(len(at), FACE_CENTRE_ERROR),
        )
    # Taking peaks of the heat would merge the indices of a tight fan, which are two cells apart.
    kept = suppress_overlaps(on_print(at - at[:, None], up[:, None]))[:MOST_PROPOSALS]
    columns = at, up, heat[ys, xs], np.full(len(at), is_face), to_centre, centre_error
    return list(map(PatchProposal, *(column[kept].tolist() for column in columns)))


def _patches(
    proposals: Sequence[PatchProposal], answers: Floats, features: Floats, backgrounds: Floats
) -> Iterator[Patch]:
    """Turn the reader's answers into patches, at the poses that the reader corrected."""
    ranks, suits = (
        answers[:, network_spec.RANK][:, RANK_OF],
        answers[:, network_spec.SUIT][:, SUIT_OF],
    )
    odds = np.exp(ranks + suits, dtype=np.float64)
    odds /= odds.sum(axis=1, keepdims=True)
    embeddings = features / (np.linalg.norm(features, axis=1, keepdims=True) + EPSILON)
    corrections, chances = (
        answers[:, network_spec.CORRECTION].clip(-1, 1).tolist(),
        sigmoid(answers),
    )
    for n, (proposal, (along, across, grow, turn)) in enumerate(
        zip(proposals, corrections, strict=True)
    ):
        at = proposal.at + complex(along, across) * proposal.up
        yield Patch(
            at=at,
            up=proposal.up * cmath.exp(complex(grow, turn)),
            heat=proposal.heat,
            is_face=proposal.is_face,
            to_centre=proposal.to_centre,
            centre_error=proposal.centre_error,
            presence=float(
                chances[n, network_spec.IS_FACE if proposal.is_face else network_spec.IS_INDEX]
            ),
            odds=odds[n],
            right_hand=float(chances[n, network_spec.RIGHT_HAND]),
            embedding=embeddings[n],
            background=backgrounds[n],
        )
