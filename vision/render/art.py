"""Invented artwork: court figures, jesters and lines of print."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Picture, Point, resized
from vision.render.glyphs import Colour, solid, stamp

COURT_SIZE = (168, 280)
WHITE = (255, 255, 255)
COURT_INKS = ((40, 35, 205), (40, 200, 240), (140, 70, 35), (25, 25, 25), WHITE)


def any_colour(rng: Random) -> Colour:
    """Return a random colour, from nearly grey to vivid."""
    level, strength = rng.uniform(15, 235), rng.choice([10, 40, 120])
    return tuple(min(255, max(0, level + rng.uniform(-strength, strength))) for _ in range(3))


def pixel(point: Point) -> tuple[int, int]:
    """Return a point as the whole numbers that OpenCV takes."""
    return round(point.real), round(point.imag)


def _ornament(
    page: Picture, rng: Random, at: Point, inks: tuple[Colour, ...], signs: list[Picture]
) -> None:
    """Draw a panel of cloth, with stripes, beads or a row of little signs across it."""
    reach = page.shape[1] * rng.uniform(0.08, 0.3)
    along = complex(np.exp(1j * rng.uniform(0, 6.3))) * reach
    across = along * 1j * rng.uniform(0.15, 0.7)
    corners = [at - along - across, at + along - across * rng.random(), at + along + across]
    outline = np.array([pixel(p) for p in (*corners, at - along + across * rng.random())])
    cv2.fillPoly(page, [outline], rng.choice(inks), cv2.LINE_AA)
    cv2.polylines(page, [outline], True, inks[rng.choice([2, 3])], 1, cv2.LINE_AA)
    ink, kind, sign = rng.choice(inks), rng.randrange(4), rng.choice(signs)
    bead = max(2, round(abs(across) * 0.5))
    for share in np.linspace(-0.85, 0.85, rng.randint(3, 8)):
        spot = at + along * share
        if kind == 0:
            cv2.line(page, pixel(spot - across), pixel(spot + across), ink, 1, cv2.LINE_AA)
        elif kind == 1:
            cv2.circle(page, pixel(spot), bead, ink, rng.choice([-1, 1, 2]), cv2.LINE_AA)
        elif kind == 2:
            stamp(page, sign, spot, bead * (2 + 2j), ink)


def draw_head(page: Picture, rng: Random, at: Point, ink: Colour) -> None:
    radius = round(page.shape[1] * rng.uniform(0.09, 0.15))
    cv2.circle(page, pixel(at), radius, WHITE, -1)
    for ring in range(rng.randint(1, 4)):
        axes = (radius + 3 * ring, radius + 4 * ring)
        cv2.ellipse(page, pixel(at), axes, 0, 0, 360 - 60 * ring, ink, 1, cv2.LINE_AA)
    for feature in (-0.4 - 0.2j, 0.4 - 0.2j, 0.5j):
        cv2.ellipse(page, pixel(at + feature * radius), (3, 1), 0, 0, 360, ink, 1, cv2.LINE_AA)


def draw_robes(rng: Random, signs: list[Picture]) -> Picture:
    """Return the upper half of a court figure in the traditional flat inks."""
    width, height = COURT_SIZE
    page = solid((height, width), WHITE)
    for _ in range(24):
        y = rng.uniform(0.05, 0.5)
        at = complex((0.5 + rng.uniform(-1, 1) * (0.12 + 0.7 * y)) * width, y * height)
        _ornament(page, rng, at, COURT_INKS, signs)
    draw_head(page, rng, complex(0.55 * width, 0.17 * height), COURT_INKS[2])
    return page


def draw_jester(rng: Random, signs: list[Picture], photos: list[Picture]) -> Picture:
    """Return a joker's picture in colour: a figure, a pen drawing, a few signs or a photograph."""
    width, height = COURT_SIZE
    page = solid((height, width), WHITE)
    kind = rng.choices(["figure", "drawing", "signs", "photo"], [9, 5, 4, 2 * bool(photos)])[0]

    def somewhere(spread: float) -> Point:
        return complex(rng.gauss(0.5, spread) * width, rng.uniform(0.25, 0.8) * height)

    if kind == "figure":
        for _ in range(rng.randint(10, 20)):
            _ornament(page, rng, somewhere(0.13), COURT_INKS, signs)
        draw_head(page, rng, complex(0.5 * width, 0.2 * height), COURT_INKS[3])
    elif kind == "drawing":
        for _ in range(rng.randint(40, 120)):
            axes, turn = (rng.randint(3, 36), rng.randint(2, 24)), rng.uniform(0, 360)
            ink, pen = rng.choice(COURT_INKS[:4]), rng.choice([1, 1, 2])
            sweep = rng.uniform(90, 360)
            cv2.ellipse(page, pixel(somewhere(0.13)), axes, turn, 0, sweep, ink, pen, cv2.LINE_AA)
    elif kind == "signs":
        count = rng.randint(1, 4)
        for number in range(count):
            sign = np.rot90(rng.choice(signs), rng.randrange(4) * (count > 1)).copy()
            size = width * rng.uniform(0.7, 1) / count**0.5
            stamp(page, sign, somewhere(0.07 * count), size * (1 + 1j), COURT_INKS[number])
    else:
        cv2.ellipse(page, (width // 2, height // 2), (70, 115), 0, 0, 360, (0, 0, 0), -1)
        tinted = cv2.add(resized(rng.choice(photos), width, height), solid(page.shape, (0, 30, 70)))
        page = np.maximum(page, tinted)
    return page


def write(page: Picture, glyphs: list[Picture], at: Point, size: float, ink: Colour) -> None:
    """Print a line of glyphs, centred on `at`."""
    widths = [size * glyph.shape[1] / glyph.shape[0] for glyph in glyphs]
    at -= (sum(widths) + 0.12 * size * len(glyphs)) / 2
    for glyph, width in zip(glyphs, widths, strict=True):
        stamp(page, glyph, at + width / 2, complex(width, size), ink)
        at += width + 0.12 * size


def inlay(page: Picture, picture: Picture, left: int, top: int) -> None:
    """Print a picture in the middle of the page, inside the given margins."""
    inner = page[top : page.shape[0] - top, left : page.shape[1] - left]
    inner[:] = np.minimum(inner, resized(picture, inner.shape[1], inner.shape[0]))
