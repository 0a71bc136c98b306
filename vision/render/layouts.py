"""Where cards lie when somebody lays them down."""

import cmath
from dataclasses import dataclass
from random import Random

from vision.pixels import Point
from vision.render.deck import Deck


@dataclass(frozen=True)
class Pose:
    """Where a card lies, and how it is turned."""

    centre: Point
    turn: Point
    """The unit vector along the card's top edge, left to right."""

    def carried(self, to: Point, turn: Point = 1) -> "Pose":
        """Return the pose turned about the origin, and then moved by `to`."""
        return Pose(to + self.centre * turn, self.turn * turn)

    def outline(self, width: float, height: float) -> list[Point]:
        """Return the corners of a rectangle of that size at this pose."""
        corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [self.centre + self.turn * complex(x * width, y * height) / 2 for x, y in corners]


def turn_by(radians: float) -> Point:
    """Return the unit vector that turns a point by this angle when it multiplies it."""
    return cmath.exp(1j * radians)


def fan(rng: Random, deck: Deck, count: int, step: float, bend: float) -> list[Pose]:
    """Return a fan of cards from left to right, centred on the origin.

    Each card shows about `step` of its top edge, and is turned about `bend` radians further than
    the card beneath.
    """
    corner, angle, poses = 0j, -bend * (count - 1) / 2, []
    for _ in range(count):
        turn = turn_by(angle + rng.gauss(0, 0.012))
        poses.append(Pose(corner + turn * complex(deck.width, deck.height) / 2, turn))
        corner += turn * complex(step * rng.uniform(0.92, 1.2), rng.gauss(0, 0.05) * deck.index)
        angle += bend * rng.uniform(0.6, 1.4)
    return centred(poses)


def column(rng: Random, deck: Deck, count: int) -> list[Pose]:
    """Return cards that overlap from top to bottom, centred on the origin."""
    step, slant = deck.margin.imag + deck.index * rng.uniform(1, 1.7), rng.gauss(0, 0.1)
    spots = (complex(slant * row + rng.gauss(0, 0.05), row) * step for row in range(count))
    return centred([Pose(spot, turn_by(rng.gauss(0, 0.03))) for spot in spots])


def held(rng: Random, deck: Deck, count: int) -> list[Pose]:
    """Return a hand of cards as people hold it, with the thumb at the origin."""
    if count > 3 and rng.random() < 0.15:
        # Guandan players stack equal ranks upwards, so that they can hold 27 cards.
        stacks = held(rng, deck, -(-count // 3))
        raised = (
            pose.carried(-1j * pose.turn * deck.index * n) for pose in stacks for n in (2, 1, 0)
        )
        return list(raised)[:count]
    step = min(rng.uniform(0.05, 0.3), rng.uniform(0.9, 2.5) / count)
    slide, reach = rng.uniform(0, min(0.15, 1.5 / count)), rng.uniform(0.28, 0.62)
    lean, poses = rng.gauss(0, 0.15), []
    for place in (number - (count - 1) / 2 + rng.gauss(0, 0.15) for number in range(count)):
        turn = turn_by(lean + place * step)
        poses.append(Pose(place * slide * deck.width - 1j * turn * reach * deck.height, turn))
    return poses


def pile(rng: Random, deck: Deck, count: int, slop: float) -> list[Pose]:
    """Return cards on top of one another, astray by about `slop` of their width."""
    spots = (complex(rng.gauss(0, slop), rng.gauss(0, slop)) * deck.width for _ in range(count))
    return [Pose(spot, turn_by(rng.gauss(0, slop * 1.5))) for spot in spots]


def centred(poses: list[Pose]) -> list[Pose]:
    """Return the poses moved so that their middle is the origin."""
    middle = sum(pose.centre for pose in poses) / len(poses)
    return [pose.carried(-middle) for pose in poses]


def readable_step(deck: Deck) -> float:
    """Return the least step between the cards of a fan that leaves a whole index showing."""
    return deck.margin.real + deck.column + 0.04 * deck.index
