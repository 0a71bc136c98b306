"""Jointed hands with their arms: where the bones are in a grip, and how they are painted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from vision.pixels import Floats, Picture, Point
from vision.render.art import any_colour, pixel
from vision.render.glyphs import Colour
from vision.render.layouts import Pose, turn_by
from vision.render.view import frame, moved

# In millimetres from the wrist, for a right hand that lies palm down and points along -y.
KNUCKLES = ((-28, -86), (-8, -92), (11, -88), (29, -78))
PHALANGES = ((42, 25, 19), (47, 28, 20), (43, 26, 20), (33, 19, 18))
BENDS = (0.55, 1.35, 1.85)
SHADES = ((1, 0.0), (0.86, 0.45), (0.68, 0.75), (0.42, 0.95), (0.18, 1.0))
"""The width and light of each stroke of a limb. Ever narrower, lighter strokes make it round."""


@dataclass(frozen=True)
class HandAppearance:
    """The colours and size of one person's hands and sleeves."""

    skin: Colour
    nails: Colour
    sleeve: Colour
    cuff: float
    """How far up the arm the sleeve begins, in millimetres."""
    watch: Colour | None
    size: float
    relief: float
    """How much darker a limb is at its edge."""

    @staticmethod
    def invented(rng: Random) -> "HandAppearance":
        red = rng.choice([rng.uniform(90, 255), rng.uniform(170, 255)])
        green = red * rng.uniform(0.6, 0.88)
        skin: Colour = (green * rng.uniform(0.72, 1.04), green, red)
        skin = any_colour(rng) if rng.random() < 0.05 else skin
        pale = tuple(0.8 * channel + 45 for channel in skin)
        return HandAppearance(
            skin,
            any_colour(rng) if rng.random() < 0.2 else pale,
            rng.choice([any_colour(rng), any_colour(rng), (235, 235, 235)]),
            rng.choice([rng.uniform(0, 60), rng.uniform(60, 250), 600]),
            any_colour(rng) if rng.random() < 0.3 else None,
            rng.uniform(0.8, 1.15),
            rng.uniform(0.12, 0.5),
        )


class Grip(NamedTuple):
    """The place and angles of a hand. Angles are in radians.

    `at` is where the fingertips are, or the foot of the fan that they pinch.
    """

    at: Point
    height: float = 0
    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    curl: float = 0.4

    @staticmethod
    def holding(rng: Random, mm: float, at: Point, yaw: float) -> "Grip":
        """Return the grip of somebody who looks at their cards, held upright or nearly flat."""
        pitch = rng.choice([rng.uniform(0.15, 0.7), rng.uniform(0.5, 1.4)])
        roll = rng.gauss(0, rng.choice([0.1, 0.35]))
        return Grip(at, rng.uniform(25, 170) * mm, yaw, pitch, roll, rng.uniform(0.3, 1.1))

    @property
    def plane(self) -> Floats:
        """The 4x4 frame of the grip, in whose plane the cards are held."""
        return frame(self.at, self.height, turn_by(self.yaw), self.pitch, self.roll)


@dataclass(frozen=True)
class PosedHand:
    """A hand and its arm at one moment, with any cards that it holds."""

    person: HandAppearance
    side: int
    """1 for a right hand, and -1 for a left."""
    shoulder: Point
    grip: Grip
    cards: tuple[tuple[str, Pose], ...] = ()
    """What it holds, in the plane of the grip."""
    pinches: bool = False
    """The thumb is on the cards and the fingers are behind. Otherwise the palm is down."""
    style: int = 0
    """Seeds the small differences between one grip and another."""
    smear: Point = 0
    """How far it moves in the picture during the exposure."""


class Bone(NamedTuple):
    """A part of a finger, hand or arm: its two ends in space, and its radius at each."""

    ends: Floats
    radii: tuple[float, float]
    colour: Colour
    has_nail: bool = False


