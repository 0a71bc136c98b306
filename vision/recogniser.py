"""Reads the face-up cards in a picture."""

import statistics
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision import jokers, shapes
from vision.documents import DocumentError
from vision.indices import Index, Networks, Pyramid, distinct
from vision.names import JOKERS
from vision.pixels import Box, Picture
from vision.sightings import Reading, Sighting, gather
from vision.teaching import TaughtDeck, learn

MOST_FINDER_PIXELS = 3_000_000
SCALE_STEP = 2**0.5
SMALL_PICTURE = 500_000
CONTEXT = 1.2
"""How far round an index the networks look, in index heights."""


class Recogniser:
    def __init__(self, deck: TaughtDeck | None = None, models: Path = shapes.MODELS) -> None:
        self._networks = Networks(models)
        reader = f"{zlib.crc32((models / 'reader.onnx').read_bytes()):08x}"
        if deck and deck.reader != reader:
            raise DocumentError("this deck was taught to other models; teach it again")
        self.deck = deck or TaughtDeck(reader=reader)

    def read(self, picture: Picture, index_height: float | None = None) -> Reading:
        """Knowing how many pixels tall an index is saves trying every scale."""
        if index_height is None:
            return self.interpret(picture, self._search(Pyramid(picture)))
        return self.interpret(picture, self.look(picture, Box.of(picture), index_height))

    def teach(self, picture: Picture, cards: Sequence[str]) -> TaughtDeck:
        """Learn from a picture of just these cards, in any order, and return the deck to save.

        Lessons add up. Jokers must show whole; shown together, the more colourful is 大王.
        """
        pyramid = Pyramid(picture)
        seen = gather(self._search(pyramid), None).sightings
        self.deck = learn(self.deck, pyramid, seen, cards)
        return self.deck

    def look(self, picture: Picture, box: Box, index_height: float) -> list[Index]:
        """The indices whose middles lie in `box`."""
        around = box.grown(CONTEXT * index_height).within(Box.of(picture))
        pyramid = Pyramid(around.cut(picture))
        spots = self._networks.propose(pyramid, _snapped(index_height / shapes.FINDER_HEIGHT))
        inside = [spot for spot in spots if box.grown(2).holds(spot.at + around.origin)]
        found = distinct(self._networks.read(pyramid, inside))
        return [replace(index, at=index.at + around.origin) for index in found]

    def interpret(self, picture: Picture, indices: list[Index]) -> Reading:
        if self.deck.features:
            indices = [self.deck.recall(index) for index in indices]
        reading = gather(indices, self.deck.four_corners)
        pyramid, cards = Pyramid(picture), list(reading.sightings)
        named = (self._joker(pyramid, c, cards) if c.card in JOKERS else c for c in cards)
        return Reading(tuple(named), reading.doubts)

    def _joker(self, pyramid: Pyramid, joker: Sighting, cards: list[Sighting]) -> Sighting:
        if self.deck.jokers_share_a_corner:
            return jokers.by_portrait(pyramid, joker, cards, self.deck.portraits())
        return joker if len(self.deck.jokers) == 2 else jokers.by_colour(pyramid, joker, cards)

    def _search(self, pyramid: Pyramid) -> list[Index]:
        """From coarse to fine, stopping once the scale is past that of the cards found."""
        found: list[Index] = []
        for shrink in _scales(Box.of(pyramid.levels[0])):
            firm = [index for index in found if index.presence > 0.97]
            if len(firm) >= 2:
                usual = statistics.median(index.height for index in firm)
                if shrink * shapes.FINDER_HEIGHT < usual / 2.2:
                    break
            spots = self._networks.propose(pyramid, shrink)
            settled = [index for index in firm if index.odds.max() > 0.97]
            fresh = [spot for spot in spots if not any(i.overlaps(spot) for i in settled)]
            found = distinct(found + self._networks.read(pyramid, fresh))
        return found


def _scales(picture: Box) -> list[float]:
    pixels = picture.width * picture.height
    finest = max(
        (pixels / MOST_FINDER_PIXELS) ** 0.5, 1 / SCALE_STEP if pixels < SMALL_PICTURE else 1
    )
    steps = (2 ** (half / 2) for half in range(16, -2, -1))
    coarsest = max(1, min(picture.width, picture.height) / 32)
    return [shrink for shrink in steps if finest - 1e-6 <= shrink <= coarsest]


def _snapped(shrink: float) -> float:
    """Halving is far cheaper than any other resizing, so prefer it when it is close."""
    return next((power for power in (1, 2, 4) if 0.87 < shrink / power < 1.2), shrink)
