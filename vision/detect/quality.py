"""Judges the light, focus and distance of a picture, so that people can be told what to change."""

import statistics
from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from vision.detect.cards import DetectedCard, Detection
from vision.detect.pyramid import Pyramid
from vision.pixels import Box, Floats, Picture, Point, grey, resized

LEAST_INDEX = 26
"""The height in pixels below which an index is too small to read well."""
SOFT_EDGE = 0.2
"""An edge wider than this share of an index's height runs its strokes together."""
STRONG_TINT = 0.5
"""The least share of the paper's strongest colour that its weakest may have.

In a stronger tint, red ink looks black.
"""
BLACK, DARKEST, BURNT = 25, 80, 248
WASHED_INK = 0.62
"""Ink that is lighter than this share of the paper's level is washed out by glare."""
PAPER_PERCENTILE, STEEPEST_SHARE, OVERVIEW_WIDTH = 85, 0.003, 240

Caution = Literal["glare", "blur", "small", "dark", "tint"]
"""A fault of the picture that people can mend."""


def cautions(picture: Picture, detection: Detection) -> list[Caution]:
    """Return what makes this picture hard to read. It should show some cards."""
    cards = detection.cards or detection.uncounted
    found: dict[Caution, object] = {
        "glare": glare(picture, detection.cards) is not None,
        "blur": cards and is_blurred(picture, cards),
        "small": cards and statistics.median(card.index_height for card in cards) < LEAST_INDEX,
        "dark": is_dark(picture) if cards else is_black(picture),
        "tint": cards and is_tinted(picture, cards),
    }
    return [caution for caution, present in found.items() if present]


def overview(picture: Picture) -> Picture:
    """Return a copy that is too small to read a card in."""
    return resized(picture, OVERVIEW_WIDTH, picture.shape[0] * OVERVIEW_WIDTH / picture.shape[1])


def is_black(picture: Picture) -> bool:
    """Say whether the picture is too dark even for a dark cloth with no card on it."""
    return bool(overview(picture).max() < BLACK)


def is_dark(picture: Picture) -> bool:
    """Say whether the picture is too dark to read cards in."""
    return bool(overview(picture).max() < DARKEST)


def is_blurred(picture: Picture, cards: Sequence[DetectedCard]) -> bool:
    """Say whether the edges of these cards' print are too soft for its size."""
    boxes = ((Box.around([c.patches[0].at], c.patches[0].height), c.index_height) for c in cards)
    return statistics.median(edge_width(box.cut(picture)) / h for box, h in boxes) > SOFT_EDGE


def is_tinted(picture: Picture, cards: Sequence[DetectedCard]) -> bool:
    """Say whether the light on these cards is too strongly coloured."""
    paper = paper_colour_of(picture, cards)
    return bool(paper.min() < STRONG_TINT * paper.max())


def glare(picture: Picture, cards: Sequence[DetectedCard]) -> Point | None:
    """Return a place where ink is washed pale or the table is burnt out, or None."""
    for card in cards:
        crop = _first_patch(picture, card)
        if np.percentile(crop.min(axis=2), 2) > WASHED_INK * paper_colour([crop]).max():
            return card.patches[0].at
    small = overview(picture)
    scale, burnt = small.shape[1] / picture.shape[1], small.min(axis=2) > BURNT
    rows, columns = np.nonzero(burnt & ~mask_of(cards, scale, burnt.shape))
    if len(rows) < STEEPEST_SHARE * burnt.size:
        return None
    return complex(np.median(columns) / scale, np.median(rows) / scale)


def mask_of(cards: Sequence[DetectedCard], scale: float, shape: tuple[int, ...]) -> Picture:
    """Return where the cards lie, generously, in a copy of the picture at that scale."""
    mask = np.zeros(shape[:2], np.uint8)
    for card in cards:
        outline = np.array([(p.real, p.imag) for p in card.outline()]) * scale
        cv2.fillConvexPoly(mask, outline.round().astype(np.int32), (1,))
    return np.asarray(cv2.dilate(mask, np.ones((5, 5), np.uint8)) > 0)


def edge_width(picture: Picture) -> float:
    """Return how many pixels the steepest edges take to rise, in the worst direction."""
    if min(picture.shape[:2]) < 2:
        return 0
    plane = grey(picture).astype(np.int16)
    low, high = np.percentile(plane, (1, 99))
    steps = (
        (plane[:, 1:] - plane[:, :-1], 1),
        (plane[1:] - plane[:-1], 1),
        (plane[1:, 1:] - plane[:-1, :-1], 2**0.5),
        (plane[1:, :-1] - plane[:-1, 1:], 2**0.5),
    )
    slopes = (np.quantile(abs(step), 1 - STEEPEST_SHARE) / length for step, length in steps)
    return float((high - low) / max(1, min(slopes)))


def paper_colour_of(picture: Picture, cards: Sequence[DetectedCard]) -> Floats:
    """Return the colour of these cards' paper, as blue, green and red."""
    return paper_colour([_first_patch(picture, card) for card in cards])


def paper_colour(crops: Sequence[Picture]) -> Floats:
    """Return the colour of cards, from pieces of them that are mostly paper."""
    levels = [np.percentile(crop, PAPER_PERCENTILE, axis=(0, 1)) for crop in crops]
    return np.asarray(np.median(levels, axis=0))


def _first_patch(picture: Picture, card: DetectedCard) -> Picture:
    """Return a small upright crop of a card's clearest patch."""
    patch = card.patches[0]
    return Pyramid(picture).upright(
        patch.at, patch.up * 1j / LEAST_INDEX, LEAST_INDEX // 2, LEAST_INDEX
    )
