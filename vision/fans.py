"""Groups new cards into fans, and weighs which seat each came from."""

import math
from collections.abc import Mapping, Sequence

from vision.motion import SIDES
from vision.pixels import Box, Point, dot
from vision.sightings import Sighting

FAN_GAP = 4.5
"""In index heights, between the middles of neighbours."""
BY_PLACE, BY_ZONE, BY_ANGLE, BY_ARM = 6.0, 3.5, 1.1, 2.5
"""In log odds: what each sign is worth at its plainest."""


def group(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
    fans: list[list[Sighting]] = []
    for card in sightings:
        reach = FAN_GAP * card.height
        near = [fan for fan in fans if any(abs(card.centre - c.centre) < reach for c in fan)]
        fans = [fan for fan in fans if fan not in near] + [[*(c for f in near for c in f), card]]
    return fans


class Seats:
    """Where the seats are in a picture. With no zones, seat 0 is at its bottom edge."""

    def __init__(self, picture: Box, zones: Mapping[int, Box] | None) -> None:
        self._picture, self._zones = picture, zones
        self._sides = [self._side_of(zones[n]) if zones else n for n in range(len(SIDES))]

    def odds(self, fan: Sequence[Sighting], arms: Sequence[bool]) -> tuple[float, ...]:
        """The chance of each seat. `arms` says from which edges an arm was just on the fan."""
        middle = sum(card.centre for card in fan) / len(fan)
        axis = sum((card.indices[0].up / card.indices[0].height) ** 2 for card in fan) / len(fan)
        weights = []
        for seat, side in enumerate(self._sides):
            way = SIDES[side]
            if self._zones:
                place = BY_ZONE * self._zones[seat].holds(middle)
            else:
                place = BY_PLACE * dot(self._outward(middle), way)
            weights.append(math.exp(place + BY_ANGLE * dot(axis, way**2) + BY_ARM * arms[side]))
        return tuple(round(weight / sum(weights), 4) for weight in weights)

    def _outward(self, point: Point) -> Point:
        offset = 2 * (point - self._picture.centre)
        return complex(offset.real / self._picture.width, offset.imag / self._picture.height)

    def _side_of(self, zone: Box) -> int:
        return max(range(len(SIDES)), key=lambda n: dot(self._outward(zone.centre), SIDES[n]))
