"""The many ways in which decks mark a joker's corner."""

from enum import StrEnum
from random import Random

import cv2
import numpy as np

from vision.pixels import Picture, Point
from vision.render import art
from vision.render.glyphs import Colour, Typeface, emboldened, stamp, trimmed
from vision.render.pips import draw_star


class JokerStyle(StrEnum):
    """What is printed in a joker's corner."""

    STACKED = "stacked"
    # Sideways, with the J at the top or at the bottom.
    DOWNWARDS = "downwards"
    UPWARDS = "upwards"
    # 大王 and 小王.
    CHINESE = "chinese"
    STAR = "star"
    CAP = "cap"
    # The maker's initials, printed over one another.
    MONOGRAM = "monogram"
    # Nothing in the corner: a picture alone.
    PICTURE = "picture"


SHARES = dict(zip(JokerStyle, (43, 10, 6, 6, 10, 4, 11, 10), strict=True))
"""The percentage of invented decks that have each style."""
UNSPELLED = JokerStyle.STAR, JokerStyle.CAP, JokerStyle.MONOGRAM, JokerStyle.PICTURE
"""The styles with no word in the corner."""
# Strokes in a box of 100.
_CHARACTERS = {
    "BJ": ([(5, 34), (95, 34)], [(50, 2), (48, 45), (32, 78), (5, 98)], [(50, 42), (96, 98)]),
    "LJ": ([(50, 2), (50, 96), (34, 90)], [(26, 30), (5, 74)], [(74, 30), (95, 72)]),
    "王": ([(10, 6), (90, 6)], [(16, 50), (84, 50)], [(3, 95), (97, 95)], [(50, 6), (50, 95)]),
}  # fmt: skip


class JokerIndex:
    """The mark in one deck's jokers' corners.

    `column` is how wide the deck's indices are, and `index` how tall.
    """

    def __init__(
        self, rng: Random, style: JokerStyle, letters: Typeface, column: float, index: float
    ) -> None:
        self.style, self._column, self._index = style, column, index
        self._pitch = index * rng.uniform(0.25, 0.5)
        self._width = min(column, self._pitch * rng.uniform(0.65, 1.15))
        self._starred = rng.random() < 0.2
        self._pen = rng.randint(8, 16)
        bold = rng.choice([0, 0, 1, 2, 3, 4])
        self._letters = {letter: emboldened(letters[letter], bold) for letter in "JOKER"}
        if rng.random() < 0.2:
            self._letters |= {letter.upper(): _small_letter(letter, bold) for letter in "oker"}
        if rng.random() < 0.2:
            self._letters = {letter: _italic(mask) for letter, mask in self._letters.items()}
        self._emblem = _draw_cap(rng) if style is JokerStyle.CAP else _draw_badge(rng)
        self._initial = rng.choices([None, "above", "below"], [6, 2, 1])[0]
        self._stretch = 1.0
        if style is JokerStyle.MONOGRAM:
            self._emblem, self._initial = _draw_monogram(rng), None
            self._stretch = rng.uniform(1, 1.7)

    def word(self) -> list[Picture]:
        """Return the letters of JOKER as masks."""
        return [self._letters[letter] for letter in "JOKER"]

    def stamp(self, strip: Picture, card: str, top: Point, ink: Colour) -> tuple[Point, Point]:
        """Print the mark below `top`. Return the middle and size of what the reader is shown."""
        if self.style is JokerStyle.CHINESE:
            return self._characters(strip, card, top, ink)
        if self.style in (JokerStyle.STAR, JokerStyle.CAP, JokerStyle.MONOGRAM):
            return self._badge(strip, top, ink)
        return self._word(strip, top, ink)

    def _word(self, strip: Picture, top: Point, ink: Colour) -> tuple[Point, Point]:
        pitch = min(self._pitch, strip.shape[0] / 6)
        if self._starred:
            stamp(strip, draw_star(), top + pitch * 0.4j, pitch * (0.85 + 0.85j), ink)
            top += pitch * 1j
        turns = {JokerStyle.DOWNWARDS: -1, JokerStyle.UPWARDS: 1}.get(self.style, 0)
        width = min(self._column, self._width * 1.25) if turns else self._width
        for row, letter in enumerate("REKOJ" if turns > 0 else "JOKER"):
            narrow = 0.8 if letter == "J" else 1
            size = (
                complex(width, pitch * 0.84 * narrow) if turns else width * narrow + pitch * 0.84j
            )
            mask = np.rot90(self._letters[letter], turns).copy()
            stamp(strip, mask, top + pitch * (row + 0.5) * 1j, size, ink)
        return top + pitch * 1.5j, complex(width, 3 * pitch)

    def _characters(
        self, strip: Picture, card: str, top: Point, ink: Colour
    ) -> tuple[Point, Point]:
        side, pitch = min(self._column * 1.05, self._index * 0.47), self._index * 0.53
        for row, name in enumerate((card, "王")):
            page = np.zeros((124, 124), np.uint8)
            strokes = [np.array(stroke, np.int32) + 12 for stroke in _CHARACTERS[name]]
            cv2.polylines(page, strokes, False, 255, self._pen)
            stamp(strip, trimmed(page), top + (side / 2 + row * pitch) * 1j, side * (1 + 1j), ink)
        return top + (side + pitch) * 0.5j, complex(side, side + pitch)

    def _badge(self, strip: Picture, top: Point, ink: Colour) -> tuple[Point, Point]:
        """Print the emblem alone in the index's upper half, or with a J in the other half."""
        side = min(self._column * 1.1, self._index * 0.6)
        if self._initial is None:
            size = complex(side, side * self._stretch)
            stamp(strip, self._emblem, top + size.imag * 0.5j, size, ink)
            return top + self._index * 0.35j, complex(side, self._index)
        side = min(side, self._index * 0.46)
        upper, lower = top + side * 0.5j, top + (self._index - side / 2) * 1j
        letter, emblem = (upper, lower) if self._initial == "above" else (lower, upper)
        stamp(strip, self._letters["J"], letter, side * (0.7 + 1j), ink)
        stamp(strip, self._emblem, emblem, side * (1 + 1j), ink)
        return top + self._index * 0.5j, complex(side, self._index)


