"""Cheap judgements of a frame, most from a thumbnail: what changed, what is table, is it sharp."""

from functools import cached_property

import cv2
import numpy as np

from vision.pixels import Box, Floats, Picture, grey

THUMBNAIL_WIDTH = 240
CHANGE = 22
"""In grey levels; several times a cheap sensor's noise in one thumbnail pixel."""
LEAST_CHANGED = 3
BLURRED_EDGE = 0.2
"""An edge wider than this share of an index's height runs its strokes together."""
RIM = 12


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


class Glance:
    """One thumbnail against the empty table's. Each mask is worked out only when asked for."""

    def __init__(self, small: Picture, table: Picture, paper: tuple[float, ...]) -> None:
        self.small, self._table, self._paper = small, table, paper

    @cached_property
    def _light(self) -> Floats:
        """How the light has changed since calibration; most of the picture is always table."""
        ratios = (self.small[::6, ::6] + 8.0) / (self._table[::6, ::6] + 8.0)
        return np.asarray(np.median(ratios.reshape(-1, 3), axis=0), np.float32)

    def _like(self, expected: Floats, tint: float, darkest: float, brightest: float) -> Picture:
        """The same colour, under more or less light."""
        ratio = cv2.log((self.small + np.float32(8)) / ((expected + np.float32(8)) * self._light))
        blue, green, red = cv2.split(ratio)
        spread = cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red)
        return np.asarray((spread < tint) & (green > np.log(darkest)) & (green < np.log(brightest)))

    @cached_property
    def bare(self) -> Picture:
        """Where the table itself shows, shaded or not."""
        return self._like(self._table, 0.22, 0.55, 1.3)

    @cached_property
    def paper(self) -> Picture:
        return self._like(np.array(self._paper, np.float32), 0.16, 0.62, 1.6) & ~self.bare

    @cached_property
    def arms(self) -> Picture:
        """Whatever is neither table nor card and reaches in from the edge of the picture."""
        foreign = ~self.bare & ~self.paper
        blue, green, red = cv2.split(self.small / self._light + 1)
        skin = (red > 1.12 * green) & (red < 1.7 * green) & (green > blue) & (green < 1.8 * blue)
        # Skin is hard to tell from a wooden rim, so it need only come near the edge.
        return np.asarray(_reaching(foreign, 3, 1) | _reaching(foreign & skin, 6, RIM))


def _reaching(mask: Picture, thickness: int, depth: int) -> Picture:
    """The parts of a mask that are this thick and come within `depth` of the edge."""
    brush = np.ones((thickness, thickness), np.uint8)
    count, found = cv2.connectedComponents(
        cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, brush)
    )
    labels, reaching = np.asarray(found, np.intp), np.zeros(count, bool)
    for edge in (labels[:depth], labels[-depth:], labels[:, :depth], labels[:, -depth:]):
        reaching[edge] = True
    reaching[0] = False
    return reaching[labels]
