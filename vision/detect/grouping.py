"""Makes cards of the patches in a picture, and gives each its fitted chances."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from vision.chances import ALWAYS, NEVER, SUREST, Chances, Question, logit, sigmoid
from vision.detect import shapes
from vision.detect.cards import BORDER, DOUBTED, LIKELY, USUAL_SPAN, DetectedCard, covers
from vision.detect.networks import SUIT_OF
from vision.detect.pairing import pair
from vision.detect.patches import Patch, poses
from vision.detect.sifting import Real, sift
from vision.pixels import Floats, Point

FACE_HALF_SIZE = (0.7 + 1j) / 2 / shapes.WHOLE_FACE
"""Half the width and height of a card, in lengths of a whole face's `up`."""
_SAME_SUIT = np.equal.outer(SUIT_OF, SUIT_OF)


def cards_of(
    patches: Sequence[Patch],
    chances: Chances,
    four_corners: bool | None = None,
    span: Point = USUAL_SPAN,
) -> list[DetectedCard]:
    """Return all that may be cards. `span` is the deck's, for cards that show one end."""
    real = sift(patches, chances)
    indices, faces = [p for p in real if not p.whole], [p for p in real if p.whole]
    groups, links = pair(indices, faces, real, chances, four_corners)
    groups = [sorted(group) for group in groups]
    cards = [_of_indices([indices[n] for n in group], real, span) for group in groups]
    cards = _with_faces(cards, faces, real, span)
    if not cards:
        return []
    features = _own_features(cards, real) | _link_features(groups, links, len(cards))
    features |= _neighbour_features(cards, faces, real)
    presence = sigmoid(chances.logits(Question.IS_CARD, features, cards))
    named = sigmoid(chances.logits(Question.NAMED_RIGHT, features, cards))
    return [
        replace(card, presence=float(there), odds=_calibrated(card.odds, right))
        for card, there, right in zip(cards, presence, named, strict=True)
        if there > DOUBTED
    ]


def _of_indices(indices: list[Patch], real: Real, span: Point) -> DetectedCard:
    first = indices[0]
    odds = np.prod([index.odds ** (real[index] / real[first]) for index in indices], axis=0)
    up = sum(i.up if (i.up / first.up).real > 0 else -i.up for i in indices) / len(indices)
    # Of a four-index card, the two corners that face each other may also share a long side.
    ends = [(a, b) for a, b in combinations(indices, 2) if (a.up / b.up).real < 0]
    ends = [(a, b) for a, b in ends if abs(((b.at - a.at) / up).imag) > 1]
    if ends:
        centre = (ends[0][0].at + ends[0][1].at) / 2
        offset = (centre - ends[0][0].at) / up
        span = complex(abs(offset.imag), abs(offset.real))
    else:
        inwards = (-span.conjugate() if i.right_hand > LIKELY else span for i in indices)
        guesses = [i.at + i.up * 1j * way for i, way in zip(indices, inwards, strict=True)]
        centre = sum(guesses) / len(guesses)
    return DetectedCard(tuple(indices), None, centre, up, span, bool(ends), odds / odds.sum())


def _with_faces(
    cards: list[DetectedCard], faces: list[Patch], real: Real, span: Point
) -> list[DetectedCard]:
    """Give each whole face to the card whose index it holds. A face with none is a card."""
    cards, (at, up, _) = list(cards), poses([card.indices[0] for card in cards])
    clear = np.array([real[card.indices[0]] > LIKELY for card in cards], bool)
    holds = _faces_cover(faces, at) & clear
    for face, held in zip(faces, holds, strict=True):
        gaps = {n: abs((cards[n].centre - face.at) / up[n]) for n in np.flatnonzero(held)}
        if not gaps:
            scaled = face.up * FACE_HALF_SIZE.imag / (span + BORDER).imag
            cards.append(DetectedCard((), face, face.at, scaled, span, True, face.odds))
        elif gaps[nearest := min(gaps, key=gaps.__getitem__)] < 1.5 and not cards[nearest].face:
            cards[nearest] = _with_face(cards[nearest], face, real[face])
    return cards


def _faces_cover(faces: Sequence[Patch], points: Floats) -> Floats:
    at, up, _ = poses(faces)
    return covers(at, up, np.full(len(faces), FACE_HALF_SIZE), points)


