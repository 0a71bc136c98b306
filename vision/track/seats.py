"""Says where the seats are in the picture, and weighs which of them laid some cards."""

from collections.abc import Mapping, Sequence

import numpy as np

from vision.chances import Chances, Question, sigmoid
from vision.detect.cards import LIKELY, DetectedCard
from vision.detect.shapes import Kind
from vision.edges import SIDES, Edge
from vision.pixels import Box, Floats, dot
from vision.track.cues import Layout
from vision.track.snapshot import Snapshot

ARM_RINGS = (3, 6, 10)
"""How far from the cards an arm is looked for, in index heights."""
_WAYS = np.exp(2j * np.pi * np.arange(24) / 24)


def seat_edges(picture: Box, south: Edge | None, zones: Mapping[int, Box] | None) -> list[Edge]:
    """Return each seat's edge of the picture, anticlockwise from `south`.

    Until that is known, a stored calibration's `zones` say, or else south is at the bottom.
    """
    if zones and not south:
        offsets = (zones[seat].centre - picture.centre for seat in range(len(SIDES)))
        ways = [complex(way.real / picture.width, way.imag / picture.height) for way in offsets]
        return [max(Edge, key=lambda edge: dot(way, edge.way)) for way in ways]
    edges = list(Edge)
    first = edges.index(south or Edge.BOTTOM)
    return edges[first:] + edges[:first]


def edge_chances(
    fans: Sequence[Sequence[DetectedCard]], snapshot: Snapshot, chances: Chances
) -> Floats:
    """Return for each fan the chance that it came from each edge, in the order of `SIDES`."""
    described = [_of_fan(fan, snapshot) for fan in fans]
    features = {name: np.concatenate([each[name] for each in described]) for name in described[0]}
    subjects = [(fan, side) for fan in fans for side in range(len(SIDES))]
    odds = sigmoid(chances.logits(Question.FROM_SEAT, features, subjects)).reshape(len(fans), -1)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _of_fan(fan: Sequence[DetectedCard], snapshot: Snapshot) -> dict[str, Floats]:
    """Describe a fan's place, the way it faces and the arm that brought it, from each edge."""
    layout, grid, sides = Layout.of(fan), snapshot.grid, np.array(SIDES)
    centre, height = layout.centre.mean(), snapshot.index_height
    place = (centre - grid.origin - grid.size / 2) / height / sides
    # An index that is all that shows of its card stands at the edge far from the player.
    covered = [
        c.indices[0].up for c in fan if len(c.indices) == 1 and c.indices[0].right_hand < LIKELY
    ]
    features = {
        "towards": place.real,
        "aside": abs(place.imag),
        "share of the way": (grid.outward(np.array(centre)) / sides).real,
        "axis": (((layout.up / layout.height) ** 2).mean() / sides**2).real,
        "facing": np.tanh((-sum(covered) / height / sides).real),
    }
    for ring in ARM_RINGS:
        points = centre + _WAYS * ring * height
        cells, outward = grid.cells(points), grid.outward(points)
        inside = np.maximum(abs(outward.real), abs(outward.imag)) < 1
        signs = {
            "motion": np.exp(snapshot.moved_at[cells] - snapshot.at),
            "hand": snapshot.kinds[(*cells, Kind.HAND)],
        }
        bearing = (_WAYS / sides[:, None]).real
        for sign, strength in signs.items():
            features[f"{sign} that way at {ring}"] = bearing.clip(0) ** 2 @ (strength * inside)
            features[f"{sign} other ways at {ring}"] = (bearing < LIKELY) @ (strength * inside)
    return features
