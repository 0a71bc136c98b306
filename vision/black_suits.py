"""Tells a spade from a club by the card's large pips, where its small one leaves a doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np

from vision.indices import Pyramid
from vision.names import PACK
from vision.pixels import Floats, Picture, grey
from vision.render.pips import draw_pips
from vision.sightings import BORDER, Sighting, pooled

SCALE, SIDE = 40, 24
"""Pixels to an index height in the card's picture, and to a pip's side in the comparison."""
PIP_HEIGHTS = (0.55, 3.0)
"""In index heights."""
LEAST_LIKENESS, PLAIN_MARGIN = 0.8, 0.035
WEIGHT = 60.0
"""By how much pips that agree multiply the odds."""


def settled(pyramid: Pyramid, card: Sighting, cards: Sequence[Sighting]) -> Sighting:
    """The card with its large pips weighed in. One that is in no such doubt stays as it is."""
    rival = {"S": "C", "C": "S"}.get(card.card[0], "") + card.card[1]
    if card.sure or rival not in card.others:
        return card
    others = [other for other in cards if other is not card]
    margins = [margin for margin in _margins(pyramid, card, others) if abs(margin) > PLAIN_MARGIN]
    if not margins or min(margins) * max(margins) < 0:
        return card
    weights = np.ones(len(PACK))
    weights[PACK.index("SC"[margins[0] < 0] + card.card[1])] = WEIGHT ** (1 / len(card.corners))
    corners = tuple(
        corner._replace(print=replace(corner.print, odds=odds / odds.sum()))
        for corner in card.corners
        for odds in [corner.print.odds * weights]
    )
    return pooled(corners, card.margin)


def _margins(pyramid: Pyramid, card: Sighting, others: Sequence[Sighting]) -> Iterator[float]:
    """For each whole pip, how much more it is like a spade than like a club."""
    half, step = (card.span + BORDER) * SCALE, card.indices[0].up * 1j / SCALE
    if card.diagonal and not card.corners[0].right_hand:
        # The way between two corners is a better guide to the card's angle than either is.
        step = (card.centre - card.indices[0].at) / (card.span * SCALE)
    columns, rows = round(2 * half.real), round(2 * half.imag)
    face = grey(pyramid.upright(card.centre, step, columns, rows))
    ink = cv2.threshold(face, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    count, labels, stats, middles = cv2.connectedComponentsWithStats(ink)
    for label in range(1, count):
        left, top, width, height, _ = stats[label].tolist()
        at = card.centre + (complex(*middles[label]) - complex(columns, rows) / 2) * step
        sized = PIP_HEIGHTS[0] < height / SCALE < PIP_HEIGHTS[1] and 0.6 < width / height < 1.25
        if sized and (card.diagonal or not any(other.covers(at) for other in others)):
            pip = _normal(labels[top : top + height, left : left + width] == label)
            spade, club = (max(map(float, _patterns()[suit] @ pip)) for suit in "SC")
            if max(spade, club) > LEAST_LIKENESS:
                yield spade - club


def _normal(mask: Picture) -> Floats:
    small = cv2.resize(mask.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    centred = cv2.GaussianBlur(small, (0, 0), 0.7).ravel() - small.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))


@cache
def _patterns() -> dict[str, Floats]:
    """Forty shapes of each suit, both ways up."""
    drawn = [draw_pips(Random(seed)) for seed in range(40)]
    return {
        suit: np.array([_normal(pips[suit][::way] > 127) for pips in drawn for way in (1, -1)])
        for suit in "SC"
    }
