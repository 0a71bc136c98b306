"""Where face-up cards lie, judged by colour alone."""

import cmath
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.motion import grown
from vision.names import JOKERS
from vision.pixels import Box, Floats, Picture, Point, resized
from vision.sightings import Sighting

MAP_SIDE = 480
LEAST_UNEXPLAINED = 0.4
"""Of a card."""
LEAST_FIGURE = 0.06
"""Of a card: the ink in a joker's picture."""
LEAST_PAPER, LEAST_INK = 0.45, 0.015
"""Of a face. A back has less paper, and a saucer or a napkin less ink."""


class Patch(NamedTuple):
    outline: list[Point]
    middle_of_ink: Point
    cards: list[Sighting]
    alone: bool
    """Whether it has bare table all round, so that the outline is that of its own cards."""


@dataclass(frozen=True)
class Silhouette:
    """A picture shrunk by `scale`, with masks of what is paper and what is cards."""

    small: Picture
    paper: Picture
    cards: Picture
    scale: float

    @staticmethod
    def of(picture: Picture, read: Sequence[Sighting], colour: Floats | None) -> "Silhouette":
        """`colour` is that of the paper of the cards that were `read`."""
        scale = min(1, MAP_SIDE / max(picture.shape))
        small = resized(picture, picture.shape[1] * scale, picture.shape[0] * scale)
        paper = _paper(small, colour)
        area = statistics.median(map(_area, read)) * scale**2 if read else None
        outlines = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        likely = [each for each in outlines if _could_be_cards(each, paper, area, len(read))]
        filled = cv2.drawContours(np.zeros_like(paper), likely, -1, (1,), -1)
        return Silhouette(small, paper.view(bool), filled.view(bool), scale)

    @staticmethod
    def filled(new: Picture, paper: Picture, small: Picture, scale: float) -> "Silhouette":
        """From the cells of a thumbnail that are known to be `new` cards, holes and all."""
        closed = cv2.morphologyEx(new.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        outlines = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        cards = cv2.drawContours(closed, outlines, -1, (1,), -1)
        return Silhouette(small, paper, cards.view(bool), scale)

    @cached_property
    def ink(self) -> Picture:
        blue, green, red = cv2.split(self.small)
        darkest = cv2.min(cv2.min(blue, green), red)
        level = np.median(darkest[self.paper]) if self.paper.any() else 0
        return np.asarray(darkest < 0.62 * level)

    def holds(self, points: Floats) -> Picture:
        rows, columns = (np.floor(a * self.scale).astype(int) for a in (points.imag, points.real))
        height, width = self.cards.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        return np.asarray(inside & self.cards[rows % height, columns % width])

    def has_more_than(self, known: Sequence[Sighting]) -> bool:
        """Whether much of a face shows that none of these cards accounts for."""
        # A joker's letters say little of the size of its card.
        jokers = mask_of((c for c in known if c.card in JOKERS), 1.5, self.scale, self.cards.shape)
        taken = jokers | mask_of(known, 1.15, self.scale, self.cards.shape)
        rest = (self.cards & ~taken).view(np.uint8)
        area = statistics.median(map(_area, known)) * self.scale**2 if known else 0
        brush = np.ones((max(3, round(0.25 * area**0.5)),) * 2, np.uint8)
        count, labels = cv2.connectedComponents(cv2.morphologyEx(rest, cv2.MORPH_OPEN, brush))
        parts = (labels == label for label in range(1, count))
        return any(part.sum() > LEAST_UNEXPLAINED * area and self._is_face(part) for part in parts)

    def patches(self, known: Sequence[Sighting]) -> Iterator[Patch]:
        """Each face-up patch, with those of these cards that lie in it."""
        cards = self.cards.view(np.uint8)
        for outline in cv2.findContours(cards, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            part = cv2.drawContours(np.zeros_like(cards), [outline], 0, (1,), -1).view(bool)
            if self._is_face(part):
                yield Patch(
                    [complex(x + 0.5, y + 0.5) / self.scale for x, y in outline[:, 0].tolist()],
                    self.figure(part)[0],
                    [c for c in known if (part & mask_of([c], 0.7, self.scale, part.shape)).any()],
                    alone=not (self.paper & grown(part, 3) & ~grown(part, 2)).any(),
                )

    def figure(self, cells: Picture) -> tuple[Point, float]:
        """The middle of the ink on these cells, which must have some, and the angle it lies at."""
        ink = cv2.moments((self.ink & cells).view(np.uint8))
        middle = complex(ink["m10"], ink["m01"]) / ink["m00"] + 0.5 + 0.5j
        lean = cmath.phase(complex(ink["mu20"] - ink["mu02"], 2 * ink["mu11"])) / 2
        return middle / self.scale, lean

    def is_face_of(self, cards: Sequence[Sighting]) -> bool:
        place = mask_of(cards, 1, self.scale, self.cards.shape)
        return bool(place.any()) and self._is_face(place)

    def is_figure_of(self, card: Sighting) -> bool:
        """Whether that card would account for most of what is here, and has a figure on it."""
        place = mask_of([card], 1, self.scale, self.cards.shape)
        inside = np.count_nonzero(self.cards & place)
        figure = np.count_nonzero(self.cards & place & self.ink) > LEAST_FIGURE * place.sum()
        plain = np.count_nonzero(self.cards & ~self.paper) < (1 - LEAST_PAPER) * place.sum()
        return bool(
            plain
            and figure
            and inside > 0.6 * np.count_nonzero(self.cards)
            and self._is_face(place)
        )

    def _is_face(self, part: Picture) -> bool:
        return bool(self.paper[part].mean() > LEAST_PAPER and self.ink[part].mean() > LEAST_INK)


def mask_of(cards: Iterable[Sighting], size: float, scale: float, shape: Sequence[int]) -> Picture:
    """Under some cards, each drawn at `size` times its own, in a picture shrunk by `scale`."""
    mask = np.zeros(shape, np.uint8)
    for card in cards:
        outline = (card.centre + (corner - card.centre) * size for corner in card.outline())
        points = np.array([(p.real, p.imag) for p in outline]) * scale - 0.5
        cv2.fillConvexPoly(mask, points.round().astype(np.int32), (1,))
    return mask.view(bool)


def _area(card: Sighting) -> float:
    first, second, third, _ = card.outline()
    return abs(second - first) * abs(third - second)


def _paper(small: Picture, colour: Floats | None) -> Picture:
    if colour is None:
        darkest = small.min(axis=2)
        return np.asarray(darkest > max(110, 0.75 * np.percentile(darkest, 99.7)), np.uint8)
    shares = small / np.maximum(colour, 1).astype(np.float32)
    return np.asarray((shares.min(axis=2) > 0.75) & (np.ptp(shares, axis=2) < 0.18), np.uint8)


def _could_be_cards(outline: Picture, paper: Picture, area: float | None, count: int) -> bool:
    """A white desk runs out of the picture. With no card to go by, it must be shaped like one."""
    left, top, width, height = cv2.boundingRect(outline)
    box, own = Box(left, top, left + width, top + height), cv2.contourArea(outline)
    if box.within(Box.of(paper).grown(-1)) != box:
        return False
    if area:
        return LEAST_UNEXPLAINED * area < own < (count + 4) * area
    short, long = sorted(cv2.minAreaRect(outline)[1])
    return bool(short > 12 and long < 1.7 * short and own > 0.8 * short * long)
