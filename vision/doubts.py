"""What light and focus do to cards, which is a reason for doubt whatever their indices say."""

import statistics
from collections.abc import Sequence

import numpy as np

from vision.glance import edge_width, paper_colour
from vision.indices import Index, Pyramid
from vision.pixels import Box, Floats, Picture
from vision.sightings import Sighting

SOFT_EDGE = 0.2
"""Of an index's height. Beyond it, indices are missed or misread."""
STRONG_TINT = 0.42
"""The paper's weakest colour as a share of its strongest. Under it, red looks like black."""


def index_patch(picture: Picture, index: Index) -> Picture:
    """The index, upright, at the picture's own scale."""
    size = round(index.height * 0.6), round(index.height * 1.2)
    return Pyramid(picture).upright(index.at, index.up * 1j / index.height, *size)


def softness(picture: Picture, cards: Sequence[Sighting]) -> float:
    """How wide the cards' sharpest edges are, as a share of an index's height."""
    boxes = ((Box.around([c.indices[0].at], 1.2 * c.height), c.height) for c in cards)
    return statistics.median(edge_width(box.cut(picture)) / height for box, height in boxes)


def is_on(picture: Picture, card: Sighting, paper: Floats) -> bool:
    """Whether its index stands on such paper, in shadow or not."""
    shares = paper_colour([index_patch(picture, card.indices[0])]) / np.maximum(paper, 1)
    return bool(shares.min() > 0.5 and shares.min() > 0.8 * shares.max())


def is_tinted(paper: Floats) -> bool:
    return bool(paper.min() < STRONG_TINT * paper.max())
