"""Where and at what scales to run the networks, so as to find every index for little work."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from vision import joker_marks, shapes
from vision.indices import Index, Networks, Pyramid, Spot, distinct
from vision.names import JOKERS
from vision.pairing import could_share_a_card
from vision.pixels import Box, Picture
from vision.sightings import COUNTED, DOUBTED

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
UNLIKELY, LIKELY = 0.22, 0.45
"""The finder's opinions of a spot: below one it is seldom an index, and above the other mostly."""
LIKELY_HEAT = 0.6
"""Stands for the finder's opinion of the corner of a card that is known to be there."""
NEAR_A_CORNER = ((0, 1), (-0.35, 1), (-0.1 + 0.15j, 1), (-0.1 - 0.15j, 1), (-0.55, 1.35))
"""Where its index may stand, in index heights up and right of the usual place, and how tall."""
SMALL_BOX, NEIGHBOURHOOD, JOKERS_NEIGHBOURHOOD = 150, 1.5, 3
"""In index heights: an area, and two distances."""


class Search:
    def __init__(self, models: Path) -> None:
        self._networks = Networks(models)

    def at_any_size(self, picture: Picture, box: Box) -> list[Index]:
        """The indices in `box`: from coarse to fine, until the scale is past that of the cards."""
        pyramid, found = Pyramid(box.cut(picture)), list[Index]()
        for shrink in _scales(Box.of(pyramid.levels[0])):
            firm = [index for index in found if index.presence > 0.97]
            if len(firm) >= 2:
                usual = statistics.median(index.height for index in firm)
                if shrink * shapes.FINDER_HEIGHT < usual / 2.2:
                    break
            found = self._added(pyramid, self._networks.propose(pyramid, shrink), found)
        found = self._echoed(pyramid, found, lambda spot: True)
        return [replace(index, at=index.at + box.origin) for index in found]

    def near(
        self, pyramid: Pyramid, corners: Iterable[Spot], taken: Sequence[Spot]
    ) -> Index | None:
        """The clearest index about these corners of a card, other than those that are `taken`."""
        spots = [
            Spot(corner.at + corner.up * off, corner.up * size, LIKELY_HEAT)
            for corner in corners
            for off, size in NEAR_A_CORNER
        ]
        clear = (i for i in distinct(self._networks.read(pyramid, spots)) if i.presence > DOUBTED)
        return next((i for i in clear if not any(other.overlaps(i) for other in taken)), None)

    def at_size(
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
        small = box.width * box.height <= SMALL_BOX * index_height**2
        if not small:
            found = looked([], patches, _snapped(index_height / shapes.FINDER_HEIGHT))
            patches = _around(found, NEIGHBOURHOOD * index_height)
        found = looked(found, patches, index_height / CLOSE_HEIGHT)
        patches = _around(_of_jokers(found), JOKERS_NEIGHBOURHOOD * index_height)
        # The top card of a play shows both its ends, unless it is a joker that was overlooked.
        if small and not _shows_a_whole_card(found):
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
        """The likely spots are read first, since what they show explains many of the rest."""
        found = self._read(pyramid, [spot for spot in spots if spot.presence > LIKELY], found)
        faces = _bare_faces(found)
        # Once a fan's top card is read, a gap will show where a very faint index was passed over.
        rest = (spot for spot in spots if UNLIKELY * bool(faces) < spot.presence <= LIKELY)
        apart = [spot for spot in rest if not any(_is_between(spot, *ends) for ends in faces)]
        return self._read(pyramid, apart, found)

    def _read(self, pyramid: Pyramid, spots: list[Spot], found: list[Index]) -> list[Index]:
        settled = _settled(found)
        fresh = [spot for spot in spots if not any(index.overlaps(spot) for index in settled)]
        read = self._networks.read(pyramid, fresh)
        righted = [joker_marks.righted(pyramid, i) if i.card in JOKERS else i for i in read]
        return distinct(found + righted) if read else found


def _settled(indices: list[Index]) -> list[Index]:
    return [index for index in indices if index.presence * index.odds.max() > 0.95]


def _bare_faces(indices: list[Index]) -> list[tuple[Index, Index]]:
    """Opposite corners of each card on which no other index lies. Its pips resemble indices."""
    return [
        (one, other)
        for one, other in combinations(_settled(indices), 2)
        if one.card == other.card
        and one.card not in JOKERS
        and could_share_a_card(one, other)
        and not any(_is_between(index, one, other) for index in indices)
    ]


def _is_between(spot: Spot, one: Index, other: Index) -> bool:
    """Clear of the rows in which the two stand, where the next card of a fan would show."""
    offsets = one.local(spot.at), other.local(spot.at)
    return all(offset.real > 0.3 and offset.imag > 0.7 for offset in offsets)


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
