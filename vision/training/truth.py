"""Labels what the networks read in simulated pictures with what was truly there."""

import cmath
from dataclasses import dataclass
from typing import NamedTuple

from vision.detect.network_spec import WHOLE_FACE, SegmentClass
from vision.detect.patches import Patch
from vision.names import JOKERS, PACK
from vision.pixels import Box, Point
from vision.render.compose import project
from vision.render.painter import TablePainter

NEAR, MOST_TWIST = 0.3, 0.5
"""How far a patch may be from the part that it was read from, in its heights, and how turned."""
NEW_FOR_SECONDS = 5.0


class SourceCard(NamedTuple):
    """The card on which a patch was read."""

    card: object
    """An identity that is the same for every patch of one physical card."""
    name: str
    corners_read_as: str


def source_of(
    patch: Patch, at: Point, painter: TablePainter, zoom: float = 1
) -> tuple[int, str, str] | None:
    """Find the card on which a patch at `at` was read, or return None for a phantom.

    Return the card's place in `painter.drawn`, its name, and the name that its corners give.
    """
    reach = NEAR * patch.height * zoom
    owners = set(Box.around([at], reach).cut(painter.owner)[::2, ::2].ravel().tolist())
    near = []
    for number in owners:
        kind, face, matrix = painter.drawn[number]
        if face is None or matrix is None or kind is SegmentClass.BACK or face.card not in PACK:
            continue
        middle = complex(*face.pixels.shape[1::-1]) / 2
        # Each part's middle, and the way from there to the top of its rank.
        parts = [(c.centre, c.height * (-0.5j if c.upright else 0.5j)) for c in face.corners]
        parts = [(middle, middle.imag * WHOLE_FACE * 1j)] if patch.is_face else parts
        names = face.card, face.corners_read_as or face.card
        for centre, half in parts:
            ratio = (
                (project(matrix, centre + half) - project(matrix, centre - half)) / patch.up / zoom
            )
            # A whole face has no way up, and nor has a joker's star.
            twist = (
                abs(cmath.log(ratio**2)) / 2
                if patch.is_face or face.card in JOKERS
                else abs(cmath.log(ratio))
            )
            if twist < MOST_TWIST and (distance := abs(project(matrix, centre) - at)) < reach:
                near.append((distance, -number, names))
    if not near:
        return None
    # Of cards that lie squarely on one another, the top one is the one that is read.
    _, number, names = min(near, key=lambda each: (each[2][1] != patch.name, each[1]))
    return -number, *names


@dataclass(frozen=True)
class CardState:
    """The true state of a card on the table at one moment."""

    centre: Point
    lying: bool
    """Face up and at rest."""
    face_up: bool
    laid_at: float
    play: int
    seat: int
