"""Finds face-up cards that show no index that can be read, by the room that they take up.

Lengths are in index heights, in the frame of a card that stands upright.
"""

import cmath
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from vision import paper
from vision.indices import Index, Pyramid, Spot
from vision.names import JOKERS, PACK
from vision.pairing import Corner
from vision.pixels import Point
from vision.scale import Scale
from vision.shapes import FEATURES
from vision.sightings import BORDER, UNREAD, Sighting, pooled
from vision.silhouette import Silhouette

LEAST_STEP, USUAL_STEP, WIDEST_STEP = 0.45, 0.95, 1.7
"""From one index of a fan to the next."""
GAP, EVEN = 1.6, 1.45
"""A step this many times a fan's usual one has room for a card; steps within this are alike."""
PRINT_STARTS = (0.65, 0.9)
"""Somewhere this far right of its index, a card has a pip or a court's figure."""
MOST_IN_A_ROW = 4
CARD_HEIGHTS, NARROWEST_CARD = (3.2, 7.0), 2.3
USUAL_SHAPE = 0.69
"""A card's width as a share of its length."""
LEAST_ROOM = 0.68
"""Of a step: what another card takes up at the end of a fan."""
FURTHEST = 12
PRESENCE = 0.92
_JOKER_ODDS = np.array([0.5 * (card in JOKERS) for card in PACK])

Row = list[tuple[Sighting, Index]]


