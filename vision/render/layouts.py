"""Where cards lie when somebody lays them down."""

import cmath
from dataclasses import dataclass
from random import Random

from vision.pixels import Point
from vision.render.deck import Deck


@dataclass(frozen=True)
class Pose:
    centre: Point
    turn: Point
    """The unit vector along the card's top edge, left to right."""

    def carried(self, to: Point, turn: Point = 1) -> "Pose":
        return Pose(to + self.centre * turn, self.turn * turn)

    def outline(self, width: float, height: float) -> list[Point]:
        corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [self.centre + self.turn * complex(x * width, y * height) / 2 for x, y in corners]


def turn_by(radians: float) -> Point:
    return cmath.exp(1j * radians)


def fan(rng: Random, deck: Deck, count: int, step: float, bend: float) -> list[Pose]:
    """Left to right about the origin. Each card shows `step` of its top edge, give or take,
    and is turned `bend` radians further than the one beneath."""
    corner, angle, poses = 0j, -bend * (count - 1) / 2, []
    for _ in range(count):
        turn = turn_by(angle + rng.gauss(0, 0.012))
        poses.append(Pose(corner + turn * complex(deck.width, deck.height) / 2, turn))
        corner += turn * complex(step * rng.uniform(0.92, 1.2), rng.gauss(0, 0.05) * deck.index)
        angle += bend * rng.uniform(0.6, 1.4)
    return centred(poses)


def column(rng: Random, deck: Deck, count: int) -> list[Pose]:
    step, slant = deck.margin.imag + deck.index * rng.uniform(1, 1.7), rng.gauss(0, 0.1)
    spots = (complex(slant * row + rng.gauss(0, 0.05), row) * step for row in range(count))
    return centred([Pose(spot, turn_by(rng.gauss(0, 0.03))) for spot in spots])


def centred(poses: list[Pose]) -> list[Pose]:
    middle = sum(pose.centre for pose in poses) / len(poses)
    return [pose.carried(-middle) for pose in poses]


def readable_step(deck: Deck) -> float:
    """The least overlap step that leaves a whole index showing."""
    return deck.margin.real + deck.column + 0.04 * deck.index
