"""Reads the face-up cards in a picture."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision import black_suits, doubts, jokers, shapes, unread
from vision.glance import paper_colour
from vision.indices import Index, Pyramid
from vision.names import JOKERS
from vision.pixels import Box, Picture
from vision.scale import Scale
from vision.search import Search
from vision.sightings import DOUBTED, UNREAD, Cause, Reading, Sighting, gather
from vision.silhouette import Silhouette
from vision.teaching import TaughtDeck, learn


class Recogniser:
    def __init__(self, deck: TaughtDeck | None = None, models: Path = shapes.MODELS) -> None:
        self.search = Search(models)
        reader = f"{zlib.crc32((models / 'reader.onnx').read_bytes()):08x}"
        self.deck = (deck or TaughtDeck()).for_reader(reader)

    def read(self, picture: Picture, index_height: float | None = None) -> Reading:
        """Knowing how many pixels tall an index is saves trying every scale."""
        if index_height is None:
            reading = self.interpret(picture, self.search.at_any_size(picture, Box.of(picture)))
        else:
            reading = self.read_indices(picture, index_height)
        return self._doubted(picture, reading, index_height)

    def read_indices(self, picture: Picture, index_height: float) -> Reading:
        """By the indices alone, with no look at the light or for cards that went unread."""
        return self.interpret(picture, self.search.at_size(picture, Box.of(picture), index_height))

    def _doubted(self, picture: Picture, reading: Reading, height: float | None) -> Reading:
        """With what the picture shows beyond its indices."""
        cards = reading.sightings
        patches = [doubts.index_patch(picture, card.indices[0]) for card in cards]
        paper = paper_colour(patches) if cards else None
        silhouette, scale = Silhouette.of(picture, cards, paper), Scale(Box.of(picture), height)
        scale.learn(cards)
        # Carpets and print raise faint readings, but a card's index stands on paper like the rest.
        faint = tuple(c for c in reading.doubts if paper is None or doubts.is_on(picture, c, paper))
        seen = [*cards, *faint]
        found = self.find_unread(picture, seen, silhouette, scale) if cards or height else ()
        causes: dict[Cause, object] = {
            "blur": cards and doubts.softness(picture, cards) > doubts.SOFT_EDGE,
            "tint": paper is not None and doubts.is_tinted(paper),
            "unexplained": silhouette.has_more_than([*seen, *found]),
        }
        cards = tuple(
            replace(c, sure=False) if c.card in JOKERS and jokers.is_miscountable(c, seen) else c
            for c in cards
        )
        return Reading(cards, faint, found, tuple(filter(causes.get, causes)))

    def find_unread(
        self, picture: Picture, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
    ) -> tuple[Sighting, ...]:
        """Cards in `silhouette` with no index to read, beside the `cards` that have one."""
        pyramid = Pyramid(picture)
        found = unread.find(pyramid, cards, silhouette, scale)
        taken = [index for card in cards for index in card.indices]
        named = ((card, self._made_out(pyramid, card, taken)) for card in found)
        # Where a card only may lie, it takes a joker's mark to show that one does.
        likely = (now for was, now in named if was.presence > DOUBTED or now.card in JOKERS)
        return tuple(card for card in likely if card.presence > DOUBTED)

    def find_on_a_heap(self, picture: Picture, new: Silhouette, scale: Scale) -> list[Sighting]:
        """The card with no index that was found, if any, that would account for what is `new`."""
        pyramid = Pyramid(picture)
        cards = (self._made_out(pyramid, card) for card in unread.on_a_heap(pyramid, new, scale))
        # Print that reaches into the corners and cannot be read is the back of a card.
        return [card for card in cards if card.card != UNREAD]

    def _made_out(self, pyramid: Pyramid, card: Sighting, taken: Sequence[Index] = ()) -> Sighting:
        """With a name, if its picture gives one, or the reader once it is shown where to look."""
        if card.card in JOKERS:
            return jokers.by_picture(pyramid, card)
        read = self.search.near(pyramid, card.indices, taken)
        return unread.named(card, read) if read else card

    def teach(self, picture: Picture, cards: Sequence[str]) -> TaughtDeck:
        """Learn from a picture of just these cards, in any order, and return the deck to save.

        Lessons add up. Jokers must show whole; shown together, the more colourful is 大王.
        """
        seen = gather(self.search.at_any_size(picture, Box.of(picture)), None).sightings
        self.deck = learn(self.deck, Pyramid(picture), seen, cards)
        return self.deck

    def interpret(self, picture: Picture, indices: list[Index]) -> Reading:
        if self.deck.features:
            indices = [self.deck.recall(index) for index in indices]
        reading = gather(indices, self.deck.four_corners)
        pyramid, cards = Pyramid(picture), list(reading.sightings)
        named = (
            self._joker(pyramid, card, cards)
            if card.card in JOKERS
            else black_suits.settled(pyramid, card, cards)
            for card in cards
        )
        return Reading(tuple(named), reading.doubts)

    def _joker(self, pyramid: Pyramid, joker: Sighting, cards: list[Sighting]) -> Sighting:
        if self.deck.jokers_share_a_corner:
            return jokers.by_portrait(pyramid, joker, cards, self.deck.portraits())
        return joker if len(self.deck.jokers) == 2 else jokers.by_colour(pyramid, joker, cards)
