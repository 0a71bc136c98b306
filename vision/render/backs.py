"""Invented backs of cards, and the patterns that tablecloths share with them."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Picture, resized
from vision.render.art import WHITE, any_colour, pixel, write
from vision.render.glyphs import Colour, solid, stamp

GROUNDS = ((40, 30, 170), (150, 70, 25), (110, 150, 235), (150, 120, 235), (35, 35, 35))


def draw_pattern(
    rng: Random, signs: list[Picture], width: int, height: int, ground: Colour, ink: Colour
) -> Picture:
    """Return a lattice, a mirrored filigree, or one sign over and over."""
    page, kind = solid((height, width), ground), rng.randrange(3 if signs else 2)
    if kind == 0:
        pitch, slope = max(3, round(width * rng.uniform(0.04, 0.16))), rng.choice([0.6, 1, 1.5])
        run, pen = round(height / slope), max(1, round(pitch * rng.uniform(0.1, 0.4)))
        for x in range(-run, width + run, pitch):
            for direction in (-run, run):
                cv2.line(page, (x, 0), (x + direction, height), ink, pen, cv2.LINE_AA)
    elif kind == 1:
        for _ in range(rng.randint(25, 90)):
            at = pixel(complex(rng.random() * width, rng.random() * height) / 2)
            axes = pixel(complex(rng.uniform(0.01, 0.12), rng.uniform(0.01, 0.12)) * width)
            turn, sweep, pen = rng.uniform(0, 360), rng.uniform(120, 360), rng.choice([-1, 1, 1, 1])
            cv2.ellipse(page, at, axes, turn, 0, sweep, ink, pen, cv2.LINE_AA)
        page[:, -(width // 2) :] = page[:, : width // 2][:, ::-1]
        page[-(height // 2) :] = page[: height // 2][::-1]
    else:
        pitch = max(3, round(width * rng.uniform(0.05, 0.3)))
        tile = solid((pitch, pitch), ground)
        stamp(tile, rng.choice(signs), pitch * (0.5 + 0.5j), pitch * (0.9 + 0.9j), ink)
        page = np.tile(tile, (height // pitch + 1, width // pitch + 1, 1))[:height, :width].copy()
    return page


def draw_back(
    rng: Random, signs: list[Picture], photos: list[Picture], width: int, height: int
) -> Picture:
    """Return an invented back of a card."""
    ground = rng.choice([*GROUNDS, any_colour(rng), any_colour(rng), any_colour(rng)])
    ink = rng.choice([WHITE, WHITE, WHITE, any_colour(rng)])
    page, middle = draw_pattern(rng, signs, width, height, ground, ink), complex(width, height) / 2
    if rng.random() < 0.15:
        page = solid(page.shape, ground)
    elif photos and rng.random() < 0.12:
        page = resized(rng.choice(photos), width, height).copy()
    for at in rng.choice([[], [middle], [middle - height * 0.22j, middle + height * 0.22j]]):
        radius = round(width * rng.uniform(0.12, 0.26))
        cv2.circle(page, pixel(at), radius, ground, -1, cv2.LINE_AA)
        cv2.circle(page, pixel(at), radius, ink, 1 + width // 60, cv2.LINE_AA)
        stamp(page, rng.choice(signs), at, radius * (1.4 + 1.4j), ink)
    if rng.random() < 0.25:
        for y in (0.16, 0.84):
            write(page, rng.choices(signs, k=5), complex(width / 2, y * height), width / 9, ink)
    if rng.random() < 0.7:
        border = max(2, round(width * rng.uniform(0.06, 0.18)))
        cv2.rectangle(page, (0, 0), (width - 1, height - 1), WHITE, border)
    return page
