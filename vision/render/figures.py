"""Invented artwork in a painter's manner: robed figures, their staffs, and dabs of colour."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Picture, Point, grey
from vision.render import art
from vision.render.art import COURT_INKS, COURT_SIZE, WHITE, any_colour, pixel
from vision.render.glyphs import Colour, solid, stamp


def draw_dabs(rng: Random, width: int, height: int, inks: list[Colour], count: int) -> Picture:
    """Return overlapping shapes of every size, which have the statistics of a photograph."""
    page, outlined = solid((height, width), inks[0]), rng.choice([0, 0.3, 0.9])
    for number in range(count):
        size = width * rng.uniform(0.02, 0.3) * (1 + number / 8) ** -0.4
        at = pixel(complex(rng.random() * width, rng.random() * height))
        axes, turn = pixel(size * complex(1, rng.uniform(0.1, 1))), rng.uniform(0, 180)
        shade = rng.uniform(0.7, 1.2)
        ink = tuple(channel * shade for channel in rng.choice(inks))
        cv2.ellipse(page, at, axes, turn, 0, rng.choice([360, 360, 200]), ink, -1, cv2.LINE_AA)
        if rng.random() < outlined:
            cv2.ellipse(page, at, axes, turn, 0, 260, COURT_INKS[3], 1, cv2.LINE_AA)
    return page


def draw_figure(rng: Random, signs: list[Picture], robes: Picture | None = None) -> Picture:
    """Return a person on a white ground, often with a staff, dressed in the picture `robes`."""
    width, height = COURT_SIZE
    inks = [rng.choice([rng.choice(COURT_INKS), any_colour(rng)]) for _ in range(6)]
    page, body = solid((height, width), WHITE), np.zeros((height, width), np.uint8)
    for y in np.linspace(0.12, 0.88, 9):
        at = complex(rng.gauss(0.5, 0.06) * width, y * height)
        axes = complex(rng.uniform(0.5, 1) * (0.55 - abs(y - 0.5)) * width, height * 0.1)
        cv2.ellipse(body, pixel(at), pixel(axes), rng.gauss(0, 25), 0, 360, (255,), -1)
    cv2.copyTo(draw_dabs(rng, width, height, inks, 260) if robes is None else robes, body, page)
    art.draw_head(page, rng, complex(rng.uniform(0.4, 0.6) * width, 0.18 * height), COURT_INKS[3])
    for _ in range(rng.randint(0, 2)):
        add_staff(page, rng, signs)
    return page


def engraved(picture: Picture, rng: Random) -> Picture:
    """Return the picture in outlines and hatching, in red or blue ink."""
    tones = cv2.GaussianBlur(grey(picture), (0, 0), rng.uniform(0.6, 1.6))
    rows, columns = np.indices(tones.shape)
    hatching = np.sin(rows * rng.uniform(0.8, 2) + columns * rng.uniform(-1.5, 1.5))
    inked = (cv2.Canny(tones, 60, 150) > 0) | (tones < rng.uniform(0, 100) + 90 * hatching)
    return np.where(inked[..., None], rng.choice(COURT_INKS[0:3:2]), WHITE).astype(np.uint8)


def add_staff(page: Picture, rng: Random, signs: list[Picture]) -> None:
    """Draw a sceptre, sword or flower near an upper corner, where it might pass for an index."""
    height, width = page.shape[:2]
    x = rng.choice([rng.uniform(0.06, 0.22), rng.uniform(0.78, 0.94)])
    top: Point = complex(x * width, rng.uniform(0.02, 0.12) * height)
    direction = complex(rng.gauss(0, 0.06) * width, rng.uniform(0.25, 0.42) * height)
    ink, line = rng.choice([*COURT_INKS, any_colour(rng)]), rng.choice(COURT_INKS[:4])
    pen = rng.randint(1, 6)
    for colour, thickness in ((line, pen + 2), (ink, pen)):
        cv2.line(page, pixel(top), pixel(top + direction), colour, thickness, cv2.LINE_AA)
    for share in np.linspace(0, rng.uniform(0.3, 0.9), rng.randint(1, 6)):
        at, size = top + direction * share, complex(rng.uniform(3, 11), rng.uniform(3, 10))
        if rng.random() < 0.3:
            stamp(page, rng.choice(signs), at, 2 * size, line)
        else:
            for colour, thickness in ((ink, -1), (line, 1)):
                cv2.ellipse(page, pixel(at), pixel(size), 0, 0, 360, colour, thickness, cv2.LINE_AA)


def draw_court(rng: Random, signs: list[Picture]) -> Picture:
    """Return a court figure, painted or in flat inks, that is the same either way up."""
    page = draw_figure(rng, signs) if rng.random() < 0.45 else art.draw_robes(rng, signs)
    if rng.random() < 0.6:
        add_staff(page, rng, signs)
    half = len(page) // 2
    page[half:] = page[:half][::-1, ::-1]
    return page