def find(
    pyramid: Pyramid, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> list[Sighting]:
    """Those in the same fans as `cards`, and those that lie apart in `silhouette`."""
    found: list[Sighting] = []
    for row in _rows(cards):
        found += _in_gaps(pyramid, row, cards)
        found += _at_ends(pyramid, row, cards, silhouette, scale)
    for outline in silhouette.apart_from([*cards, *found]):
        found += _apart(pyramid, outline, scale)
    return found


def on_a_heap(pyramid: Pyramid, new: Silhouette, scale: Scale) -> list[Sighting]:
    """A card that lies on others, by the figure that is all that is `new` there."""
    figure = cv2.moments((new.ink & new.cards).view(np.uint8))
    if not figure["m00"]:
        return []
    middle = (complex(figure["m10"], figure["m01"]) / figure["m00"] + 0.5 + 0.5j) / new.scale
    lean = cmath.phase(complex(figure["mu20"] - figure["mu02"], 2 * figure["mu11"])) / 2
    up = cmath.rect(scale.height_at(middle), lean)
    card = _sighting(pyramid, middle - up * 1j * scale.span, up, middle)
    return [card] if new.shows_the_face_of(card) else []


def named(card: Sighting, read: Index) -> Sighting:
    """An unread card whose corner has been made out after all. It stays unsure."""
    corners = (
        Corner(replace(read, at=i.at, up=i.up, presence=PRESENCE), False) for i in card.indices
    )
    return replace(pooled(tuple(corners), margin=0), presence=PRESENCE)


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


def _in_gaps(pyramid: Pyramid, row: Row, cards: Sequence[Sighting]) -> Iterator[Sighting]:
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
                yield _sighting(pyramid, at, up)


def _shows_an_edge(pyramid: Pyramid, card: Sighting, left: Index, right: Index) -> bool:
    """Of a blank card between two indices. A court's frame would pass for one, or its own edge."""
    if card.card[1] in "JQK" or left.local(right.at).real > NARROWEST_CARD:
        return False
    blank = paper.is_blank(pyramid, (left.at + right.at) / 2, left.up)
    return blank and paper.has_seam(pyramid.levels[0], left, right)


def _at_ends(
    pyramid: Pyramid, row: Row, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> Iterator[Sighting]:
    (_, first), (top, last) = row[0], row[-1]
    ends = [(first, -1, BORDER.real * max(1, scale.height_at(first.at) / first.height))]
    # A joker's letters say too little of where its card ends.
    if not top.diagonal and top.card not in JOKERS:
        ends.append((last, 1, _width(last, silhouette, scale) - BORDER.real))
    for index, way, edge in ends:
        places = _carried_on(row, index, way, _usual_step(row))
        beyond = [
            _reach(silhouette, place.at - place.up * 0.6, place.up * 1j * way) - edge
            for place in places
        ]
        across = way * (edge + np.arange(0, beyond[0], 0.3))
        probes = [places[1].at, *(index.at + index.up * (across * 1j - 0.7)).tolist()]
        probes += [2 * top.centre - last.at] if way > 0 else []
        if any(_is_covered(probe, row, cards) for probe in probes):
            continue
        if room := beyond[0] > (LEAST_ROOM * _usual_step(row) if way < 0 else 0.8 * LEAST_STEP):
            count = max(1, int(np.abs(beyond).argmin()))
            step = beyond[0] / count if way < 0 else _usual_step(row)
            places = _carried_on(row, index, way, step)
        else:
            count = way > 0 and _lacks_its_print(pyramid, top, last, WIDEST_STEP)
        for place in places[1 : count + 1]:
            unread = _sighting(pyramid, place.at, place.up)
            if unread.card in JOKERS or (way > 0 and room):
                yield unread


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
    if scale.measured or not CARD_HEIGHTS[0] < length < CARD_HEIGHTS[1]:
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


def _apart(pyramid: Pyramid, outline: Sequence[Point], scale: Scale) -> Iterator[Sighting]:
    """The cards of a fan in which none was read, if it has the shape of one."""
    height = scale.height_at(outline[0])
    points = paper.sharpened(pyramid.levels[0], outline, height)
    (x, y), sides, degrees = cv2.minAreaRect(points)
    centre = complex(x + 0.5, y + 0.5)
    own = 2 * (scale.span + BORDER)
    across, (wide, tall) = (
        cmath.rect(height, np.radians(degrees)),
        np.divide(sides, height).tolist(),
    )
    if abs(wide - own.imag) < abs(tall - own.imag) if scale.measured else wide > tall:
        across, wide, tall = across * 1j, tall, wide
    shaped = CARD_HEIGHTS[0] < tall < CARD_HEIGHTS[1] and 0.55 < wide / tall < 1.5
    if not shaped or cv2.contourArea(points) < 0.72 * sides[0] * sides[1]:
        return
    if not scale.measured:
        own = complex(min(wide, USUAL_SHAPE * tall), tall)
    extra, askew = wide - own.real, (paper.notches(points, height) + 2) // 3
    more = max(round(extra / (1.15 * USUAL_STEP)), extra > 0.8 * LEAST_STEP, askew)
    count, extra = min(1 + more, MOST_IN_A_ROW), max(extra, more * LEAST_STEP)
    own = complex(wide - extra, own.imag) if more else own
    span = own / 2 - BORDER
    for shift in np.linspace(-extra / 2, extra / 2, count).tolist() if count > 1 else [0]:
        middle = centre + across * shift
        yield _sighting(
            pyramid, middle - across * span, across / 1j, middle if shift >= 0 else None
        )


def _sighting(pyramid: Pyramid, at: Point, up: Point, middle: Point | None = None) -> Sighting:
    """`middle` is known of a card that shows whole. Only a joker has nothing in its corner."""
    poses = [(at, up)] if middle is None else [(at, up), (2 * middle - at, -up)]
    blank = any(paper.is_blank(pyramid, *pose) for pose in poses)
    odds = _JOKER_ODDS if blank else np.full(len(PACK), 1 / len(PACK))
    indices = (Index(*pose, PRESENCE, odds, 0, np.zeros(FEATURES)) for pose in poses)
    corners = tuple(Corner(index, False) for index in indices)
    return Sighting("LJ" if blank else UNREAD, False, ("BJ",) * blank, PRESENCE, corners)
