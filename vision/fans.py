"""Groups new cards into fans, and weighs which seat each came from."""

import math
from collections.abc import Mapping, Sequence

from vision.edges import SIDES, Edge
from vision.pixels import Box, Point, dot
from vision.sightings import Sighting

FAN_GAP = 4.5
"""In index heights, between the middles of neighbours."""
BY_PLACE, BY_ANGLE, BY_FACING, BY_ARM = 6.0, 1.1, 0.6, 4.0
"""In log odds: what each sign is worth at its plainest."""
MIDDLE = 0.45
"""Of the way from the picture's middle to its edge."""


def group(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
    fans: list[list[Sighting]] = []
    for card in sightings:
        reach = FAN_GAP * card.height
        near = [fan for fan in fans if any(abs(card.centre - c.centre) < reach for c in fan)]
        fans = [fan for fan in fans if fan not in near] + [[*(c for f in near for c in f), card]]
    return fans


class Seats:
    """Where the seats are in a picture: anticlockwise from `south`.

    Until that is known, a stored calibration's `zones` say, or else south is at the bottom.
    """

    def __init__(self, picture: Box, south: Edge | None, zones: Mapping[int, Box] | None) -> None:
        self._picture = picture
        first = list(Edge).index(south or Edge.BOTTOM)
        self._ways = [SIDES[(first + seat) % len(SIDES)] for seat in range(len(SIDES))]
        if zones and not south:
            outward = (self._outward(zones[seat].centre) for seat in range(len(SIDES)))
            self._ways = [way / (abs(way) or 1) for way in outward]
        self.edges = [max(Edge, key=lambda edge: dot(way, edge.way)) for way in self._ways]

    def odds(self, fan: Sequence[Sighting], arms: Sequence[bool]) -> tuple[float, ...]:
        """The chance of each seat. `arms` says from which edges an arm was just on the fan."""
        place = self._outward(sum(card.centre for card in fan) / len(fan))
        # Cards that are thrown to the middle land on either side of it.
        place *= min(1, abs(place) / MIDDLE)
        # An index that is all that shows of its card stands at the edge far from the player.
        covered = [c.indices[0] for c in fan if not c.diagonal and not c.corners[0].right_hand]
        facing = -sum(index.up / index.height for index in covered) / max(len(covered), 1)
        axis = sum((card.indices[0].up / card.indices[0].height) ** 2 for card in fan) / len(fan)
        weights = [
            math.exp(
                BY_PLACE * dot(place, way)
                + BY_ANGLE * dot(axis, edge.way**2)
                + BY_FACING * dot(facing, edge.way)
                + BY_ARM * arms[SIDES.index(edge.way)]
            )
            for way, edge in zip(self._ways, self.edges, strict=True)
        ]
        return tuple(round(weight / sum(weights), 4) for weight in weights)

    def _outward(self, point: Point) -> Point:
        offset = 2 * (point - self._picture.centre)
        return complex(offset.real / self._picture.width, offset.imag / self._picture.height)
