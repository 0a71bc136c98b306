"""Where a fan has room for a card whose index was not read: in a gap, or at either end.

Lengths are in index heights, in the frame of a card that stands upright.
"""

import cmath
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vision import paper
from vision.indices import Index, Pyramid, Spot
from vision.names import JOKERS
from vision.pixels import Point
from vision.scale import CARD_LENGTHS, LEAST_STEP, USUAL_SHAPE, USUAL_STEP, WIDEST_STEP, Scale
from vision.sightings import BORDER, Sighting
from vision.silhouette import Silhouette

GAP, EVEN = 1.6, 1.45
"""A step this many times a fan's usual one has room for a card; steps within this are alike."""
PRINT_STARTS = (0.65, 0.9)
"""Somewhere this far right of its index, a card has a pip or a court's figure."""
LEAST_ROOM, SHARE_OF_A_STEP = 0.36, 0.6
"""What another card takes up: on top of a fan, and under its first."""
PRESENCE, PERHAPS = 0.92, 0.5
"""The chance that a card is there: as a rule, and where the reader must confirm it."""
MOST_IN_A_ROW = 4
NARROWEST_CARD, FURTHEST = 2.3, 12

Corners = list[tuple[Sighting, Index]]


def find(
    pyramid: Pyramid, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> Iterator[Spot]:
    """Where each such card's index would stand."""
    for corners in _rows(cards):
        own = [card for card, _ in corners]
        row = _Row(corners, [card for card in cards if card not in own], pyramid, silhouette, scale)
        yield from (*row.between(), *row.under_the_first(), *row.on_top())


def _rows(cards: Sequence[Sighting]) -> list[Corners]:
    """Each fan from left to right, by the corners along its top."""
    corners = [(c, corner.print) for c in cards for corner in c.corners if not corner.right_hand]
    following = {}
    for card, index in corners:
        beside = [each for each in corners if each[0] is not card and _follows(index, each[1])]
        if beside:
            following[card, index] = min(beside, key=lambda each: abs(each[1].at - index.at))
    rows = [[corner] for corner in corners if corner not in following.values()]
    for row in rows:
        while row[-1] in following and following[row[-1]] not in row:
            row.append(following[row[-1]])
    return rows


def _follows(index: Index, other: Index) -> bool:
    offset, turn = index.local(other.at), cmath.phase(other.up / index.up)
    near = 0.2 < offset.real < (MOST_IN_A_ROW + 1) * USUAL_STEP
    return near and -0.25 < turn < 0.7 and abs(offset.imag - offset.real * turn / 2) < 0.7


class _Row:
    """The top edge of one fan. The `others` are cards of other fans, above this one or below."""

    def __init__(
        self,
        corners: Corners,
        others: Sequence[Sighting],
        pyramid: Pyramid,
        silhouette: Silhouette,
        scale: Scale,
    ) -> None:
        self._corners, self._others = corners, others
        self._pyramid, self._silhouette, self._scale = pyramid, silhouette, scale
        self._steps = [left.local(right.at).real for (_, left), (_, right) in pairwise(corners)]
        # In a short fan most of the steps may be gaps.
        plain = [step for step in self._steps if step < min(WIDEST_STEP, GAP * scale.step)]
        self._usual = max(LEAST_STEP, statistics.median_low(plain or [scale.step]))

    def between(self) -> Iterator[Spot]:
        """People fan unevenly, so a wide step alone is no gap unless all the others are alike."""
        steps, usual = self._steps, self._usual
        close = [step for step in steps if step < GAP * usual]
        even = len(close) > max(1, len(steps) - 3) and max(close) < EVEN * min(close)
        narrowest = max(2 * LEAST_STEP, EVEN * usual if len(steps) > 1 else 0)
        for ((card, left), (_, right)), width in zip(pairwise(self._corners), steps, strict=True):
            if width <= narrowest or card.diagonal or self._is_covered((left.at + right.at) / 2):
                continue
            shown = self._lacks_its_print(card, left, width) or self._has_edge(card, left, right)
            presence = PRESENCE if shown or (even and width > GAP * usual) else PERHAPS
            count = max(2, round(width / usual))
            for share in (number / count for number in range(1, count)):
                at, up = (
                    a + (b - a) * share for a, b in ((left.at, right.at), (left.up, right.up))
                )
                yield Spot(at, up, presence)

    def under_the_first(self) -> list[Spot]:
        """Only a blank corner counts by itself, since any card may lie on something pale."""
        first = self._corners[0][1]
        # A joker's mark may be smaller than the other cards' indices.
        edge = BORDER.real * max(1, self._scale.height_at(first.at) / first.height)
        room, count = self._beyond(first, -1, edge)
        if room <= min(LEAST_ROOM, SHARE_OF_A_STEP * self._usual):
            return []
        places = self._carried_on(first, -1, max(LEAST_STEP, room / count))[1 : count + 1]
        ample = room > SHARE_OF_A_STEP * self._usual
        return [p if ample and self._is_blank(p) else replace(p, presence=PERHAPS) for p in places]

    def on_top(self) -> list[Spot]:
        top, last = self._corners[-1]
        if top.card in JOKERS:
            # Its mark says too little of where its card ends, and its twin's may be beside it.
            beside = self._carried_on(last, 1, self._usual)[1]
            return [replace(beside, presence=PERHAPS)] if self._steps else []
        if top.diagonal or self._is_covered(2 * top.centre - last.at):
            return []
        room, count = self._beyond(last, 1, self._width(last) - BORDER.real)
        places = self._carried_on(last, 1, self._usual)[1 : count + 1]
        if room > LEAST_ROOM:
            return places
        hidden = self._lacks_its_print(top, last, WIDEST_STEP)
        return list(filter(self._is_blank, places[:hidden]))

    def _has_edge(self, card: Sighting, left: Index, right: Index) -> bool:
        """Of a blank card between two indices. A court's frame, or its own edge, would pass too."""
        if card.card[1] in "JQK" or left.local(right.at).real > NARROWEST_CARD:
            return False
        blank = paper.is_blank(self._pyramid, (left.at + right.at) / 2, left.up)
        return blank and paper.has_seam(self._pyramid.levels[0], left, right)

    def _lacks_its_print(self, card: Sighting, index: Index, width: float) -> bool:
        """From four up, a card has print just right of its index, unless another lies there."""
        if card.card[1] in "A23" or card.card in JOKERS or width < PRINT_STARTS[0] + LEAST_STEP:
            return False
        place = index.at + index.up * 1j * min(PRINT_STARTS[1], width - LEAST_STEP)
        places = (place - index.up * down for down in (0.1, 0.6))
        return all(paper.is_blank(self._pyramid, at, index.up) for at in places)

    def _beyond(self, end: Index, way: int, edge: float) -> tuple[float, int]:
        """How far paper goes on past the `edge` of the fan's end, and how many cards fill that.

        There is no room where another fan lies.
        """
        places = self._carried_on(end, way, self._usual)
        rooms = [self._reach(p.at - p.up * 0.6, p.up * 1j * way) - edge for p in places]
        across = way * (edge + np.arange(0, rooms[0], 0.3))
        probes = [places[1].at, *(end.at + end.up * (across * 1j - 0.7)).tolist()]
        if any(map(self._is_covered, probes)):
            return 0, 0
        return rooms[0], max(1, int(np.abs(rooms).argmin()))

    def _carried_on(self, index: Index, way: int, step: float) -> list[Spot]:
        """From `index`, where the indices would stand if the fan went on, to the right or left."""
        length, turn = sum(self._steps), self._corners[-1][1].up / self._corners[0][1].up
        bend = cmath.phase(turn) * step / length if length else 0
        places: list[Spot] = [index]
        for _ in range(MOST_IN_A_ROW):
            at, up = places[-1].at, places[-1].up
            places.append(Spot(at + up * 1j * way * step, up * cmath.rect(1, way * bend), PRESENCE))
        return places

    def _reach(self, start: Point, way: Point) -> float:
        """How many times `way` the cards go on from `start`."""
        points = start + way * np.arange(0.025, FURTHEST, 0.05)
        return float(np.cumprod(self._silhouette.holds(points)).sum()) * 0.05

    def _width(self, index: Index) -> float:
        """Of this deck's cards: as measured, or else by the length of this one."""
        if not self._scale.measured:
            length = sum(self._reach(index.at, way * index.up) for way in (1, -1))
            if CARD_LENGTHS[0] < length < CARD_LENGTHS[1]:
                return USUAL_SHAPE * length
        return 2 * (self._scale.span.real + BORDER.real)

    def _is_blank(self, place: Spot) -> bool:
        return paper.is_blank(self._pyramid, place.at, place.up)

    def _is_covered(self, point: Point) -> bool:
        return any(card.covers(point) for card in self._others)
