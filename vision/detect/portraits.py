"""Small pictures of jokers, which tell 大王 from 小王 in decks whose corners do not."""

from typing import Annotated

import cv2
import numpy as np
from pydantic import AfterValidator

from vision.detect.cards import DetectedCard
from vision.detect.pyramid import Pyramid
from vision.documents import StoredPicture
from vision.pixels import Floats, Picture

# Taught decks and `jokers.json` hold portraits of this form.
COLUMNS, ROWS = 32, 44
REACH = 24
"""How far a portrait's corner index lies from its middle, in pixels."""
MIDDLE = np.s_[7:-7, 6:-6]
PAPER_PERCENTILE, COLOURED = 88, 0.25


def _of_portrait_size(picture: Picture) -> Picture:
    if picture.shape[:2] != (ROWS, COLUMNS):
        raise ValueError(f"must be {COLUMNS}x{ROWS} pixels")
    return picture


Portrait = Annotated[StoredPicture, AfterValidator(_of_portrait_size)]
"""A small colour picture of the middle of a joker."""


def portrait(picture: Picture, joker: DetectedCard) -> Picture:
    """Return the middle of a joker, upright or upside down."""
    step = joker.up * 1j * abs(joker.span) / REACH
    crop = Pyramid(picture).upright(joker.centre, step, COLUMNS, ROWS)
    return cv2.GaussianBlur(crop, (0, 0), 1)


def colourfulness(figure: Picture) -> float:
    """Return the share of a portrait's middle that is printed in colour."""
    return float((np.ptp(_on_white(figure)[MIDDLE], axis=2) > COLOURED).mean())


def difference(one: Picture, other: Picture) -> float:
    """Return how much two portraits differ, either way up and allowing for a poor cut."""
    first, second = (cv2.GaussianBlur(_on_white(each), (0, 0), 1) for each in (one, other))
    directions = (second[MIDDLE], second[::-1, ::-1][MIDDLE].copy())
    least = min(
        cv2.matchTemplate(first, direction, cv2.TM_SQDIFF).min() for direction in directions
    )
    return float(np.sqrt(max(least, 0) / directions[0].size))


def _on_white(figure: Picture) -> Floats:
    """Return the picture with its paper scaled to 1, which cancels the colour of the light."""
    paper = np.percentile(figure, PAPER_PERCENTILE, axis=(0, 1))
    return np.asarray(np.minimum(figure / (paper + 1), 1), np.float32)
