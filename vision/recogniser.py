"""Reads the face-up cards in a picture."""

import statistics
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from vision import black_suits, doubts, joker_marks, jokers, shapes, unread
from vision.indices import Index, Networks, Pyramid, Spot, distinct
from vision.names import JOKERS
from vision.pixels import Box, Picture
from vision.scale import Scale
from vision.sightings import COUNTED, DOUBTED, UNREAD, Cause, Reading, Sighting, gather
from vision.silhouette import Silhouette
from vision.teaching import TaughtDeck, learn

MOST_FINDER_PIXELS = 3_000_000
SCALE_STEP = 2**0.5
SMALL_PICTURE = 500_000
CONTEXT = 14
"""How far round an index the finder looks, in its own pixels."""
CLOSE_HEIGHT = 25
"""How tall an index is made for a close look, which parts a tight fan and shows small letters."""
JOKER_HEIGHTS = (15, 20)
"""The same, for two more looks round a joker, whose mark may be of any size."""
FAINT_JOKER = 0.3
LIKELY_HEAT = 0.6
"""Stands for the finder's opinion of the corner of a card that is known to be there."""
SMALL_BOX, NEIGHBOURHOOD, JOKERS_NEIGHBOURHOOD = 150, 1.5, 3
"""In index heights: an area, and two distances."""


