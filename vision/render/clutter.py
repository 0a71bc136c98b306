"""Things on a table that must never be read as a card: cups, phones, seeds, paper and print."""

from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

import cv2
import numpy as np

from vision.pixels import Picture, Point
from vision.render.art import any_colour, pixel, write
from vision.render.deck import PrintStock
from vision.render.glyphs import Colour, stamp
from vision.render.layouts import Pose, turn_by

PAPER = (236, 238, 238)


def draw_clutter(page: Picture, rng: Random, stock: PrintStock, mm: float, count: int) -> None:
    """Put `count` things anywhere on the page. `mm` is one millimetre in pixels."""
    things = (_cup, _phone, _seeds, _sheet, _line, _sign, _chips, _score_pad)
    for _ in range(count):
        rng.choice(things)(page, rng, stock, _anywhere(rng, page), min(mm, 3))


def _anywhere(rng: Random, page: Picture) -> Point:
    return complex(rng.random() * page.shape[1], rng.random() * page.shape[0])


def _slab(page: Picture, pose: Pose, size: Point, colour: Colour) -> None:
    """Draw a filled rectangle of that size at a pose."""
    outline = np.array([pixel(p) for p in pose.outline(size.real, size.imag)], np.int32)
    cv2.fillConvexPoly(page, outline, colour, cv2.LINE_AA)


