"""Says where the seats are in the picture, and weighs which of them laid some cards."""

from collections.abc import Mapping, Sequence

import numpy as np

from vision.classifiers import ClassifierQuestion, Classifiers, sigmoid
from vision.detect.cards import LIKELY, DetectedCard
from vision.detect.network_spec import SegmentClass
from vision.edges import SIDES, PictureEdge
from vision.pixels import Box, Floats, Point, dot
from vision.track.snapshot import Snapshot

ARM_RINGS = np.array([3, 6, 10, 15])
"""How far from the cards an arm is looked for, in index heights."""
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


def seat_edges(
    picture: Box, south: PictureEdge | None, zones: Mapping[int, Box] | None
) -> list[PictureEdge]:
    """Return each seat's edge of the picture, anticlockwise from `south`.

    If `south` is not given, a stored calibration's `zones` decide. With neither, south is at the
    bottom.
    """
    if zones and not south:
        offsets = (zones[seat].centre - picture.centre for seat in range(len(SIDES)))
        directions = [
            complex(direction.real / picture.width, direction.imag / picture.height)
            for direction in offsets
        ]
        return [
            max(PictureEdge, key=lambda edge: dot(direction, edge.direction))
            for direction in directions
        ]
    edges = list(PictureEdge)
    first = edges.index(south or PictureEdge.BOTTOM)
    return edges[first:] + edges[:first]


def edge_chances(
    fans: Sequence[Sequence[DetectedCard]], snapshot: Snapshot, classifiers: Classifiers
) -> Floats:
    """Return for each fan the chance that it came from each edge, in the order of `SIDES`."""
    features = {name: column.ravel() for name, column in _of_fans(fans, snapshot).items()}
    subjects = [(fan, side) for fan in fans for side in range(len(SIDES))]
    odds = sigmoid(classifiers.logits(ClassifierQuestion.FROM_SEAT, features, subjects)).reshape(
        len(fans), -1
    )
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _of_fans(fans: Sequence[Sequence[DetectedCard]], snapshot: Snapshot) -> dict[str, Floats]:
    """Describe each fan's place, the way it faces and the arm that brought it, from each edge."""
    grid, sides, height = snapshot.grid, np.array(SIDES), snapshot.index_height
    centre, axis, facing = np.array(list(map(_pose, fans))).T[..., None]
    place = (centre - grid.origin - grid.size / 2) / height / sides
    features = {
        "towards": place.real,
        "aside": abs(place.imag),
        "share of the way": (grid.outward(centre) / sides).real,
        "axis": (axis / sides**2).real,
        "facing": np.tanh((facing / height / sides).real),
    }
    points = centre + ARM_RINGS[:, None, None] * _DIRECTIONS * height
    cells, outward = grid.cells(points), grid.outward(points)
    inside = np.maximum(abs(outward.real), abs(outward.imag)) < 1
    signs = {
        "motion": np.exp(snapshot.moved_at[cells] - snapshot.at),
        "hand": snapshot.segments[(*cells, SegmentClass.HAND)],
        "hand lately": snapshot.segments_lately[(*cells, SegmentClass.HAND)],
    }
    bearing = (_DIRECTIONS[:, None] / sides).real
    for sign, strength in signs.items():
        for direction, weights in (
            ("that way", bearing.clip(0) ** 2),
            ("other ways", bearing < LIKELY),
        ):
            for ring, column in zip(ARM_RINGS, (strength * inside) @ weights, strict=True):
                features[f"{sign} {direction} at {ring}"] = column
    return features


def _pose(fan: Sequence[DetectedCard]) -> tuple[Point, Point, Point]:
    """Return a fan's centre, its axis as a doubled angle, and the direction of its player."""
    # Where only one index of a card shows, it is at the end far from the player.
    covered = (c.indices[0] for c in fan if len(c.indices) == 1)
    return (
        sum(card.centre for card in fan) / len(fan),
        sum((card.up / card.index_height) ** 2 for card in fan) / len(fan),
        -sum(index.up for index in covered if not index.is_right_hand),
    )
