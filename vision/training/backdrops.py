"""Tables, and the clutter on them that must never be read as a card."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Picture
from vision.render.art import any_colour, draw_back, pixel, write
from vision.render.compose import clouds, lit
from vision.render.deck import Stock
from vision.render.type import solid, stamp
from vision.training.stock import photos


def draw_backdrop(rng: Random, noise: np.random.Generator, stock: Stock, side: int) -> Picture:
    kind = rng.random()
    if kind < 0.25:
        page = _turned(rng, rng.choice(photos()), side)
        page = cv2.addWeighted(
            page, rng.uniform(0.4, 1), solid(page.shape, any_colour(rng)), 0.4, 0
        )
    elif kind < 0.37:
        page = _turned(rng, draw_back(rng, stock.signs, 200, 200), side)
    else:
        colour = rng.choice([any_colour(rng), any_colour(rng), (60, 105, 35), (50, 90, 150)])
        across, down = rng.choice([(3, 90), (200, 200), (60, 60), (8, 8)])
        grain = 1 + clouds(noise, side, side, across, down) * rng.uniform(0, 0.45) ** 1.5
        page = _turned(rng, lit(solid((side, side), colour), grain), side)
    for _ in range(rng.choice([0, 0, 3, 12])):
        _draw_thing(page, rng, stock)
    if rng.random() < 0.5:
        _draw_print(page, rng, stock)
        page = _turned(rng, page, side)
    return page


def _turned(rng: Random, picture: Picture, side: int) -> Picture:
    centre = (rng.uniform(0, picture.shape[1]), rng.uniform(0, picture.shape[0]))
    matrix = cv2.getRotationMatrix2D(centre, rng.uniform(0, 360), 2 ** rng.uniform(-0.3, 1))
    return cv2.warpAffine(picture, matrix, (side, side), borderMode=cv2.BORDER_WRAP)


def _anywhere(rng: Random, page: Picture) -> complex:
    return complex(rng.random(), rng.random()) * len(page)


def _draw_thing(page: Picture, rng: Random, stock: Stock) -> None:
    at, size, colour = _anywhere(rng, page), rng.randint(8, 90), any_colour(rng)
    kind = rng.randrange(4)
    if kind == 0:
        for radius, ink in ((size, (235, 235, 235)), (size * 3 // 4, colour)):
            cv2.circle(page, pixel(at), radius, ink, -1, cv2.LINE_AA)
    elif kind == 1:
        cv2.line(page, pixel(at), pixel(_anywhere(rng, page)), colour, size // 8, cv2.LINE_AA)
    elif kind == 2:
        cv2.rectangle(page, pixel(at), pixel(_anywhere(rng, page)), colour, rng.choice([-1, 2]))
    else:
        stamp(page, rng.choice(stock.signs), at, size * (1 + 1j), colour)


def _draw_print(page: Picture, rng: Random, stock: Stock) -> None:
    """Lines and columns of letters, mostly on white: a score pad, a box, a newspaper."""
    at = _anywhere(rng, page)
    if rng.random() < 0.7:
        cv2.rectangle(page, pixel(at - 170 - 120j), pixel(at + 170 + 120j), (235, 235, 235), -1)
    ranks = list(rng.choice(stock.typefaces).values())
    glyphs = rng.choice([stock.letters, stock.signs, stock.letters + ranks * 8, ranks])
    size, ink = rng.uniform(5, 30), rng.choice([(30, 30, 30), (40, 40, 200), any_colour(rng)])
    count = rng.choice([2, 5, 10, 18])
    leading = rng.uniform(1.2, 2.6) * 1j
    for row in range(-2, rng.randint(0, 5)):
        write(page, rng.choices(glyphs, k=count), at + row * size * leading, size, ink)
