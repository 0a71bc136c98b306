"""The upward camera that cards pass over as they are dealt."""

import itertools

import numpy as np

from vision.detect import quality
from vision.detect.network_spec import STRIDE
from vision.detect.recogniser import Recogniser
from vision.pixels import Frame, Picture, resized
from vision.track.motion import Motion
from vision.track.reports import SeenCard


class DealingWatcher:
    """Reports each card that passes over the dealing camera, once.

    The cards do not stop, so a card counts as soon as two frames in a row agree on it.
    """

    def __init__(self, recogniser: Recogniser, index_height: float) -> None:
        self._recogniser, self._height = recogniser, index_height
        self._numbers = itertools.count(1)
        self._motion: Motion | None = None
        self._glimpsed: set[str] | None = None
        self._showing: set[str] = set()

    def step(self, frame: Frame) -> list[SeenCard]:
        """Return the cards that have just come into view."""
        small = _thumbnail(frame.picture)
        if self._motion:
            self._motion.advance(small)
            if not self._motion.changed.any():
                return []
        cards = self._recogniser.read(frame.picture, self._height).cards
        names, glimpsed = {card.name for card in cards}, self._glimpsed
        self._glimpsed, self._motion = names, None
        if names != glimpsed:
            return []
        fresh = [card for card in cards if card.sure and card.name not in self._showing]
        self._showing = (self._showing & names) | {card.name for card in fresh}
        self._motion = Motion(small)
        self._motion.settle(np.ones_like(self._motion.changed))
        return [SeenCard(next(self._numbers), ((card.name, 1),), 1) for card in fresh]


def _thumbnail(picture: Picture) -> Picture:
    return resized(picture, quality.OVERVIEW_WIDTH, quality.OVERVIEW_WIDTH * 3 // STRIDE)
