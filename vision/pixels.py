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
"""x + yj, with y downwards. Multiplying by a unit number turns a point about the origin."""


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Picture
    """Never changed once handed out."""
    at: float
    """When it arrived. A source that has nothing newer hands out the same frame again."""
    focusing: bool = False
    """The lens is on the move, so this one is not worth reading."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def around(points: list[Point], margin: float = 0) -> "Box":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
        return Box(left, top, math.ceil(max(xs) + margin), math.ceil(max(ys) + margin))

    @staticmethod
    def of(picture: Picture) -> "Box":
        return Box(0, 0, picture.shape[1], picture.shape[0])

    @staticmethod
    def bounding(mask: Picture) -> "Box":
        """Return the least box that holds all that is set in a mask of bytes or of booleans."""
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
        return complex(self.left, self.top)

    @property
    def centre(self) -> Point:
        return self.origin + complex(self.width, self.height) / 2

    def holds(self, point: Point) -> bool:
        return self.left <= point.real < self.right and self.top <= point.imag < self.bottom

    def grown(self, margin: float) -> "Box":
        return Box.around([self.origin, complex(self.right, self.bottom)], margin)

    def scaled(self, factor: float) -> "Box":
        return Box(*(round(side * factor) for side in self))

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def cut(self, picture: Picture) -> Picture:
        """A view, so writing to it paints the picture."""
        return picture[
            max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)
        ]


def resized(picture: Picture, width: float, height: float) -> Picture:
    size = max(1, round(width)), max(1, round(height))
    method = cv2.INTER_AREA if size[1] < picture.shape[0] else cv2.INTER_LINEAR
    return cv2.resize(picture, size, interpolation=method)


def grey(picture: Picture) -> Picture:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def grown(mask: Picture, by: int = 1) -> Picture:
    """Return a mask of booleans, dilated by so many cells each way."""
    return cv2.dilate(mask.view("uint8"), np.ones((2 * by + 1,) * 2, np.uint8)).view(bool)


def dot(one: Point, other: Point) -> float:
    return (one * other.conjugate()).real
