"""Tells 大王 from 小王 by their pictures, for decks whose corners do not."""

from dataclasses import dataclass, replace
from typing import Annotated

import cv2
import numpy as np
from pydantic import AfterValidator

from vision.documents import StoredPicture
from vision.indices import Index, Pyramid
from vision.names import JOKERS, PACK
from vision.pixels import Floats, Picture, Point
from vision.sightings import COUNTED, SURE_MARGIN, UNREAD, Sighting

COLUMNS, ROWS = 32, 44
_GRID = (np.arange(COLUMNS) - (COLUMNS - 1) / 2) + 1j * (np.arange(ROWS) - (ROWS - 1) / 2)[:, None]
DIAGONAL_PIXELS = 24
"""How far a portrait's corner index lies from its middle."""
COLOURED, SAME_FIGURE = 0.1, 0.085
TELLING_DIFFERENCE = 0.18
LEAST_TELLING_PIXELS = 25


def _of_portrait_size(picture: Picture) -> Picture:
    if picture.shape[:2] != (ROWS, COLUMNS):
        raise ValueError(f"must be {COLUMNS}x{ROWS} pixels")
    return picture


PortraitPicture = Annotated[StoredPicture, AfterValidator(_of_portrait_size)]


@dataclass(frozen=True)
class Portrait:
    """The middle of a whole joker, upright or upside down."""

    pixels: Picture
    span: Point


def portrait(pyramid: Pyramid, joker: Sighting) -> Portrait:
    return Portrait(_cut(pyramid, joker.centre, _step(joker, joker.span)), joker.span)


def colourfulness(picture: Picture) -> float:
    """The share of the middle that is printed in colour."""
    middle = _on_white(picture)[8:-8, 7:-7]
    return float((np.ptp(middle, axis=2) > 0.25).mean())


def whole_portrait(pyramid: Pyramid, card: Sighting, cards: list[Sighting]) -> Picture | None:
    """Of a joker or an unread card, unless another lies on it."""
    shows = card.card in (*JOKERS, UNREAD) and card.diagonal and not _lying_on(card, cards)
    return portrait(pyramid, card).pixels if shows else None


def is_same_figure(one: Picture, other: Picture) -> bool:
    """Either way up, and allowing for a portrait that is cut a little off its middle."""
    first = cv2.GaussianBlur(_on_white(one).astype(np.float32), (0, 0), 1)
    second = cv2.GaussianBlur(_on_white(other).astype(np.float32), (0, 0), 1)[7:-7, 6:-6]
    ways = (second, np.ascontiguousarray(second[::-1, ::-1]))
    least = min(cv2.matchTemplate(first, way, cv2.TM_SQDIFF).min() for way in ways)
    return bool(least / second.size < SAME_FIGURE**2)


def by_colour(pyramid: Pyramid, joker: Sighting, cards: list[Sighting]) -> Sighting:
    """Untaught: black letters round a coloured figure may be either joker, so ask."""
    if joker.card != "LJ" or not joker.diagonal or _lying_on(joker, cards):
        return joker
    if colourfulness(portrait(pyramid, joker).pixels) < COLOURED:
        return joker
    if any(card.card == "BJ" for card in cards):
        return joker
    return replace(joker, card="BJ", sure=False, others=("LJ",))


def is_miscountable(joker: Sighting, cards: list[Sighting]) -> bool:
    """A word or a badge says little of which corner it is in, so such jokers may be more or fewer.

    That is so of twins unless they are a plain fanned pair, and of a joker that shows one corner
    although no card that was read lies near enough to hide the other.
    """
    near = [c for c in cards if c is not joker and abs(c.centre - joker.centre) < 4 * joker.height]
    if not near:
        return not joker.diagonal
    apart = [c for c in near if c.diagonal and joker.diagonal and not joker.covers(c.centre)]
    twins = [card for card in near if card.card == joker.card and card not in apart]
    corners = [corner for card in (joker, *twins) for corner in card.corners]
    if len(twins) != 1 or any(corner.right_hand for corner in corners):
        return bool(twins)
    return not any(_stand_in_line(a, b) for a in joker.indices for b in twins[0].indices)


def may_be_part_of_another(joker: Sighting, fan: list[Sighting]) -> bool:
    """Whether what was taken for a joker may be only the far end or the art of another card.

    A real one shows whole, or else stands in the fan's row of indices. Of twins that show whole,
    the better seen is the real one.
    """

    def support(card: Sighting) -> float:
        return sum(index.presence for index in card.indices)

    best = max((card for card in fan if card.card == joker.card), key=support, default=joker)
    whole = joker.diagonal and min(end.presence for end in joker.diagonal) > COUNTED
    if whole and joker is best:
        return False
    others = [index for card in fan if card is not joker for index in card.indices]
    in_the_row = any(_stand_in_line(own, other) for own in joker.indices for other in others)
    return not in_the_row or joker.margin <= SURE_MARGIN or is_miscountable(joker, fan)


