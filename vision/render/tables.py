"""Invented tables: felt, wood, printed cloth and more, with the floor beyond their edges."""

from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from vision.pixels import Floats, Picture
from vision.render.art import any_colour, pixel
from vision.render.backs import draw_pattern
from vision.render.clutter import draw_clutter, draw_print
from vision.render.compose import clouds, lit
from vision.render.deck import PrintStock
from vision.render.figures import draw_dabs
from vision.render.glyphs import Colour, paint, solid
from vision.render.layouts import turn_by

FELTS = ((62, 108, 38), (110, 72, 34), (48, 44, 120), (50, 58, 36), (25, 20, 175))
WOODS = ((50, 90, 150), (35, 45, 95), (175, 205, 230), (120, 165, 205), (38, 38, 40))
RIM = 56

Size = tuple[int, int]
Surface = Callable[[Random, PrintStock, Size, float], Picture]
"""A function that draws a table top of a size in pixels, given one millimetre in pixels."""


def _noise(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(32))


def _near(rng: Random, colour: Colour) -> Colour:
    """Return a colour that differs a little from this one."""
    level = rng.uniform(0.7, 1.15)
    return tuple(min(255, channel * level * rng.uniform(0.9, 1.1)) for channel in colour)


def _turned(rng: Random, picture: Picture, size: Size, zoom: float = 1) -> Picture:
    """Return a picture of that size, filled with this picture mirrored and turned at random."""
    centre = (rng.uniform(0, picture.shape[1]), rng.uniform(0, picture.shape[0]))
    matrix = cv2.getRotationMatrix2D(centre, rng.choice([0, 90, rng.uniform(0, 360)]), zoom)
    return cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REFLECT)


def plain(rng: Random, size: Size, colour: Colour) -> Picture:
    """Return cloth of one colour, with a nap or with folds."""
    across, down = rng.choice([(3, 90), (200, 200), (60, 60), (8, 8)])
    grain = 1 + clouds(_noise(rng), *size, across, down) * rng.uniform(0, 0.3) ** 1.5
    return lit(solid(size[::-1], colour), grain)


