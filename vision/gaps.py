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
from vision.scale import CARD_LENGTHS, USUAL_SHAPE, Scale
from vision.sightings import BORDER, Sighting
from vision.silhouette import Silhouette

LEAST_STEP, USUAL_STEP, WIDEST_STEP = 0.45, 0.95, 1.7
"""From one index of a fan to the next."""
GAP, EVEN = 1.6, 1.45
"""A step this many times a fan's usual one has room for a card; steps within this are alike."""
PRINT_STARTS = (0.65, 0.9)
"""Somewhere this far right of its index, a card has a pip or a court's figure."""
LEAST_ROOM, SHARE_OF_A_STEP = 0.36, 0.68
"""What another card takes up: on top of a fan, and under its first."""
PRESENCE, PERHAPS = 0.92, 0.5
"""The chance that a card is there: as a rule, and where the reader must confirm it."""
MOST_IN_A_ROW = 4
NARROWEST_CARD, FURTHEST = 2.3, 12

Row = list[tuple[Sighting, Index]]


def find(
    pyramid: Pyramid, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> Iterator[Spot]:
    """Where each such card's index would stand."""
    for row in _rows(cards):
        yield from _between(pyramid, row, cards)
        yield from _under_the_first(pyramid, row, cards, silhouette, scale)
        yield from _on_top(pyramid, row, cards, silhouette, scale)


def _rows(cards: Sequence[Sighting]) -> list[Row]:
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


def _between(pyramid: Pyramid, row: Row, cards: Sequence[Sighting]) -> Iterator[Spot]:
    """People fan unevenly, so a wide step alone is no gap unless all the others are alike."""
    steps = _steps(row)
    usual = _usual_step(row)
    close = [step for step in steps if step < GAP * usual]
    even = len(close) > max(1, len(steps) - 3) and max(close) < EVEN * min(close)
    narrowest = max(2 * LEAST_STEP, EVEN * usual if len(steps) > 1 else 0)
    for ((card, left), (_, right)), width in zip(pairwise(row), steps, strict=True):
        if card.diagonal or _is_covered((left.at + right.at) / 2, row, cards):
            continue
        shown = width > narrowest and (
            _lacks_its_print(pyramid, card, left, width)
            or _shows_an_edge(pyramid, card, left, right)
        )
        if shown or (even and width > GAP * usual):
            count = max(2, round(width / usual))
            for share in (number / count for number in range(1, count)):
                at, up = (
                    a + (b - a) * share for a, b in ((left.at, right.at), (left.up, right.up))
                )
                yield Spot(at, up, PRESENCE)


def _shows_an_edge(pyramid: Pyramid, card: Sighting, left: Index, right: Index) -> bool:
    """Of a blank card between two indices. A court's frame would pass for one, or its own edge."""
    if card.card[1] in "JQK" or left.local(right.at).real > NARROWEST_CARD:
        return False
    blank = paper.is_blank(pyramid, (left.at + right.at) / 2, left.up)
    return blank and paper.has_seam(pyramid.levels[0], left, right)


def _under_the_first(
    pyramid: Pyramid, row: Row, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> list[Spot]:
    """Only a blank corner counts by itself, since any card may lie on something pale."""
    first = row[0][1]
    # A joker's mark may be smaller than the other cards' indices.
    edge = BORDER.real * max(1, scale.height_at(first.at) / first.height)
    room, count = _beyond(row, first, -1, edge, cards, silhouette)
    if room <= SHARE_OF_A_STEP * _usual_step(row):
        return []
    places = _carried_on(row, first, -1, room / count)[1 : count + 1]
    return [
        p if paper.is_blank(pyramid, p.at, p.up) else replace(p, presence=PERHAPS) for p in places
    ]


def _on_top(
    pyramid: Pyramid, row: Row, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> list[Spot]:
    top, last = row[-1]
    # A joker's letters say too little of where its card ends.
    if top.diagonal or top.card in JOKERS or _is_covered(2 * top.centre - last.at, row, cards):
        return []
    edge = _width(last, silhouette, scale) - BORDER.real
    room, count = _beyond(row, last, 1, edge, cards, silhouette)
    places = _carried_on(row, last, 1, _usual_step(row))[1 : count + 1]
    if room > LEAST_ROOM:
        return places
    hidden = _lacks_its_print(pyramid, top, last, WIDEST_STEP)
    return [place for place in places[:hidden] if paper.is_blank(pyramid, place.at, place.up)]


def _beyond(
    row: Row, end: Index, way: int, edge: float, cards: Sequence[Sighting], silhouette: Silhouette
) -> tuple[float, int]:
    """How far paper goes on past the `edge` of a fan's end, and how many cards fill that best.

    There is no room where another fan lies.
    """
    places = _carried_on(row, end, way, _usual_step(row))
    rooms = [_reach(silhouette, p.at - p.up * 0.6, p.up * 1j * way) - edge for p in places]
    across = way * (edge + np.arange(0, rooms[0], 0.3))
    probes = [places[1].at, *(end.at + end.up * (across * 1j - 0.7)).tolist()]
    if any(_is_covered(probe, row, cards) for probe in probes):
        return 0, 0
    return rooms[0], max(1, int(np.abs(rooms).argmin()))


def _carried_on(row: Row, index: Index, way: int, step: float) -> list[Spot]:
    """From `index`, where the indices would stand if the fan went on to the right or the left."""
    length = sum(_steps(row))
    bend = cmath.phase(row[-1][1].up / row[0][1].up) * step / length if length else 0
    places: list[Spot] = [index]
    for _ in range(MOST_IN_A_ROW):
        at, up = places[-1].at, places[-1].up
        places.append(Spot(at + up * 1j * way * step, up * cmath.rect(1, way * bend), PRESENCE))
    return places


def _reach(silhouette: Silhouette, start: Point, way: Point) -> float:
    """How many times `way` the cards go on from `start`."""
    points = start + way * np.arange(0.025, FURTHEST, 0.05)
    return float(np.cumprod(silhouette.holds(points)).sum()) * 0.05


def _width(index: Index, silhouette: Silhouette, scale: Scale) -> float:
    """Of this deck's cards: as measured, or else by the length of this one."""
    length = sum(_reach(silhouette, index.at, way * index.up) for way in (1, -1))
    if scale.measured or not CARD_LENGTHS[0] < length < CARD_LENGTHS[1]:
        return 2 * (scale.span.real + BORDER.real)
    return USUAL_SHAPE * length


def _steps(row: Row) -> list[float]:
    return [left.local(right.at).real for (_, left), (_, right) in pairwise(row)]


def _usual_step(row: Row) -> float:
    steps = [step for step in _steps(row) if step < WIDEST_STEP]
    return max(LEAST_STEP, statistics.median_low(steps)) if steps else USUAL_STEP


def _is_covered(point: Point, row: Row, cards: Sequence[Sighting]) -> bool:
    """By a card of another fan, which may lie above this one or below."""
    own = [card for card, _ in row]
    return any(card.covers(point) for card in cards if card not in own)


def _lacks_its_print(pyramid: Pyramid, card: Sighting, index: Index, width: float) -> bool:
    """From four up, a card has print just right of its index, unless another card lies there."""
    if card.card[1] in "A23" or card.card in JOKERS or width < PRINT_STARTS[0] + LEAST_STEP:
        return False
    place = index.at + index.up * 1j * min(PRINT_STARTS[1], width - LEAST_STEP)
    return all(paper.is_blank(pyramid, place - index.up * down, index.up) for down in (0.1, 0.6))
