"""How large cards are in each part of the picture, learned from the cards themselves."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from vision.indices import Index
from vision.names import JOKERS
from vision.pixels import Box, Point
from vision.sightings import USUAL_SPAN, Sighting

USUAL_INDEX = 1 / 60
"""Of the picture's longer side, until cards have shown their size."""
CARD_LENGTHS = (3.2, 7.0)
"""In index heights, of any deck."""
USUAL_SHAPE = 0.69
"""A card's width as a share of its length."""
LEAST_STEP, USUAL_STEP, WIDEST_STEP = 0.45, 0.95, 1.7
"""In index heights, from one index of a fan to the next."""
ENOUGH, REMEMBERED = 3, 120
LEVEL_PRIOR = 0.02
"""How firmly the camera is taken to look straight down, until cards far apart say otherwise."""


class Scale:
    """A tilted camera sees cards grow steadily towards one edge of the picture."""

    def __init__(self, picture: Box, height: float | None = None) -> None:
        """`height` is an index's in pixels, if something is known of it."""
        self._picture = picture
        self._seen = deque([(0j, height)] * ENOUGH if height else [], maxlen=REMEMBERED)
        self._spans: deque[Point] = deque(maxlen=REMEMBERED)
        self.height = height or USUAL_INDEX * max(picture.width, picture.height)
        """Of an index in the middle of the picture."""
        self._growth = 0j
        self.span = USUAL_SPAN
        """From an index to the middle of its card, in index heights."""
        self._steps: deque[float] = deque(maxlen=REMEMBERED)
        self.step = USUAL_STEP
        """How widely these players fan this deck."""

    @property
    def known(self) -> bool:
        return len(self._seen) >= ENOUGH

    @property
    def measured(self) -> bool:
        """Whether `span` is this deck's own."""
        return bool(self._spans)

    @property
    def nearness(self) -> float:
        """The share of its usual area that a card fills, if the camera is higher than usual."""
        usual = USUAL_INDEX * max(self._picture.width, self._picture.height)
        return min(1, max(0.5, (self.height / usual) ** 2))

    def height_at(self, point: Point) -> float:
        return float(self.height * np.exp((self._place(point) * self._growth.conjugate()).real))

    def learn(self, cards: Iterable[Sighting]) -> None:
        # A joker's letters may be of any size.
        plain = [card for card in cards if card.sure and card.card not in JOKERS]
        if not plain:
            return
        self._seen.extend((self._place(i.at), i.height) for card in plain for i in card.indices)
        self._spans.extend(card.span for card in plain if card.diagonal)
        if spans := self._spans:
            self.span = complex(np.median(np.real(spans)), np.median(np.imag(spans)))
        self._steps.extend(_steps([index for card in plain for index in card.indices]))
        self.step = float(np.median(self._steps)) if len(self._steps) >= ENOUGH else USUAL_STEP
        places = np.array([(1, place.real, place.imag) for place, _ in self._seen])
        heights = np.log([height for _, height in self._seen])
        prior = np.diag([0, LEVEL_PRIOR, LEVEL_PRIOR])
        middle, right, down = np.linalg.solve(places.T @ places + prior, places.T @ heights)
        self.height, self._growth = float(np.exp(middle)), complex(right, down)

    def _place(self, point: Point) -> Point:
        return (point - self._picture.centre) / max(self._picture.width, self._picture.height)


def _steps(indices: Sequence[Index]) -> Iterator[float]:
    """From each index to its neighbour on the right, if it has one."""
    for index in indices:
        offsets = (index.local(other.at) for other in indices)
        beside = [
            o.real for o in offsets if LEAST_STEP < o.real < WIDEST_STEP and abs(o.imag) < 0.4
        ]
        yield from sorted(beside)[:1]