def _stand_in_line(one: Index, other: Index) -> bool:
    offset = one.local(other.at)
    return (other.up / one.up).real > 0.7 and abs(offset.imag) < 0.6 and abs(offset.real) < 2.2


def by_picture(pyramid: Pyramid, joker: Sighting) -> Sighting:
    """With no letters to go by, a figure in colour is most likely 大王, and one without 小王."""
    if not joker.diagonal:
        return joker
    colour = colourfulness(portrait(pyramid, joker).pixels)
    card, other = sorted(JOKERS, reverse=colour < COLOURED / 2)
    odds = np.array([{card: 0.8, other: 0.2}.get(name, 0) for name in PACK])
    corners = tuple(c._replace(print=replace(c.print, odds=odds)) for c in joker.corners)
    return replace(joker, card=card, others=(other,), corners=corners)


def by_portrait(
    pyramid: Pyramid, joker: Sighting, cards: list[Sighting], taught: dict[str, Portrait]
) -> Sighting:
    """For a deck whose two jokers have the same corner: the one whose picture shows."""
    big, little = (_on_white(taught[name].pixels) for name in JOKERS)
    # The two were not taught the same way up, so each is compared both ways.
    pictures = np.stack([big, big[::-1, ::-1], little, little[::-1, ::-1]])
    telling = np.abs(pictures[:2, None] - pictures[None, 2:]).max(axis=4).max(axis=(0, 1))
    covers, errors = _lying_on(joker, cards), []
    for centre, step in _alignments(joker, taught["BJ"].span):
        shown = (telling > TELLING_DIFFERENCE) & ~_hidden(centre + _GRID * step, covers)
        if shown.sum() >= LEAST_TELLING_PIXELS:
            seen = _on_white(_cut(pyramid, centre, step))
            errors.append(np.abs(pictures - seen).max(axis=3)[:, shown].mean(axis=1))
    if not errors:
        return replace(joker, sure=False, others=tuple(set(JOKERS) - {joker.card}))
    least = np.min(errors, axis=0).reshape(2, 2).min(axis=1)
    card, other = (JOKERS[at] for at in least.argsort())
    sure = bool(least.min() < 0.7 * least.max()) and joker.presence > 0.85
    return replace(joker, card=card, sure=sure, others=() if sure else (other,))


def _alignments(joker: Sighting, span: Point) -> list[tuple[Point, Point]]:
    """Centres and steps to try, since one corner gives a card's far end only roughly."""
    if joker.diagonal:
        return [(joker.centre, _step(joker, joker.span))]
    index, right_hand = joker.corners[0]
    reach = index.up * 1j * (-span.conjugate() if right_hand else span)
    twists = (size * complex(1, turn) for size in (0.94, 1, 1.06) for turn in (-0.04, 0, 0.04))
    return [(index.at + reach * twist, _step(joker, span) * twist) for twist in twists]


def _step(joker: Sighting, span: Point) -> Point:
    return joker.indices[0].up * 1j * abs(span) / DIAGONAL_PIXELS


def _cut(pyramid: Pyramid, centre: Point, step: Point) -> Picture:
    return cv2.GaussianBlur(pyramid.upright(centre, step, COLUMNS, ROWS), (0, 0), 0.9)


def _on_white(picture: Picture) -> Floats:
    paper = np.percentile(picture, 88, axis=(0, 1))
    return np.asarray(np.minimum(picture / (paper + 1), 1))


def _lying_on(joker: Sighting, cards: list[Sighting]) -> list[Sighting]:
    """An index that shows inside the joker's outline belongs to a card on top of it."""
    return [
        card
        for card in cards
        if card is not joker
        and (any(joker.covers(index.at) for index in card.indices) or _dwarfs(card, joker))
    ]


def _dwarfs(card: Sighting, joker: Sighting) -> bool:
    """A joker that seems far smaller than the card over it has taken that one's art for a mark."""
    own, its = (abs(each.span) * each.height for each in (joker, card))
    return bool(card.diagonal and card.covers(joker.centre) and its > 1.3 * own)


def _hidden(points: Floats, covers: list[Sighting]) -> Floats:
    hidden = np.zeros(points.shape, bool)
    for card in covers:
        hidden |= np.vectorize(card.covers)(points)
    return hidden
