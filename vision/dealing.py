"""The upward camera that cards pass over as they are dealt."""

import itertools

from vision import glance
from vision.pixels import Frame, Picture
from vision.recogniser import Recogniser
from vision.reports import Seen


class DealingWatcher:
    """Cards pass without stopping, so two frames in a row that agree are enough."""

    def __init__(self, recogniser: Recogniser, index_height: float) -> None:
        self._recogniser, self._height = recogniser, index_height
        self._numbers = itertools.count(1)
        self._settled: Picture | None = None
        self._glimpsed: set[str] | None = None
        self._showing: set[str] = set()

    def step(self, frame: Frame) -> list[Seen]:
        """The cards that have just come into view."""
        small = glance.thumbnail(frame.picture)
        if self._settled is not None and not glance.differ(small, self._settled):
            return []
        if glance.edge_width(frame.picture) > glance.BLURRED_EDGE * self._height:
            return []
        cards = self._recogniser.read_indices(frame.picture, self._height).sightings
        names, glimpsed = {card.card for card in cards}, self._glimpsed
        self._glimpsed, self._settled = names, None
        if names != glimpsed:
            return []
        fresh = [card for card in cards if card.sure and card.card not in self._showing]
        self._showing = (self._showing & names) | {card.card for card in fresh}
        self._settled = small
        return [Seen(next(self._numbers), ((card.card, 1),), 1) for card in fresh]