def bones(hand: PosedHand, mm: float) -> tuple[list[Bone], list[Bone]]:
    """Return the thumb's bones and all the others, in the room. `mm` is one millimetre."""
    rng, person = Random(hand.style), hand.person
    curl = hand.grip.curl
    spread, points = rng.uniform(0.02, 0.2), rng.random() < 0.15
    fingers = np.stack(
        [
            _finger(n, (1.5 if n else 0.2) if points else curl + rng.gauss(0, 0.12), spread)
            for n in range(4)
        ]
    )
    heel = np.array([[0, 0, 0], [-16, -20, -6], [17, -18, -3.0]])
    if hand.pinches:
        held = frame(0, 0, turn_by(-rng.uniform(0, 1.4)), rng.uniform(-0.2, 0.6))
        held = held @ frame(roll=rng.uniform(1.3, 2.9))
        held[:3, 3] = (0, rng.uniform(-15, 25), -12) - moved(held, fingers[0, rng.choice([1, 2])])
        root, tip = moved(held, heel[1]), np.array([rng.gauss(0, 8), rng.uniform(-32, 0), 8])
        bow = np.outer([0, 1, 0.7, 0], [0, rng.uniform(4, 22), rng.uniform(5, 25)])
        thumb = root + np.outer([0, 0.45, 0.76, 1], tip - root) + bow
    else:
        held = frame(0, 0, turn_by(rng.gauss(-0.15, 0.2)), 0, rng.uniform(-0.1, 0.7))
        held[:3, 3] = (0, 0, 7) - moved(held, fingers[0 if points else 1, 3])
        directions = [-1j * turn_by(-rng.uniform(0.35, 1) + 0.3 * n * curl) for n in range(3)]
        reach = np.cumsum([0, *(np.array(directions) * (42, 32, 25))])
        thumb = moved(held, heel[1] + np.c_[reach.real, reach.imag, -np.arange(4) * 9])
    size = person.size * mm
    world = hand.grip.plane @ np.diag([hand.side * size, size, size, 1])
    fingers, heel, thumb = (
        moved(world @ held, fingers),
        moved(world @ held, heel),
        moved(world, thumb),
    )

    def chain(joints: Floats, radii: tuple[float, ...]) -> list[Bone]:
        return [
            Bone(joints[n : n + 2], (radii[n] * size, radii[n + 1] * size), person.skin, n == 2)
            for n in range(len(joints) - 1)
        ]

    rest = [bone for finger in fingers for bone in chain(finger, (11, 9.5, 8.3, 7.3))]
    for n, finger in enumerate(fingers):
        rest += chain(np.stack([heel[1 + n // 2], finger[0]]), (19, 15))
    rest += chain(np.stack([thumb[1], fingers[0, 0]]), (11, 9))
    return chain(thumb, (20, 13, 10.5, 8.5)), rest + _arm(hand, heel, size)


def _finger(number: int, curl: float, spread: float) -> Floats:
    joints, direction = [np.array([*KNUCKLES[number], 0.0])], -1j * turn_by((number - 1.3) * spread)
    for length, bend in zip(PHALANGES[number], BENDS, strict=True):
        flat = direction * math.cos(bend * curl)
        joints.append(
            joints[-1] + length * np.array([flat.real, flat.imag, -math.sin(bend * curl)])
        )
    return np.stack(joints)


def _arm(hand: PosedHand, heel: Floats, size: float) -> list[Bone]:
    person, wrist = hand.person, heel[0]
    direction = np.array([hand.shoulder.real, hand.shoulder.imag, 120 * size]) - wrist
    direction *= size / np.linalg.norm(direction)

    def part(start: float, end: float, slack: float, colour: Colour) -> Bone:
        first, last = (size * (min(26 + along / 13, 44) + slack) for along in (start, end))
        return Bone(wrist + np.outer([start, end], direction), (first, last), colour)

    parts = [Bone(np.stack([heel[1:].mean(0), wrist]), (30 * size, 26 * size), person.skin)]
    parts += [part(0, 230, 0, person.skin), part(230, 640, 0, person.skin)]
    if person.watch:
        dial = wrist + np.outer([30, 32], direction)
        parts.append(Bone(dial, (22 * size, 22 * size), person.watch))
    return [*parts, part(person.cuff + 35, 700, 8, person.sleeve)]


def draw_limb(page: Picture, ends: Sequence[Point], radii: Sequence[float], colour: Colour) -> None:
    """Fill two circles and what lies between them."""
    (start, end), (first, last) = ends, radii
    across = 1j * (end - start) / (abs(end - start) or 1)
    outline = (
        start + across * first,
        end + across * last,
        end - across * last,
        start - across * first,
    )
    cv2.fillConvexPoly(page, np.array(list(map(pixel, outline)), np.int32), colour)
    cv2.circle(page, pixel(start), round(first), colour, -1)
    cv2.circle(page, pixel(end), round(last), colour, -1)


def paint_limbs(
    page: Picture,
    limbs: list[Bone],
    ends: Floats,
    radii: Floats,
    person: HandAppearance,
    light: Point,
) -> None:
    """Paint bones, whose ends and radii are given in pixels, as rounded towards the `light`."""
    for colour in dict.fromkeys(bone.colour for bone in limbs):
        own = [bone.colour == colour for bone in limbs]
        for width, lit in SHADES:
            shade = tuple(channel * (1 - person.relief * (1 - lit)) for channel in colour)
            middles = ends[own] + light * radii[own] * (1 - width) * 0.6
            for limb in zip(middles.tolist(), (radii[own] * width).tolist(), strict=True):
                draw_limb(page, *limb, shade)
    tips = [bone.has_nail for bone in limbs]
    nails = ends[tips] @ np.array([[0.4, -0.1], [0.6, 1.1]])
    for nail in zip(nails.tolist(), (radii[tips] * 0.55).tolist(), strict=True):
        draw_limb(page, *nail, person.nails)