def _written(letter: str, font: int, pen: int) -> Picture:
    page = np.zeros((160, 160), np.uint8)
    cv2.putText(page, letter, (30, 110), font, 3, (255,), 1, cv2.LINE_AA)
    return emboldened(trimmed(page), pen)


def _small_letter(letter: str, bold: int) -> Picture:
    return _written(letter, cv2.FONT_HERSHEY_SIMPLEX, 1 + bold)


def _italic(mask: Picture) -> Picture:
    rows, columns = mask.shape
    shear = np.array([[1, -0.22, 0.22 * rows], [0, 1, 0]])
    return trimmed(cv2.warpAffine(mask, shear, (columns + rows // 4, rows)))


def _draw_monogram(rng: Random) -> Picture:
    page, font = np.zeros((96, 96, 3), np.uint8), rng.randrange(8)
    for number, letter in enumerate(rng.sample("SSUUCPBDHMNWG", rng.choice([2, 2, 3]))):
        size = complex(rng.uniform(40, 60), 94) if number % 2 else complex(90, rng.uniform(55, 85))
        stamp(page, _written(letter, font, rng.randint(0, 2)), 48 + 48j, size, art.WHITE)
    return trimmed(page[..., 0].copy())


def _draw_badge(rng: Random) -> Picture:
    """Draw a star: solid or hollow, bare, in a ring, or cut out of a disc."""
    star = draw_star(rng.choice([5, 5, 5, 6, 8]), rng.uniform(0.36, 0.55))
    kind = rng.choice(["solid", "solid", "hollow", "ring", "ring", "disc"])
    if kind == "solid":
        return star
    if kind == "hollow":
        return star - cv2.erode(star, np.ones((11, 11), np.uint8), borderValue=(0,))
    page = np.zeros((120, 120, 3), np.uint8)
    cv2.circle(page, (60, 60), 54, art.WHITE, -1 if kind == "disc" else rng.randint(5, 10))
    ink = (0, 0, 0) if kind == "disc" else art.WHITE
    stamp(page, star, 60 + 57j, rng.uniform(76, 96) * (1 + 1j), ink)
    return trimmed(page[..., 0].copy())


def _draw_cap(rng: Random) -> Picture:
    """Draw a jester's cap and bells, or a crown, with or without a face under it."""
    page, brim = np.zeros((120, 120), np.uint8), rng.randint(58, 72)
    droop, bell = rng.uniform(0, 34), rng.randint(5, 9)
    for side in np.linspace(-1, 1, rng.choice([2, 3, 3, 3, 5])):
        tip = art.pixel(complex(60 + 48 * side, 12 + droop * side**2))
        base = [(round(60 + 16 * side + reach), brim) for reach in (-15, 15)]
        cv2.fillPoly(page, [np.array([tip, *base], np.int32)], 255)
        cv2.circle(page, tip, bell, 255, -1)
    if rng.random() < 0.6:
        cv2.ellipse(page, (60, brim), (25, 38), 0, 0, 180, 255, 6)
        for eye in (50, 70):
            cv2.circle(page, (eye, brim + 13), 4, 255, -1)
    else:
        cv2.rectangle(page, (28, brim + 5), (92, brim + 16), 255, -1)
    return trimmed(page)
