"""Finds face-up cards that show no index that can be read, by the room that they take up.

Where one card lies on another its edge is all but invisible, so edges are no guide.
Lengths are in index heights, in the frame of a card that stands upright.
"""

import cmath
import statistics
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from vision.indices import Index, Pyramid
from vision.names import JOKERS, PACK
from vision.pairing import Corner
from vision.pixels import Point
from vision.scale import Scale
from vision.shapes import FEATURES
from vision.sightings import BORDER, UNREAD, Sighting
from vision.silhouette import Silhouette

LEAST_STEP, USUAL_STEP, WIDEST_STEP = 0.45, 0.95, 1.7
"""From one index of a fan to the next."""
GAP, EVEN = 1.65, 1.35
"""A step this many times a fan's usual one has room for a card; steps within this are alike."""
PRINT_STARTS = 0.9
"""By this far right of its index, a card has a pip or a court's figure."""
MOST_IN_A_ROW = 4
CARD_HEIGHTS = (3.2, 7.0)
PAPER = 0.74
"""Of the brightest paper near by."""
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
        found += _at_ends(pyramid, row, cards, silhouette, scale.span)
    for outline in silhouette.apart_from([*cards, *found]):
        found += _apart(pyramid, outline, scale)
    return found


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
    for ((card, left), (_, right)), width in zip(pairwise(row), steps, strict=True):
        middle = (left.at + right.at) / 2
        if card.diagonal or width < 2 * LEAST_STEP or _is_covered(middle, row, cards):
            continue
        if (even and width > GAP * usual) or _lacks_its_print(pyramid, card, left, width):
            count = max(2, round(width / usual))
            for share in (number / count for number in range(1, count)):
                at, up = (
                    a + (b - a) * share for a, b in ((left.at, right.at), (left.up, right.up))
                )
                yield _sighting(pyramid, at, up)


def _at_ends(
    pyramid: Pyramid, row: Row, cards: Sequence[Sighting], silhouette: Silhouette, span: Point
) -> Iterator[Sighting]:
    (_, first), (top, last), step = row[0], row[-1], _usual_step(row)
    ends = [(first, -1, BORDER.real)]
    # A joker's letters say too little of where its card ends.
    if not top.diagonal and top.card not in JOKERS:
        ends.append((last, 1, 2 * span.real + BORDER.real))
    for index, way, edge in ends:
        across = way * (edge + np.arange(0.05, MOST_IN_A_ROW * WIDEST_STEP, 0.1))
        # A fan is widest along its top.
        points = index.at + index.up * 1j * (across + np.array([[0], [0.4j], [0.8j]]) * span.imag)
        reach = float(np.median(np.cumprod(silhouette.holds(points), axis=1).sum(axis=1))) / 10
        nearest = index.at + index.up * 1j * way * step
        probes = [nearest, *points[1, : round(10 * reach) : 3].tolist()]
        probes += [2 * top.centre - last.at] if way > 0 else []
        if any(_is_covered(probe, row, cards) for probe in probes):
            continue
        more = reach > LEAST_STEP or (way > 0 and _lacks_its_print(pyramid, top, last, WIDEST_STEP))
        for number in range(1, min(max(round(reach / step), more), MOST_IN_A_ROW) + 1):
            unread = _sighting(pyramid, index.at + (nearest - index.at) * number, index.up)
            if unread.card in JOKERS or (way > 0 and reach > LEAST_STEP):
                yield unread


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
    if card.card[1] in "A23" or card.card in JOKERS or width < PRINT_STARTS + LEAST_STEP:
        return False
    place = index.at + index.up * 1j * PRINT_STARTS
    return all(_is_blank(pyramid, place - index.up * down, index.up) for down in (0.1, 0.6))


def _apart(pyramid: Pyramid, outline: Sequence[Point], scale: Scale) -> Iterator[Sighting]:
    """The cards of a fan in which none was read, if it has the shape of one."""
    points = np.array([(point.real, point.imag) for point in outline], np.float32)
    (x, y), sides, degrees = cv2.minAreaRect(points)
    centre, height = complex(x, y), scale.height_at(complex(x, y))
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
        own = complex(min(wide, 0.7 * tall), tall)
    extra = wide - own.real
    count = 1 + min(
        max(round(extra / (1.15 * USUAL_STEP)), extra > 0.8 * LEAST_STEP), MOST_IN_A_ROW - 1
    )
    span = own / 2 - BORDER
    for shift in np.linspace(-extra / 2, extra / 2, count).tolist() if count > 1 else [0]:
        middle = centre + across * shift
        yield _sighting(
            pyramid, middle - across * span, across / 1j, middle if shift >= 0 else None
        )


def _is_blank(pyramid: Pyramid, at: Point, up: Point) -> bool:
    around = pyramid.upright(at - up / 2, up * 1j / 4, 8, 10).min(axis=2)
    place = pyramid.upright(at - up * 0.1, up * 1j / 12, 3, 8).min(axis=2)
    return bool((place > PAPER * np.percentile(around, 90)).mean() > 0.85)


def _sighting(pyramid: Pyramid, at: Point, up: Point, middle: Point | None = None) -> Sighting:
    """`middle` is known of a card that shows whole. Only a joker has nothing in its corner."""
    poses = [(at, up)] if middle is None else [(at, up), (2 * middle - at, -up)]
    blank = any(_is_blank(pyramid, *pose) for pose in poses)
    odds = _JOKER_ODDS if blank else np.full(len(PACK), 1 / len(PACK))
    indices = (Index(*pose, PRESENCE, odds, 0, np.zeros(FEATURES)) for pose in poses)
    corners = tuple(Corner(index, False) for index in indices)
    return Sighting("LJ" if blank else UNREAD, False, ("BJ",) * blank, PRESENCE, corners)