def _cup(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    radius, glaze = rng.uniform(28, 80) * mm, rng.choice([PAPER, PAPER, any_colour(rng)])
    handle = at + turn_by(rng.uniform(0, 6.3)) * radius * rng.uniform(1, 1.6)
    cv2.line(page, pixel(at), pixel(handle), glaze, max(1, round(9 * mm)), cv2.LINE_AA)
    inside, lean = tuple(0.8 * c for c in glaze), turn_by(rng.uniform(0, 6.3)) * radius
    for share, colour in ((1, glaze), (0.9, inside), (rng.uniform(0.4, 0.8), any_colour(rng))):
        centre = pixel(at + lean * (1 - share) * 0.6)
        cv2.circle(page, centre, round(radius * share), colour, -1, cv2.LINE_AA)


def _phone(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    pose, size = Pose(at, turn_by(rng.uniform(0, 6.3))), complex(72, rng.uniform(90, 160)) * mm
    _slab(page, pose, size, any_colour(rng))
    _slab(page, pose, size - (6 + 8j) * mm, rng.choice([(25, 22, 22), PAPER, any_colour(rng)]))
    for _ in range(rng.choice([0, 0, 6, 20])):
        spot = complex(rng.uniform(-0.35, 0.35) * size.real, rng.uniform(-0.4, 0.4) * size.imag)
        icon = complex(rng.uniform(8, 20), rng.uniform(2, 12)) * mm
        _slab(page, Pose(spot, 1).carried(at, pose.turn), icon, any_colour(rng))


def _seeds(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    colours, size = (any_colour(rng), (40, 40, 45), (170, 195, 210)), rng.uniform(2, 6) * mm
    for _ in range(rng.randint(5, 50)):
        spot = pixel(at + complex(rng.gauss(0, 5), rng.gauss(0, 5)) * size)
        axes, angle = pixel(size * (2 + 1j)), rng.uniform(0, 180)
        cv2.ellipse(page, spot, axes, angle, 0, 360, rng.choice(colours), -1, cv2.LINE_AA)


def _sheet(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    """Draw a napkin, a note or a printed code."""
    pose = Pose(at, turn_by(rng.uniform(0, 6.3)))
    size = complex(rng.uniform(50, 150), rng.uniform(50, 150)) * mm
    _slab(page, pose, size, PAPER)
    cells = rng.choice([0, 0, 1, 5, 12])
    for row, column in np.ndindex(cells, cells):
        side = 0.7 * min(size.real, size.imag) / cells
        spot = (complex(column, row) - (cells - 1) * (0.5 + 0.5j)) * side
        if rng.random() < 0.6:
            _slab(page, Pose(spot, 1).carried(at, pose.turn), side * (1 + 1j), (40, 40, 40))


def _score_pad(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    pose = Pose(at, turn_by(rng.uniform(0, 6.3)))
    _slab(page, pose, complex(rng.uniform(60, 110), rng.uniform(80, 150)) * mm, PAPER)
    ink, size = rng.choice([(40, 40, 40), (150, 60, 30), (40, 40, 190)]), rng.uniform(1, 4) * mm
    for _ in range(rng.randint(3, 25)):
        start = complex(rng.uniform(-28, 20), rng.randint(-3, 3) * 11) * mm
        steps = [complex(rng.gauss(0.3, 1), rng.gauss(0, 1)) for _ in range(rng.randint(2, 9))]
        stroke = [pixel(at + pose.turn * (start + size * step)) for step in np.cumsum(steps)]
        cv2.polylines(page, [np.array(stroke, np.int32)], False, ink, 1, cv2.LINE_AA)


def draw_wear(page: Picture, rng: Random, size: float) -> None:
    """Draw specks, scuffs and threads over everything. `size` is that of a large speck."""
    for _ in range(rng.randint(3, 60)):
        at, ink = _anywhere(rng, page), rng.choice([PAPER, (60, 70, 80), any_colour(rng)])
        axes = pixel(complex(rng.random(), rng.random()) * size * rng.random())
        cv2.ellipse(page, pixel(at), axes, rng.uniform(0, 180), 0, 360, ink, -1, cv2.LINE_AA)
    for _ in range(rng.choice([0, 0, 1, 2])):
        axes, pen = pixel(_anywhere(rng, page)), max(1, round(size * rng.uniform(0, 0.6)))
        at, turn = _anywhere(rng, page), rng.uniform(0, 360)
        cv2.ellipse(page, pixel(at), axes, turn, 0, 120, any_colour(rng), pen, cv2.LINE_AA)


def _line(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    ink, width = rng.choice([PAPER, any_colour(rng)]), max(1, round(rng.uniform(1, 12) * mm))
    if rng.random() < 0.6:
        cv2.line(page, pixel(at), pixel(_anywhere(rng, page)), ink, width, cv2.LINE_AA)
    else:
        cv2.rectangle(page, pixel(at), pixel(_anywhere(rng, page)), ink, 1 + width // 3)


def _sign(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    signs = stock.signs or list(rng.choice(stock.typefaces).values())
    stamp(page, rng.choice(signs), at, rng.uniform(8, 70) * mm * (1 + 1j), any_colour(rng))


def _chips(page: Picture, rng: Random, stock: PrintStock, at: Point, mm: float) -> None:
    colour, axes = any_colour(rng), pixel((18 + 18j) * mm)
    for _ in range(rng.randint(1, 5)):
        spot = pixel(at + complex(rng.gauss(0, 25), rng.gauss(0, 25)) * mm)
        cv2.circle(page, spot, round(20 * mm), colour, -1, cv2.LINE_AA)
        for start in range(0, 360, 60):
            cv2.ellipse(page, spot, axes, 0, start, start + 22, PAPER, max(1, round(3 * mm)))


def draw_print(page: Picture, rng: Random, stock: PrintStock, mm: float) -> None:
    """Draw lines of letters, mostly on white: a score pad, a box, a caption, a newspaper."""
    at, half = _anywhere(rng, page), complex(rng.uniform(60, 150), rng.uniform(25, 90)) * mm
    ink = rng.choice([(30, 30, 30), (40, 40, 200), any_colour(rng)])
    if rng.random() < 0.7:
        cv2.rectangle(page, pixel(at - half), pixel(at + half), PAPER, -1)
    ranks = list(rng.choice(stock.typefaces).values())
    glyphs = rng.choice([stock.letters, stock.signs, stock.letters + ranks * 8, ranks, []])
    size, count = max(4, rng.uniform(3, 20) * mm), rng.choice([2, 5, 10, 18])
    leading, font = rng.uniform(1.2, 2.6) * 1j, rng.randrange(8)
    alphabet = rng.choice([ascii_uppercase, ascii_lowercase, ascii_uppercase + digits]) + "    :"
    for row in range(-2, rng.randint(0, 5)):
        start = at + row * size * leading
        if glyphs:
            write(page, rng.choices(glyphs, k=count), start, size, ink)
        else:
            words, origin = "".join(rng.choices(alphabet, k=count)), pixel(start - half.real)
            cv2.putText(page, words, origin, font, size / 22, ink, rng.randint(1, 2), cv2.LINE_AA)