class Recogniser:
    def __init__(self, deck: TaughtDeck | None = None, models: Path = shapes.MODELS) -> None:
        self._networks = Networks(models)
        reader = f"{zlib.crc32((models / 'reader.onnx').read_bytes()):08x}"
        self.deck = (deck or TaughtDeck()).for_reader(reader)

    def read(self, picture: Picture, index_height: float | None = None) -> Reading:
        """Knowing how many pixels tall an index is saves trying every scale."""
        if index_height is None:
            reading = self.interpret(picture, self._search(Pyramid(picture)))
        else:
            reading = self.read_indices(picture, index_height)
        return self._doubted(picture, reading, index_height)

    def read_indices(self, picture: Picture, index_height: float) -> Reading:
        """By the indices alone, with no look at the light or for cards that went unread."""
        return self.interpret(picture, self.look(picture, Box.of(picture), index_height))

    def _doubted(self, picture: Picture, reading: Reading, height: float | None) -> Reading:
        """With what the picture shows beyond its indices."""
        cards = reading.sightings
        patches = [doubts.index_patch(picture, card.indices[0]) for card in cards]
        paper = doubts.paper_colour(patches) if cards else None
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
        return tuple(
            self._made_out(pyramid, c) for c in unread.find(pyramid, cards, silhouette, scale)
        )

    def find_on_a_heap(self, picture: Picture, new: Silhouette, scale: Scale) -> list[Sighting]:
        """The card with no index that was found, if any, that would account for what is `new`."""
        pyramid = Pyramid(picture)
        cards = (self._made_out(pyramid, card) for card in unread.on_a_heap(pyramid, new, scale))
        # Print that reaches into the corners and cannot be read is the back of a card.
        return [card for card in cards if card.card != UNREAD]

    def _made_out(self, pyramid: Pyramid, card: Sighting) -> Sighting:
        """With a name, if its picture gives one, or the reader once it is shown where to look."""
        if card.card in JOKERS:
            return jokers.by_picture(pyramid, card)
        places = [(i.at - i.up * down, i.up) for i in card.indices for down in (0, 0.35)]
        read = distinct(self._networks.read(pyramid, [Spot(*p, LIKELY_HEAT) for p in places]))
        return unread.named(card, read[0]) if read and read[0].presence > DOUBTED else card

    def teach(self, picture: Picture, cards: Sequence[str]) -> TaughtDeck:
        """Learn from a picture of just these cards, in any order, and return the deck to save.

        Lessons add up. Jokers must show whole; shown together, the more colourful is 大王.
        """
        pyramid = Pyramid(picture)
        seen = gather(self._search(pyramid), None).sightings
        self.deck = learn(self.deck, pyramid, seen, cards)
        return self.deck

    def search(self, picture: Picture, box: Box) -> list[Index]:
        """The indices in `box`, of whatever size they are."""
        found = self._search(Pyramid(box.cut(picture)))
        return [replace(index, at=index.at + box.origin) for index in found]

    def look(
        self,
        picture: Picture,
        box: Box,
        index_height: float,
        wanted: Callable[[Spot], bool] = lambda spot: True,
    ) -> list[Index]:
        """The `wanted` indices whose middles lie in `box`.

        A large box gets a quick look, and then a close one round whatever that finds.
        """
        pyramid = Pyramid(picture)

        def looked(found: list[Index], patches: list[Box], shrink: float) -> list[Index]:
            for patch in patches:
                spots = self._spots(picture, patch.within(box), shrink)
                found = self._added(pyramid, list(filter(wanted, spots)), found)
            return found

        found, patches = list[Index](), [box]
        if box.width * box.height > SMALL_BOX * index_height**2:
            found = looked([], patches, _snapped(index_height / shapes.FINDER_HEIGHT))
            patches = _around(found, NEIGHBOURHOOD * index_height)
        found = looked(found, patches, index_height / CLOSE_HEIGHT)
        patches = _around(_of_jokers(found), JOKERS_NEIGHBOURHOOD * index_height)
        # The top card of a play shows both its ends, unless it is a joker that was overlooked.
        if not _shows_a_whole_card(found):
            patches = [box]
        for height in JOKER_HEIGHTS:
            found = looked(found, patches, index_height / height)
        return self._echoed(pyramid, found, lambda spot: box.holds(spot.at) and wanted(spot))

    def _echoed(
        self, pyramid: Pyramid, found: list[Index], wanted: Callable[[Spot], bool]
    ) -> list[Index]:
        """With every other print of the clearest mark of each joker."""
        clearest = {i.card: i for i in reversed(_of_jokers(found)) if i.presence > DOUBTED}
        spots = [spot for index in clearest.values() for spot in joker_marks.echoes(pyramid, index)]
        return self._added(pyramid, list(filter(wanted, spots)), found)

    def _spots(self, picture: Picture, box: Box, shrink: float) -> list[Spot]:
        around = box.grown(CONTEXT * shrink).within(Box.of(picture))
        spots = self._networks.propose(Pyramid(around.cut(picture)), shrink)
        spots = [replace(spot, at=spot.at + around.origin) for spot in spots]
        return [spot for spot in spots if box.grown(2).holds(spot.at)]

    def _added(self, pyramid: Pyramid, spots: list[Spot], found: list[Index]) -> list[Index]:
        settled = [index for index in found if index.presence * index.odds.max() > 0.95]
        fresh = [spot for spot in spots if not any(index.overlaps(spot) for index in settled)]
        read = self._networks.read(pyramid, fresh)
        return distinct(
            found + [joker_marks.righted(pyramid, i) if i.card in JOKERS else i for i in read]
        )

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

    def _search(self, pyramid: Pyramid) -> list[Index]:
        """From coarse to fine, stopping once the scale is past that of the cards found."""
        found: list[Index] = []
        for shrink in _scales(Box.of(pyramid.levels[0])):
            firm = [index for index in found if index.presence > 0.97]
            if len(firm) >= 2:
                usual = statistics.median(index.height for index in firm)
                if shrink * shapes.FINDER_HEIGHT < usual / 2.2:
                    break
            found = self._added(pyramid, self._networks.propose(pyramid, shrink), found)
        return self._echoed(pyramid, found, lambda spot: True)


def _of_jokers(indices: list[Index]) -> list[Index]:
    return [index for index in indices if index.card in JOKERS and index.presence > FAINT_JOKER]


def _shows_a_whole_card(indices: list[Index]) -> bool:
    clear = (index for index in indices if index.presence > COUNTED)
    return any(a.card == b.card and (a.up / b.up).real < 0 for a, b in combinations(clear, 2))


def _around(indices: list[Index], reach: float) -> list[Box]:
    merged: list[Box] = []
    for box in (Box.around([index.at], reach) for index in indices):
        touching = [other for other in merged if not other.within(box).empty]
        corners = [p for b in (box, *touching) for p in (b.origin, complex(b.right, b.bottom))]
        merged = [other for other in merged if other not in touching] + [Box.around(corners)]
    return merged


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
