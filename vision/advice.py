"""What a person setting the camera up should change."""

import statistics
from typing import Literal

import numpy as np

from vision import doubts
from vision.glance import BLURRED_EDGE, edge_width, thumbnail
from vision.pixels import Picture, Point
from vision.sightings import Reading
from vision.silhouette import mask_of

LEAST_INDEX = 26
"""In pixels."""
DARKEST = 80
BURNT, BURNT_SHARE, WASHED_INK = 248, 0.002, 0.62

Caution = Literal["glare", "blur", "small", "dark", "tint"]


def cautions(picture: Picture, reading: Reading) -> list[Caution]:
    """What makes this picture hard to read. It should show some cards."""
    cards = reading.sightings
    height = statistics.median(card.height for card in cards) if cards else None
    blur = doubts.softness(picture, cards) if cards else 0
    if not cards and "unexplained" in reading.causes:
        blur = edge_width(picture) / (1.5 * LEAST_INDEX)
    found: dict[Caution, object] = {
        "glare": glare(picture, reading) is not None,
        "blur": blur > 0.8 * BLURRED_EDGE,
        "small": height and height < LEAST_INDEX,
        "dark": thumbnail(picture).max() < DARKEST,
        "tint": "tint" in reading.causes,
    }
    return [caution for caution, present in found.items() if present]


def glare(picture: Picture, reading: Reading) -> Point | None:
    """Where ink is washed pale, or a patch of table is burnt out."""
    for index in (index for card in reading.sightings for index in card.indices):
        patch = doubts.index_patch(picture, index)
        if np.percentile(patch.min(axis=2), 2) > WASHED_INK * np.percentile(patch, 90):
            return index.at
    small = thumbnail(picture)
    scale = small.shape[1] / picture.shape[1]
    cards = mask_of(reading.sightings, 1.25, scale, small.shape[:2])
    rows, columns = np.nonzero((small.min(axis=2) > BURNT) & ~cards)
    if len(rows) < BURNT_SHARE * cards.size:
        return None
    return complex(np.median(columns) / scale, np.median(rows) / scale)
