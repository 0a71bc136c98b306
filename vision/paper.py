"""What plain paper gives away of a card that has no index: a blank, a seam, a notch.

Lengths are in index heights.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.indices import Pyramid, Spot
from vision.pixels import Box, Picture, Point

PAPER = 0.74
"""Of the brightest paper near by."""
SEAM = 0.012
"""How much darker than the paper a card's edge is, where the lamp lets it show at all."""
STRAIGHT = 0.05
"""How far a card's edge may seem to bow."""
NOTCH = (0.05, 0.4)
"""How deep one is. A deeper one is a thumb."""


def is_blank(pyramid: Pyramid, at: Point, up: Point) -> bool:
    """Whether nothing is printed where an index that stood here would be."""
    around = pyramid.upright(at - up / 2, up * 1j / 4, 8, 10).min(axis=2)
    place = pyramid.upright(at - up * 0.1, up * 1j / 12, 3, 8).min(axis=2)
    return bool((place > PAPER * np.percentile(around, 90)).mean() > 0.85)


def lacks_a_rank(pyramid: Pyramid, at: Point, up: Point) -> bool:
    """The same of its upper half, for a joker's picture may reach as far as the lower."""
    return is_blank(pyramid, at, up) or is_blank(pyramid, at + up * (0.2 - 0.05j), up * 0.6)


def has_seam(picture: Picture, left: Spot, right: Spot) -> bool:
    """Whether the edge of a third card runs down between two of a fan."""
    width = left.local(right.at).real
    across = np.arange(0, width - 0.55, 0.03)[None] / width
    down = np.linspace(0.7, 2.8, 30)[:, None]
    lines = (
        left.at + (right.at - left.at) * across - (left.up + (right.up - left.up) * across) * down
    )
    x, y = ((part - 0.5).astype(np.float32) for part in (lines.real, lines.imag))
    grey = cv2.remap(picture, x, y, cv2.INTER_LINEAR).mean(axis=2, dtype=np.float32)
    grooves = cv2.morphologyEx(cv2.blur(grey, (1, 3)), cv2.MORPH_BLACKHAT, np.ones((1, 9)))
    depth = np.percentile(cv2.dilate(grooves, np.ones((1, 3))), 20, axis=0)[4:-4]
    return bool(depth.max(initial=0) > SEAM * np.percentile(grey, 90))


def sharpened(picture: Picture, outline: Sequence[Point], height: float) -> Picture:
    """The contour, to the pixel, of the paper within a rough outline."""
    box = Box.around(list(outline), height / 3).within(Box.of(picture))
    darkest = cv2.GaussianBlur(box.cut(picture).min(axis=2), (3, 3), 0)
    _, paper = cv2.threshold(darkest, 0, 1, cv2.THRESH_OTSU)
    corner = (box.left, box.top)
    contours = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=corner)[0]
    return max(contours, key=cv2.contourArea)


def is_notched(contour: Picture, height: float) -> bool:
    """One card never is, however it is seen. Two that lie askew are."""
    dents = cv2.convexityDefects(contour, np.sort(cv2.convexHull(contour, returnPoints=False), 0))
    depths = [] if dents is None else dents[..., 3].ravel() / 256 / height
    return any(NOTCH[0] < depth < NOTCH[1] for depth in depths)


def longest_side(contour: Picture, height: float) -> Point:
    """The longest straight stretch of a fan's outline, which is the length of one of its cards."""
    points = cv2.approxPolyDP(contour, STRAIGHT * height, closed=True)[:, 0] @ (1, 1j)
    return complex(max(points - np.roll(points, 1), key=abs))
