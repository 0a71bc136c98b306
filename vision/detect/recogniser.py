"""Reads the face-up cards in one picture, whether they lie or are held."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from vision.classifiers import Classifiers, load_classifiers
from vision.detect import network_spec, quality, search
from vision.detect.cards import LIKELY, UNREAD, DetectedCard, Detection, UnsureCause
from vision.detect.grouping import group_into_cards
from vision.detect.networks import Networks
from vision.detect.patches import Patch
from vision.detect.teaching import TaughtDeck, learn
from vision.pixels import Box, Picture


class Recogniser:
    """Reads single pictures with the networks, the classifiers and what was taught of the deck."""

    def __init__(self, deck: TaughtDeck | None = None, models: Path = network_spec.MODELS) -> None:
        self.networks = Networks(models)
        self.classifiers: Classifiers = load_classifiers(models)
        reader = f"{zlib.crc32((models / 'reader.onnx').read_bytes()):08x}"
        self.deck = (deck or TaughtDeck()).for_reader(reader)

    def read(self, picture: Picture, index_height: float | None = None) -> Detection:
        """Return the cards from left to right. Knowing their size saves trying every scale."""
        patches = list(map(self.correct_patch, self._search(picture, index_height)))
        found = group_into_cards(patches, self.classifiers, self.deck.four_corners)
        found = [self.deck.name_joker(picture, card) for card in found]
        found.sort(key=lambda card: (card.centre.real, card.centre.imag))
        cards = tuple(c for c in found if _is_there(c) and c.presence * c.rank_chance > LIKELY)
        causes: dict[UnsureCause, object] = {
            "blur": cards and quality.is_blurred(picture, cards),
            "tint": cards and quality.is_tinted(picture, cards),
            "unexplained": any(card.name == UNREAD for card in found),
        }
        uncounted = tuple(card for card in found if card not in cards)
        return Detection(cards, uncounted, tuple(filter(causes.get, causes)))

    def correct_patch(self, patch: Patch) -> Patch:
        """Return a patch corrected by the deck as it is now taught."""
        return self.deck.correct_patch(patch)

    def teach(self, picture: Picture, names: Sequence[str]) -> TaughtDeck:
        """Learn from a picture of just these cards, in any order, and return the deck to save.

        Lessons add up. Jokers must show whole; shown together, the more colourful is 大王.
        """
        seen = list(filter(_is_there, group_into_cards(self._search(picture), self.classifiers)))
        self.deck = learn(self.deck, picture, seen, names)
        return self.deck

    def _search(self, picture: Picture, index_height: float | None = None) -> list[Patch]:
        if index_height is None:
            return search.at_any_size(self.networks, picture, Box.of(picture))
        return search.at_size(self.networks, picture, Box.of(picture), index_height)


def _is_there(card: DetectedCard) -> bool:
    return card.presence > LIKELY and card.name != UNREAD
