"""Finds face-up cards that show no index that can be read, by the room that they take up.

Lengths are in index heights, in the frame of a card that stands upright.
"""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision import gaps, paper
from vision.gaps import LEAST_ROOM, MOST_IN_A_ROW, PRESENCE
from vision.indices import Index, Pyramid
from vision.names import JOKERS, PACK
from vision.pairing import Corner
from vision.pixels import Picture, Point, dot
from vision.scale import CARD_LENGTHS, LEAST_STEP, USUAL_SHAPE, Scale
from vision.shapes import FEATURES
from vision.sightings import BORDER, UNREAD, Sighting, pooled
from vision.silhouette import Patch, Silhouette

OF_THE_DECKS_SIZE = 0.98
"""The chance that such a card is there, where all of it shows and fits."""
NEARLY_SQUARE = (0.88, 1.25)
"""In cards' lengths. With both its sides in this range, either may be a fan's height."""
_JOKER_ODDS = np.array([0.5 * (card in JOKERS) for card in PACK])


def find(
    pyramid: Pyramid, cards: Sequence[Sighting], silhouette: Silhouette, scale: Scale
) -> list[Sighting]:
    """Those in the same fans as `cards`, and those that lie apart in `silhouette`."""
    places = gaps.find(pyramid, cards, silhouette, scale)
    found = [replace(_sighting(pyramid, p.at, p.up), presence=p.presence) for p in places]
    for patch in silhouette.patches([*cards, *found]):
        known = patch.cards
        # A joker's mark is easy to overlook, so where jokers lie alone the outline counts them.
        if known and not (patch.alone and all(card.card in JOKERS for card in known)):
            continue
        fan = list(_apart(pyramid, patch, scale))
        # The white rims of a face-down pile have the right shape too.
        if len(fan) > len(known) and silhouette.is_face_of(fan):
            found += [_twin(card, known[0]) for card in fan[: -len(known)]] if known else fan
    return found


def on_a_heap(pyramid: Pyramid, new: Silhouette, scale: Scale) -> list[Sighting]:
    """A card that lies on others, by the figure that is all that is `new` there."""
    if not (new.ink & new.cards).any():
        return []
    middle, lean = new.figure(new.cards)
    up = cmath.rect(scale.height_at(middle), lean)
    card = _sighting(pyramid, middle - up * 1j * scale.span, up, middle)
    return [card] if new.is_figure_of(card) else []


def named(card: Sighting, read: Index) -> Sighting:
    """An unread card whose corner has been made out after all. It stays unsure."""
    corners = (
        Corner(replace(read, at=i.at, up=i.up, presence=PRESENCE), False) for i in card.indices
    )
    return replace(pooled(tuple(corners), margin=0), presence=max(card.presence, PRESENCE))


def _twin(card: Sighting, joker: Sighting) -> Sighting:
    """An unread card under a joker, where the two lie alone."""
    corners = tuple(
        c._replace(print=replace(c.print, odds=joker.indices[0].odds)) for c in card.corners
    )
    return replace(card, card=joker.card, others=tuple(set(JOKERS) - {joker.card}), corners=corners)


def _apart(pyramid: Pyramid, patch: Patch, scale: Scale) -> Iterator[Sighting]:
    """The cards that would fill an outline, from the lowest up, if it has the shape of a fan."""
    height = scale.height_at(patch.outline[0])
    contour = paper.sharpened(pyramid.levels[0], patch.outline, height)
    own = 2 * (scale.span + BORDER)
    centre, across, wide, tall = _frame(contour, height, own.imag if scale.measured else None)
    shaped = CARD_LENGTHS[0] < tall < CARD_LENGTHS[1] and 0.55 < wide / tall < 1.5
    if not shaped or cv2.contourArea(contour) < 0.72 * wide * tall * height**2:
        return
    if not scale.measured:
        own = complex(min(wide, USUAL_SHAPE * tall), tall)
    # The top card is the one whose print shows.
    across *= 1 if dot(patch.middle_of_ink - centre, across) >= 0 else -1
    extra, askew = wide - own.real, paper.is_notched(contour, height)
    under = max(
        round(extra / (1.15 * scale.step)), wide - tall * own.real / own.imag > LEAST_ROOM, askew
    )
    under = min(under, MOST_IN_A_ROW - 1)
    extra = max(extra, under * LEAST_STEP) if under else 0
    span = complex(wide - extra, own.imag if under else tall) / 2 - BORDER
    middle = centre + across * extra / 2
    top = _sighting(pyramid, middle - across * span, across / 1j, middle)
    for number in range(under, 0, -1):
        index = top.indices[0]
        index = replace(index, at=index.at - across * extra * number / under)
        yield replace(top, corners=(Corner(index, False),))
    fits = scale.measured and abs(tall / own.imag - 1) < 0.12
    yield replace(top, presence=OF_THE_DECKS_SIZE) if fits else top


def _frame(
    contour: Picture, height: float, length: float | None
) -> tuple[Point, Point, float, float]:
    """A fan's middle, the way along it, its width and its height. `length` is a card's."""
    (x, y), sides, degrees = cv2.minAreaRect(contour)
    across, (wide, tall) = (
        cmath.rect(height, np.radians(degrees)),
        np.divide(sides, height).tolist(),
    )
    if length is None:
        sideways = wide > tall
    elif all(NEARLY_SQUARE[0] < side / length < NEARLY_SQUARE[1] for side in (wide, tall)):
        sideways = ((paper.longest_side(contour, height) / across) ** 2).real > 0
    else:
        sideways = abs(wide - length) < abs(tall - length)
    if sideways:
        across, wide, tall = across * 1j, tall, wide
    return complex(x + 0.5, y + 0.5), across, wide, tall


def _sighting(pyramid: Pyramid, at: Point, up: Point, middle: Point | None = None) -> Sighting:
    """`middle` is known of a card that shows whole. Only a joker has nothing in its corner."""
    poses = [(at, up)] if middle is None else [(at, up), (2 * middle - at, -up)]
    blank = any(paper.lacks_a_rank(pyramid, *pose) for pose in poses)
    odds = _JOKER_ODDS if blank else np.full(len(PACK), 1 / len(PACK))
    indices = (Index(*pose, PRESENCE, odds, 0, np.zeros(FEATURES)) for pose in poses)
    corners = tuple(Corner(index, False) for index in indices)
    return Sighting("LJ" if blank else UNREAD, False, ("BJ",) * blank, PRESENCE, corners)
