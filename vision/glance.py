"""Cheap judgements of a frame, most from a thumbnail: what changed, and is it sharp."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.pixels import Box, Floats, Picture, grey

THUMBNAIL_WIDTH = 240
CHANGE = 22
"""In grey levels; several times a cheap sensor's noise in one thumbnail pixel."""
LEAST_CHANGED = 3
BLURRED_EDGE = 0.2
"""An edge wider than this share of an index's height runs its strokes together."""


def thumbnail(picture: Picture) -> Picture:
    rows = max(1, round(picture.shape[0] * THUMBNAIL_WIDTH / picture.shape[1]))
    # Averaging a sample of the pixels costs a tenth as much as averaging them all.
    sample = cv2.resize(picture, (2 * THUMBNAIL_WIDTH, 2 * rows), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(sample, (THUMBNAIL_WIDTH, rows), interpolation=cv2.INTER_AREA)


def changes(one: Picture, other: Picture) -> Picture:
    """A mask of the pixels that differ."""
    return cv2.bitwise_not(cv2.inRange(cv2.absdiff(one, other), (0,) * 3, (CHANGE,) * 3))


def differ(one: Picture, other: Picture) -> bool:
    return one is not other and cv2.countNonZero(changes(one, other)) >= LEAST_CHANGED


def bounds(mask: Picture) -> Box:
    left, top, width, height = cv2.boundingRect(mask)
    return Box(left, top, left + width, top + height)


def edge_width(picture: Picture) -> float:
    """How many pixels the steepest edges take to rise, in the direction where that is most."""
    plane = grey(picture).astype(np.int16)
    low, high = np.percentile(plane[::3, ::3], (1, 99))
    if high - low < 40 or min(plane.shape) < 8:
        return 0
    steps = (
        (plane[:, 1:] - plane[:, :-1], 1),
        (plane[1:] - plane[:-1], 1),
        (plane[1:, 1:] - plane[:-1, :-1], 2**0.5),
        (plane[1:, :-1] - plane[:-1, 1:], 2**0.5),
    )
    slopes = (_steepest(step) / length for step, length in steps)
    return float((high - low) / max(1, min(slopes)))


def _steepest(steps: Picture) -> float:
    counts = cv2.calcHist([cv2.convertScaleAbs(steps)], [0], None, [256], [0, 256]).ravel()
    return 255 - float(np.searchsorted(counts[::-1].cumsum(), 0.003 * steps.size))


def paper_colour(patches: Sequence[Picture]) -> Floats:
    """Of cards, from pieces of them that are mostly paper."""
    return np.asarray(np.median([np.percentile(p, 85, axis=(0, 1)) for p in patches], axis=0))
