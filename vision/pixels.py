"""Array types, and the few picture operations that every part of the package uses."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""Rows by columns of bytes: blue, green and red, or one grey channel."""

Floats = NDArray[Any]

Point = complex
"""A place or vector as x + yj, with y downwards. Multiplying turns and scales it."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture from a camera or a video, with its time."""

    picture: Picture
    """The pixels, which are never changed once the frame is handed out."""
    at: float
    """When the frame arrived. A source that has nothing newer hands out the same frame again."""
    focusing: bool = False
    """Whether the lens is moving, so that the frame is not worth reading."""


class Box(NamedTuple):
    """An upright rectangle of pixels. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def around(points: list[Point], margin: float = 0) -> "Box":
        """Return the smallest box that holds these points with a margin round them."""
        xs, ys = [point.real for point in points], [point.imag for point in points]
        left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
        return Box(left, top, math.ceil(max(xs) + margin), math.ceil(max(ys) + margin))

    @staticmethod
    def of(picture: Picture) -> "Box":
        """Return the box of a whole picture."""
        return Box(0, 0, picture.shape[1], picture.shape[0])

    @staticmethod
    def bounding(mask: Picture) -> "Box":
        """Return the smallest box that holds all that is set in a mask of bytes or booleans."""
        left, top, width, height = cv2.boundingRect(mask.view("uint8"))
        return Box(left, top, left + width, top + height)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    @property
    def origin(self) -> Point:
        """The top left corner."""
        return complex(self.left, self.top)

    @property
    def centre(self) -> Point:
        return self.origin + complex(self.width, self.height) / 2

    def holds(self, point: Point) -> bool:
        return self.left <= point.real < self.right and self.top <= point.imag < self.bottom

    def grown(self, margin: float) -> "Box":
        """Return the box with a margin added on every side. A negative margin shrinks it."""
        return Box.around([self.origin, complex(self.right, self.bottom)], margin)

    def scaled(self, factor: float) -> "Box":
        return Box(*(round(side * factor) for side in self))

    def within(self, other: "Box") -> "Box":
        """Return the part of this box that lies within the other, which may be empty."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def cut(self, picture: Picture) -> Picture:
        """Return this part of a picture as a view, so that writing to it paints the picture."""
        return picture[
            max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)
        ]


def resized(picture: Picture, width: float, height: float) -> Picture:
    """Return the picture at that size, averaging its pixels where it shrinks."""
    size = max(1, round(width)), max(1, round(height))
    method = cv2.INTER_AREA if size[1] < picture.shape[0] else cv2.INTER_LINEAR
    return cv2.resize(picture, size, interpolation=method)


def grey(picture: Picture) -> Picture:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def grown(mask: Picture, by: int = 1) -> Picture:
    """Return a mask of booleans, dilated by so many cells each way."""
    return cv2.dilate(mask.view("uint8"), np.ones((2 * by + 1,) * 2, np.uint8)).view(bool)


def dot(one: Point, other: Point) -> float:
    """Return the dot product of two vectors."""
    return (one * other.conjugate()).real
