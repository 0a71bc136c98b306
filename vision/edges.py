"""The edges of a picture. The settings import this module, so it loads nothing heavy."""

from enum import StrEnum

SIDES: tuple[complex, ...] = (1j, 1, -1j, -1)
"""The direction from the middle of the picture to each edge, in the order of `PictureEdge`."""


class PictureEdge(StrEnum):
    """An edge of the picture. They run anticlockwise, as the seats do."""

    BOTTOM = "bottom"
    RIGHT = "right"
    TOP = "top"
    LEFT = "left"

    @property
    def direction(self) -> complex:
        """The unit vector from the middle of the picture towards this edge."""
        return SIDES[list(PictureEdge).index(self)]
