"""Cards as the recogniser reports them, each pooled from the corners that show."""

import math
import statistics
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from vision.indices import Index
from vision.names import JOKERS, PACK
from vision.pairing import Group, could_share_a_card, pair
from vision.pixels import Floats, Point

COUNTED, DOUBTED, SURE = 0.9, 0.7, 0.9
"""Chances of being a card at all: to be counted, to be worth a question, to need none."""
BEYOND_DOUBT = 0.97
SURE_NAME = 0.9
BLACK_RIVAL, SMALL_INDEX = 0.02, 48
"""A small club differs from a spade by a few pixels, and the reader is too sure of which it is."""
SURE_MARGIN = 1.0
LEAST_RIVAL = 0.01
UNREAD = "??"
"""The name of a card that is seen, but could be any."""
USUAL_SPAN = 1.35 + 1.8j
"""From a top left index to the middle of its card, in index heights."""
BORDER = 0.35 + 0.7j
"""From the corner of a card to the middle of its index."""


@dataclass(frozen=True, eq=False)
class Sighting:
    card: str
    sure: bool
    others: tuple[str, ...]
    """Second choices, likeliest first."""
    presence: float
    corners: Group
    margin: float = math.inf
    """In log odds: how much less likely it is that these corners are not one card's."""

    @cached_property
    def indices(self) -> list[Index]:
        return [corner.print for corner in self.corners]

    @cached_property
    def height(self) -> float:
        return statistics.fmean(index.height for index in self.indices)

    @cached_property
    def diagonal(self) -> tuple[Index, Index] | None:
        """Two opposite corners, if two show."""
        for hand in (False, True):
            ends = [corner.print for corner in self.corners if corner.right_hand == hand]
            if len(ends) == 2:
                return ends[0], ends[1]
        return None

    @cached_property
    def centre(self) -> Point:
        if self.diagonal:
            return (self.diagonal[0].at + self.diagonal[1].at) / 2
        index, right_hand = self.corners[0]
        return index.at + index.up * 1j * (-USUAL_SPAN.conjugate() if right_hand else USUAL_SPAN)

    @cached_property
    def span(self) -> Point:
        offset = self.indices[0].local(self.centre)
        return complex(abs(offset.real), abs(offset.imag))

    def outline(self) -> list[Point]:
        half, step = self.span + BORDER, self.indices[0].up * 1j
        corners = (-half, half.conjugate(), half, -half.conjugate())
        return [self.centre + corner * step for corner in corners]

    def covers(self, point: Point, size: float = 1) -> bool:
        offset = (point - self.centre) / (self.indices[0].up * 1j)
        half = (self.span + BORDER) * size
        return abs(offset.real) < half.real and abs(offset.imag) < half.imag


Cause = Literal["blur", "tint", "unexplained"]


@dataclass(frozen=True)
class Reading:
    sightings: tuple[Sighting, ...] = ()
    doubts: tuple[Sighting, ...] = ()
    """Things too faint or too covered to count, which may yet be cards."""
    unread: tuple[Sighting, ...] = ()
    """Cards that were found by the room that they take up."""
    causes: tuple[Cause, ...] = ()
    """Why there may be more to the picture, or other, than was read."""

    @property
    def cards(self) -> list[str]:
        return [sighting.card for sighting in self.sightings]

    @property
    def sure(self) -> bool:
        doubted = self.doubts or self.unread or self.causes
        return not doubted and all(sighting.sure for sighting in self.sightings)


def gather(indices: list[Index], four_corners: bool | None) -> Reading:
    found = [pooled(*card) for card in pair(_of_one_size(indices), four_corners)]
    firm = [sighting for sighting in found if sighting.presence > SURE]
    found = [s for s in found if s.presence > SURE or not _is_explained(s, firm)]
    found = [s for s in found if not any(_is_fourth_corner(s, card) for card in firm)]
    found = [s for at, s in enumerate(found) if not any(_cross(s, c) for c in found[:at])]
    found.sort(key=lambda sighting: (sighting.centre.real, sighting.centre.imag))
    return Reading(
        tuple(s for s in found if s.presence >= COUNTED),
        tuple(s for s in found if DOUBTED <= s.presence < COUNTED),
    )


def _of_one_size(indices: list[Index]) -> list[Index]:
    """Cards on one table are of one size, which rules out much small print and court art."""
    heights = [index.height for index in indices if index.presence > 0.95]
    if not heights:
        return indices
    usual = statistics.median(heights)
    return [
        i for i in indices if abs(math.log2(i.height / usual)) < (1.3 if i.presence > 0.95 else 0.7)
    ]


def pooled(group: Group, margin: float) -> Sighting:
    """One card, from what each of its corners says."""
    group = tuple(sorted(group, key=lambda corner: -corner.print.presence))
    odds: Floats = np.prod([index.odds**index.presence for index, _ in group], axis=0)
    odds = odds ** (1 / group[0].print.presence)
    odds /= odds.sum()
    # Patterns repeat, so faint corners that agree add little to one another.
    presence = 1 - (1 - group[0].print.presence) * math.prod(
        1 - i.presence**4 for i, _ in group[1:]
    )
    # Print that is barely an index and no one card in particular is most likely neither.
    presence *= 1 if presence > BEYOND_DOUBT else float(odds.max()) ** 0.5
    best, *rivals = np.argsort(-odds)[:4]
    sure = presence > SURE and odds[best] > SURE_NAME and margin > SURE_MARGIN
    small = group[0].print.height < SMALL_INDEX
    sure = sure and not any(
        small and odds[r] > BLACK_RIVAL and _black_pair(best, r) for r in rivals
    )
    others = tuple(PACK[rival] for rival in rivals if odds[rival] > LEAST_RIVAL)
    return Sighting(PACK[best], bool(sure), others, presence, group, margin)


def _black_pair(one: int, other: int) -> bool:
    return {PACK[one][0], PACK[other][0]} == {"S", "C"} and PACK[one][1] == PACK[other][1]


def _is_fourth_corner(lone: Sighting, card: Sighting) -> bool:
    """A misread index, or a badge read sideways, just where a card would have its last."""
    alike = lone.card in JOKERS and lone.card == card.card
    if (
        (lone.sure and not alike)
        or len(lone.corners) > 1
        or len(card.corners) != 3
        or not card.diagonal
    ):
        return False
    (third,) = (index for index in card.indices if index not in card.diagonal)
    near = abs(2 * card.centre - third.at - lone.indices[0].at) < 0.7 * card.height
    return near and (alike or card.card in lone.others)


def _cross(one: Sighting, other: Sighting) -> bool:
    """A star has no way up, so four of them on one card pass for two cards laid crosswise."""
    whole = one.diagonal and other.diagonal and one.card in JOKERS and other.card in JOKERS
    return bool(whole and abs(one.centre - other.centre) < one.height)


def _is_explained(faint: Sighting, firm: list[Sighting]) -> bool:
    """Whether it is art on a card that nothing covers, or a known card's half-covered corner."""
    index = faint.indices[0]
    for card in firm:
        if card.diagonal and card.covers(index.at):
            others = (i for other in firm if other is not card for i in other.indices)
            if not any(card.covers(other.at) for other in others):
                return True
        plausible = index.odds[PACK.index(card.card)] > LEAST_RIVAL
        if plausible and all(could_share_a_card(index, other) for other in card.indices):
            return True
    return False