def _with_face(card: DetectedCard, face: Patch, real: float) -> DetectedCard:
    """Let the large pips vote on the suit, and a joker's figure on what black letters mean."""
    suit = (_SAME_SUIT @ face.odds + DOUBTED**2) ** real
    odds = card.odds * suit
    big, little = card.odds[-2:]
    coloured = real * face.odds[-2] / face.odds[-2:].sum()
    odds[-2:] = suit.max() * np.array([big + little * coloured, little * (1 - coloured)])
    centre = card.centre if card.shows_both_ends else face.at
    return replace(card, face=face, centre=centre, odds=odds / odds.sum())


def _own_features(cards: list[DetectedCard], real: Real) -> dict[str, Floats]:
    rows = [
        (
            real[card.patches[0]],
            card.patches[0].heat,
            real[card.indices[1]] if card.indices[1:] else 0,
            real[card.face] if card.face else 0,
            card.odds.max(),
            min(patch.odds @ card.odds for patch in card.indices or card.patches),
        )
        for card in cards
    ]
    names = "presence", "heat", "second index", "face", "name", "least agreement"
    heights = np.log([card.index_height for card in cards])
    features = dict(zip(names, logit(np.array(rows)).T, strict=True))
    usual = np.average(heights, weights=sigmoid(features["presence"]) ** 8 + SUREST)
    return features | {
        "indices": np.array([len(card.indices) for card in cards]),
        "has no index": np.array([not card.indices for card in cards]),
        "both ends": np.array([card.shows_both_ends for card in cards]),
        "joker": np.array([card.odds[-2:].sum() for card in cards]),
        "pixels": np.minimum(heights, np.log(shapes.CROP_ROWS)),
        "size among the others": heights - usual,
    }


def _link_features(groups: list[list[int]], links: Floats, count: int) -> dict[str, Floats]:
    """Describe how near each card came to being split in two, or joined to another."""
    weakest, rival = np.full(count, ALWAYS), np.full(count, NEVER)
    owner = np.empty(len(links), int)
    for number, group in enumerate(groups):
        owner[group] = number
    own = owner == owner[:, None]
    np.maximum.at(rival, owner, np.where(own, NEVER, links).max(axis=1, initial=NEVER))
    np.fill_diagonal(own, False)
    np.minimum.at(weakest, owner, np.where(own, links, ALWAYS).min(axis=1, initial=ALWAYS))
    return {"weakest link": weakest, "link to another": rival}


def _neighbour_features(
    cards: list[DetectedCard], faces: list[Patch], real: Real
) -> dict[str, Floats]:
    at, up, _ = poses([card.patches[0] for card in cards])
    centre = np.array([card.centre for card in cards])
    height = np.array([card.index_height for card in cards])
    support = np.array([sum(map(real.__getitem__, card.patches)) for card in cards])
    odds = np.array([card.odds for card in cards])
    others = ~np.eye(len(cards), dtype=bool) * np.minimum(support, 1)
    stronger = others * (support > support[:, None])
    apart = abs(at - at[:, None]) / height[:, None]
    parallel = np.cos(np.angle(up / up[:, None]))
    concentric = np.exp(-abs(centre - centre[:, None]) / height[:, None]) * parallel**2
    foreign = np.array([[face is not card.face for card in cards] for face in faces], bool)
    on_faces = _faces_cover(faces, at) & foreign.reshape(len(faces), len(cards))
    return {
        "in a row": (others * np.exp(-((apart - 1) ** 2)) * parallel.clip(0) ** 8).max(axis=1),
        "crowded by a stronger": (stronger * np.exp(-2 * apart)).max(axis=1),
        "centre of a stronger": (stronger * concentric).max(axis=1),
        "near a stronger twin": (stronger * (odds @ odds.T) * np.exp(-apart / 4)).max(axis=1),
        "on another face": (on_faces.T * [real[face] for face in faces]).max(axis=1, initial=0),
    }


def _calibrated(odds: Floats, right: float) -> Floats:
    """Give the likeliest name its fitted chance, and share the rest among its nearest rivals."""
    best, rivals = odds.argmax(), odds.copy()
    rivals[best] = 0
    rivals *= (1 - right) / (rivals.sum() or 1)
    rivals[best] = max(right, rivals.max() + SUREST)
    return np.asarray(rivals / rivals.sum())