def felt(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    return plain(rng, size, rng.choice([any_colour(rng), _near(rng, rng.choice(FELTS))]))


def red(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    return plain(rng, size, _near(rng, FELTS[-1]))


def white(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    level = rng.uniform(195, 250)
    return plain(rng, size, (level * rng.uniform(0.9, 1), level * rng.uniform(0.97, 1), level))


def wood(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    noise, side = _noise(rng), 384
    rings: Floats = np.linspace(0, rng.uniform(8, 50), side, dtype=np.float32)[:, None]
    rings = rings + clouds(noise, side, side, 3, 7) * rng.uniform(0.2, 2)
    grain = 1 - (rings % 1) ** rng.choice([1, 4]) * rng.uniform(0.03, 0.3)
    grain += clouds(noise, side, side, 14, 190) * rng.uniform(0.01, 0.1)
    if rng.random() < 0.4:
        planks = noise.standard_normal((rng.randint(3, 20), rng.randint(1, 6)), np.float32)
        grain += cv2.resize(planks, (side, side), interpolation=cv2.INTER_NEAREST) * 0.09
    page = lit(solid((side, side), _near(rng, rng.choice(WOODS))), grain)
    return _turned(rng, page, size, max(0.7, mm * rng.uniform(0.5, 2)))


def checked(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    pitch = max(4, round(mm * 8 * 12 ** rng.random()))
    tile = solid((pitch, pitch), rng.choice([(235, 235, 235), any_colour(rng)]))
    for _ in range(rng.randint(1, 3)):
        band, ink = np.zeros((pitch, pitch), np.float32), solid(tile.shape, any_colour(rng))
        start = rng.randrange(pitch)
        band[start : start + max(1, round(pitch * rng.uniform(0.05, 0.5)))] = rng.uniform(0.4, 1)
        paint(tile, ink, band)
        paint(tile, ink, np.ascontiguousarray(band.T) * (rng.random() < 0.75))
    return _turned(rng, np.tile(tile, (1 + 256 // pitch, 1 + 256 // pitch, 1)), size)


def patterned(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    pale = (rng.uniform(200, 245),) * 3
    ground, ink = rng.sample([pale, any_colour(rng), any_colour(rng)], 2)
    page = draw_pattern(rng, stock.signs, 160, 160, ground, ink)
    return _turned(rng, page, size, max(0.7, mm * 0.4 * 6 ** rng.random()))


def latticed(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    """Return a few strokes and dots, mirrored over and over into stars, rosettes and grids."""
    ground, ink = rng.sample([(rng.uniform(200, 245),) * 3, any_colour(rng), any_colour(rng)], 2)
    tile, pen = solid((64, 64), ground), rng.randint(1, 6)
    for _ in range(rng.randint(2, 7)):
        start, end = (
            (rng.choice([0, 63, rng.randrange(64)]), rng.choice([0, 63, rng.randrange(64)]))
            for _ in range(2)
        )
        cv2.line(tile, start, end, ink, pen, cv2.LINE_AA)
        cv2.circle(tile, start, rng.choice([0, rng.randint(2, 24)]), ink, rng.choice([-1, pen]))
    if rng.random() < 0.6:
        tile = np.where(np.tri(64, dtype=bool)[..., None], tile, tile.swapaxes(0, 1))
    return _turned(rng, tile, size, max(0.6, mm * 0.15 * 6 ** rng.random()))


def mottled(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    """Return carpet, stone, cork or a coarse weave: noise at several scales."""
    noise, side = _noise(rng), 256
    grain = np.ones((side, side), np.float32)
    for _ in range(3):
        across = round(4 * 40 ** rng.random())
        down = rng.choice([across, across, round(4 * 40 ** rng.random())])
        bumps = clouds(noise, side, side, across, down)
        grain += rng.choice([bumps, np.tanh(3 * bumps), abs(bumps)]) * rng.uniform(0, 0.45) ** 2
    page = lit(solid((side, side), rng.choice([any_colour(rng), _near(rng, WOODS[2])])), grain)
    return _turned(rng, page, size, rng.uniform(1, 3))


def dappled(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    """Return cloth with dabs of several colours."""
    inks = [any_colour(rng) for _ in range(rng.randint(1, 5))]
    page = draw_dabs(rng, 320, 320, inks + [(235.0,) * 3] * rng.randint(0, 4), 350)
    return _turned(rng, page, size, rng.uniform(0.8, 2))


def flowered(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    """Return plain or checked cloth, overprinted with rows of a motif in several colours."""
    side = rng.randint(64, 200)
    motif = np.zeros((side, side, 4), np.uint8)
    for _ in range(rng.randint(1, 4)):
        at = complex(rng.gauss(side / 2, 6), rng.gauss(side / 2, 6))
        reach, petals, ink = rng.uniform(0, 16), rng.randint(1, 8), (*any_colour(rng), 255)
        axes = pixel(complex(rng.uniform(3, 14), rng.uniform(2, 8)))
        for turn in rng.uniform(0, 6.3) + np.arange(petals) * 2 * np.pi / petals:
            middle = pixel(at + reach * turn_by(turn))
            cv2.ellipse(motif, middle, axes, np.degrees(turn), 0, 360, ink, -1)
    motif = _turned(rng, motif, size, max(0.6, mm * 0.4 * 4 ** rng.random()))
    page = rng.choice([felt, white, checked])(rng, stock, size, mm)
    return cv2.add(lit(page, 1 - motif[..., 3] / np.float32(255)), motif[..., :3])


def photograph(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    """Return a tinted part of a photograph."""
    page = _turned(rng, rng.choice(stock.photos), size, 2 ** rng.uniform(-0.3, 1))
    return cv2.addWeighted(page, rng.uniform(0.4, 1), solid(page.shape, any_colour(rng)), 0.4, 0)


def any_surface(rng: Random, stock: PrintStock) -> Surface:
    """Choose a kind of surface at random."""
    shares: dict[Surface, int] = {felt: 22, white: 8, wood: 20, checked: 7, patterned: 9}
    shares |= {latticed: 6, flowered: 8, mottled: 11, dappled: 6}
    shares[photograph] = 13 * bool(stock.photos)
    return rng.choices(list(shares), list(shares.values()))[0]


def draw_table(rng: Random, stock: PrintStock, size: Size, mm: float) -> Picture:
    """Return any table at all, with things on it. `mm` is one millimetre in pixels."""
    page = any_surface(rng, stock)(rng, stock, size, mm)
    if rng.random() < 0.4:
        _draw_edge(page, rng, any_surface(rng, stock)(rng, stock, size, mm), mm)
    draw_clutter(page, rng, stock, mm, rng.choice([0, 2, 5, 12]))
    if rng.random() < 0.45:
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), rng.uniform(0, 360), 1)
        draw_print(page, rng, stock, min(mm, 2.5))
        page = cv2.warpAffine(page, turn, size, borderMode=cv2.BORDER_REFLECT)
    return page


def draw_felt_table(rng: Random, size: Size) -> Picture:
    """Return a plain felt table in a wooden frame."""
    table, (width, height) = wood(rng, PrintStock([]), size, 1.5), size
    table[:, RIM:-RIM] = plain(rng, (width - 2 * RIM, height), rng.choice(FELTS[:4]))
    return table


def _draw_edge(page: Picture, rng: Random, floor: Picture, mm: float) -> None:
    """Draw the floor beyond the table, and often a rounded rail between the two."""
    size, mask = complex(*page.shape[1::-1]), np.ones(page.shape[:2], np.uint8)
    half = complex(size.real * rng.uniform(0.3, 0.6), size.imag * rng.uniform(0.3, 0.7))
    turn = turn_by(rng.gauss(0, 0.15))
    corners = [size / 2 + turn * c for c in (half, -half.conjugate(), -half, half.conjugate())]
    outline = np.array([pixel(c) for c in corners], np.int32)
    cv2.fillConvexPoly(mask, outline, (0,))
    cv2.copyTo(cv2.convertScaleAbs(floor, alpha=rng.uniform(0.1, 1)), mask, page)
    if rng.random() < 0.6:
        colour = _near(rng, rng.choice([*WOODS, any_colour(rng)]))
        width, relief = rng.uniform(15, 70) * min(mm, 2), rng.uniform(0, 0.4)
        for share in (1, 0.8, 0.55, 0.25):
            shade = tuple(channel * (1 - relief * share) for channel in colour)
            cv2.polylines(page, [outline], True, shade, 1 + round(width * share))
