"""Suit signs with random proportions, and where they go on number cards."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Picture, Point
from vision.render.glyphs import trimmed

SIDE = 96


def _columns(*rows: float) -> list[Point]:
    return [complex(x, y) for y in rows for x in (-1, 1)]


LAYOUTS: dict[str, list[Point]] = {
    "2": [-1j, 1j],
    "3": [-1j, 0, 1j],
    "4": _columns(-1, 1),
    "5": [*_columns(-1, 1), 0],
    "6": _columns(-1, 0, 1),
    "7": [*_columns(-1, 0, 1), -0.5j],
    "8": [*_columns(-1, 0, 1), -0.5j, 0.5j],
    "9": [*_columns(-1, -1 / 3, 1 / 3, 1), 0],
    "T": [*_columns(-1, -1 / 3, 1 / 3, 1), -2j / 3, 2j / 3],
}
"""The places of each rank's pips, from -1 to 1 each way."""


def draw_pips(rng: Random) -> dict[str, Picture]:
    """Return a mask for each suit's sign."""
    return {"S": _spade(rng), "H": _mirrored(_heart(rng)), "D": _diamond(rng), "C": _club(rng)}


def draw_star(points: int = 5, waist: float = 0.42) -> Picture:
    turns = np.exp(1j * np.pi * np.arange(2 * points) / points) * -1j
    return _mirrored([list(0.5j + 0.5 * turns * np.resize([1, waist], 2 * points))])


def _curve(a: Point, b: Point, c: Point, d: Point) -> list[Point]:
    """Return points along a cubic Bézier curve."""
    t = np.linspace(0, 1, 12)
    return list((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)


def _mirrored(shapes: list[list[Point]]) -> Picture:
    """Fill outlines whose x is measured from the middle, and their reflections."""
    page = np.zeros((SIDE + 1, SIDE + 1), np.uint8)
    for shape in shapes:
        outline = np.array([(p.real + 0.5, p.imag) for p in shape]) * SIDE
        cv2.fillPoly(page, [outline.round().astype(np.int32)], 255)
    return trimmed(np.maximum(page, page[:, ::-1]))


def _heart(rng: Random) -> list[list[Point]]:
    cleft, widest = rng.uniform(0.14, 0.32) * 1j, 0.5 + rng.uniform(0.22, 0.34) * 1j
    lobe = _curve(cleft, rng.uniform(0.03, 0.12) - 0.07j, 0.5 - 0.07j, widest)
    flank = complex(rng.uniform(0.08, 0.26), rng.uniform(0.66, 0.82))
    return [lobe + _curve(widest, widest + rng.uniform(0.14, 0.26) * 1j, flank, 1j)]


def _stem(rng: Random) -> list[Point]:
    neck, foot = rng.uniform(0.012, 0.05), rng.uniform(0.09, 0.24)
    return [0.5j, *_curve(neck + 0.5j, neck + 0.8j, neck + 0.9j, foot + 1j), 1j]


def _spade(rng: Random) -> Picture:
    body = rng.uniform(0.74, 0.88)
    leaf = [complex(p.real, (1 - p.imag) * body) for p in _heart(rng)[0]]
    return _mirrored([leaf, _stem(rng)])


def _diamond(rng: Random) -> Picture:
    hollow = rng.choice([0, rng.uniform(0, 0.06)]) * (-1 + 1j)
    side = _curve(0, (0.5 + 0.5j) / 3 + hollow, (1 + 1j) / 3 + hollow, 0.5 + 0.5j)
    return _mirrored([side + [p.conjugate() + 1j for p in reversed(side)]])


def _club(rng: Random) -> Picture:
    radius, level = rng.uniform(0.2, 0.255), rng.uniform(0.54, 0.64)
    ring = radius * np.exp(2j * np.pi * np.arange(24) / 24)
    top, side = radius * 1j, 0.5 - radius + level * 1j
    web = rng.uniform(0.03, 0.1)
    joint = [top, top + web, web + (level - web) * 1j, side, level * 1j]
    return _mirrored([list(top + ring), list(side + ring), joint, _stem(rng)])
