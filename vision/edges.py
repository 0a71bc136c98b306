"""The edges of a picture. Settings name them, so this loads nothing heavy."""

from enum import StrEnum

SIDES: tuple[complex, ...] = (1j, 1, -1j, -1)
"""From the middle of the picture to each edge, in the order of `PictureEdge`."""


class PictureEdge(StrEnum):
    BOTTOM = "bottom"
    RIGHT = "right"
    TOP = "top"
    LEFT = "left"

    @property
    def direction(self) -> complex:
        return SIDES[list(PictureEdge).index(self)]
