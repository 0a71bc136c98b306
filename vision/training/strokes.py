"""Typefaces drawn with one pen, as most real indices are and few fonts are."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Picture, Point
from vision.render.glyphs import Typeface, trimmed

# Points are x,y in a 100-unit box; ~ rounds a corner, / lifts the pen, and serifs follow +.
OVAL = "50,0 100,0~ 100,100~ 0,100~ 0,0~ 50,0"
SKELETONS = {
    "A": [
        "12,100 50,0 88,100 / 24,70 76,70 + -4,100 32,100 / 68,100 104,100",
        "12,100 44,0 56,0 88,100 / 22,74 78,74 + -4,100 32,100 / 68,100 104,100",
        "14,100 50,0 86,100 / 26,66 74,66 + 0,100 30,100 / 70,100 100,100 / 28,0 50,0",
    ],
    "2": [
        "2,26 2,0~ 98,0~ 98,46~ 2,62~ 2,100 100,100 + 100,100 100,82",
        "2,24 4,0~ 96,0~ 96,42~ 0,100 100,100 + 100,100 100,84",
        "8,30 0,0~ 100,0~ 96,50~ 8,70~ 0,100 100,100 + 100,100 100,80",
    ],
    "3": [
        "4,0 94,0 40,40 100,40~ 100,100~ 0,100~ 0,78 + 4,0 4,17",
        "4,0 96,0 44,38 100,38~ 100,100~ 10,100~ 0,84 + 4,0 4,14",
        "4,20 4,0~ 94,0~ 94,46~ 38,46 100,46~ 100,100~ 0,100~ 0,78",
    ],
    "4": [
        "72,100 72,0 0,70 102,70 + 50,100 94,100",
        "74,100 74,0 64,0 0,66 0,74 100,74 + 52,100 96,100",
    ],
    "5": [
        "92,0 8,0 4,48 24,36~ 100,36~ 100,100~ 0,100~ 0,78",
        "94,0 4,0 4,40 100,40~ 100,100~ 0,100~ 0,80 + 94,0 94,12",
    ],
    "6": [
        "92,16 88,0~ 0,0~ 0,100~ 100,100~ 100,40~ 0,40~ 0,70",
        "76,0 0,4~ 0,100~ 100,100~ 100,38~ 16,38~ 0,56",
        "70,0 0,46~ 0,100~ 100,100~ 100,42~ 20,42~ 4,62",
    ],
    "7": [
        "0,0 100,0 34,100 + 0,0 0,20",
        "0,0 100,0 44,54~ 38,100 + 0,0 0,18",
        "0,0 100,0 40,100 + 0,0 0,18 / 20,100 62,100",
    ],
    "8": [
        "50,0 92,0~ 92,44~ 8,44~ 8,0~ 50,0 / 50,44 100,44~ 100,100~ 0,100~ 0,44~ 50,44",
        "50,0 94,0~ 94,36~ 0,56~ 0,100~ 100,100~ 100,56~ 6,36~ 6,0~ 50,0",
    ],
    "J": [
        "74,0 74,100~ 0,100~ 0,70 + 44,0 102,0",
        "78,0 78,100~ 0,100~ 0,76 + 54,0 100,0",
        "70,0 70,100~ 0,100~ 0,62 + 30,0 104,0 / -8,62 16,62",
    ],
    "Q": [
        "46,0 92,0~ 92,92~ 0,92~ 0,0~ 46,0 / 48,64 100,102",
        "48,0 92,0~ 92,96~ 4,96~ 4,0~ 48,0 / -8,70 44,60~ 76,100~ 108,94",
        "46,0 92,0~ 92,86~ 0,86~ 0,0~ 46,0 / 46,86 60,104~ 98,100",
        "46,0 92,0~ 92,90~ 0,90~ 0,0~ 46,0 / 4,72 56,56~ 70,104~ 102,98",
        "46,0 92,0~ 92,100~ 0,100~ 0,0~ 46,0 / 50,76 76,98~ 108,102",
    ],
    "K": [
        "16,0 16,100 / 84,0 16,62 / 42,40 86,100 + 0,0 36,0 / 0,100 36,100 / 64,0 100,0"
        " / 64,100 102,100",
        "16,0 16,100 / 84,0 20,50 86,100 + 0,0 34,0 / 0,100 34,100 / 66,0 100,0 / 66,100 102,100",
    ],
    "1": ["50,0 50,100", "50,0 50,100", "28,14 50,0 50,100", "30,4 50,0 50,100 + 28,100 72,100"],
    "0": [OVAL],
    "O": [OVAL],
    "E": ["96,0 14,0 14,100 98,100 / 14,48 68,48 + 0,0 96,0 96,20 / 0,100 98,100 98,78"],
    "R": [
        "14,100 14,0 92,0~ 92,52~ 14,52 / 52,52 90,100 + 0,0 14,0 / 0,100 34,100 / 76,100 104,100"
    ],
}
HEIGHT, MARGIN = 96, 28


def draw_typeface(rng: Random) -> Typeface:
    """Return a random typeface, drawn along the skeletons."""
    width, pen = HEIGHT * rng.uniform(0.45, 0.8), rng.randint(8, 21)
    rounding, serifs = width * rng.uniform(0.3, 0.75), rng.random() < 0.8
    thin = pen if rng.random() < 0.75 else round(pen * rng.uniform(0.55, 0.9))

    def draw(skeleton: str) -> Picture:
        page = np.zeros((HEIGHT + 2 * MARGIN, round(width) + 2 * MARGIN), np.uint8)
        body, _, feet = skeleton.partition("+")
        strokes = [(stroke, thin) for stroke in body.split("/")]
        strokes += [(foot, round(thin * 0.8)) for foot in feet.split("/") if feet and serifs]
        for stroke, thickness in strokes:
            path = [(p.real + MARGIN, p.imag + MARGIN) for p in _path(stroke, width, rounding)]
            cv2.polylines(page, [np.array(path, np.int32)], False, 255, thickness)
        return trimmed(cv2.dilate(page, np.ones((1, 1 + pen - thin), np.uint8)))

    face = {letter: draw(rng.choice(shapes)) for letter, shapes in SKELETONS.items()}
    return {**face, "9": face["6"][::-1, ::-1].copy()}


def _path(stroke: str, width: float, rounding: float) -> list[Point]:
    """Return the points of one stroke of a skeleton, with its corners rounded."""
    words = stroke.split()
    pairs = (word.rstrip("~").split(",") for word in words)
    points = [complex(int(x) * width, int(y) * HEIGHT) / 100 for x, y in pairs]

    def towards(at: int, neighbour: int) -> Point:
        leg = points[neighbour] - points[at]
        share = 0.5 if words[neighbour].endswith("~") else 1
        return points[at] + leg * min(share, rounding / abs(leg))

    path = []
    for at, point in enumerate(points):
        if words[at].endswith("~"):
            start, end = towards(at, at - 1), towards(at, at + 1)
            steps = (step / 6 for step in range(7))
            path += [(1 - t) ** 2 * start + 2 * t * (1 - t) * point + t * t * end for t in steps]
        else:
            path.append(point)
    return path
