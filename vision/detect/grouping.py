"""Makes cards of the patches in a picture, and gives each its fitted chances."""

import cmath
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from vision.classifiers import (
    ALWAYS,
    EPSILON,
    NEVER,
    ClassifierQuestion,
    Classifiers,
    assign,
    logit,
    sigmoid,
)
from vision.detect import network_spec
from vision.detect.cards import BORDER, POSSIBLE, USUAL_SPAN, DetectedCard, covers
from vision.detect.filtering import PatchChances, filter_patches
from vision.detect.networks import SUIT_OF
from vision.detect.pairing import PRECISION, pair_indices
from vision.detect.patches import Patch, poses
from vision.pixels import Floats, dot

FACE_HALF_SIZE = (0.7 + 1j) / 2 / network_spec.WHOLE_FACE
"""Half the width and height of a card, in lengths of a whole face's `up`."""
_SAME_SUIT = np.equal.outer(SUIT_OF, SUIT_OF)


def group_into_cards(
    patches: Sequence[Patch], classifiers: Classifiers, four_corners: bool | None = None
) -> list[DetectedCard]:
    """Return every possible card that these patches make, with its fitted chances.

    `four_corners` says whether the deck has four indices on a card, if that has been taught.
    """
    patch_chances = filter_patches(patches, classifiers)
    indices, faces = (
        [p for p in patch_chances if not p.is_face],
        [p for p in patch_chances if p.is_face],
    )
    groups, links = pair_indices(indices, faces, patch_chances, classifiers, four_corners)
    cards = [_of_indices([indices[n] for n in sorted(group)], patch_chances) for group in groups]
    cards = _with_faces(cards, faces, patch_chances, classifiers)
    if not cards:
        return []
    features = _own_features(cards, patch_chances) | _link_features(groups, links, len(cards))
    features |= _neighbour_features(cards, faces, patch_chances)
    presence = sigmoid(classifiers.logits(ClassifierQuestion.IS_CARD, features, cards))
    named = sigmoid(classifiers.logits(ClassifierQuestion.NAMED_RIGHT, features, cards))
    return [
        replace(card, presence=float(there), odds=_calibrated(card.odds, right))
        for card, there, right in zip(cards, presence, named, strict=True)
        if there > POSSIBLE
    ]


def _of_indices(indices: list[Patch], patch_chances: PatchChances) -> DetectedCard:
    """Make a card of its indices, of which the likeliest comes first."""
    first = indices[0]
    odds = np.prod(
        [index.odds ** (patch_chances[index] / patch_chances[first]) for index in indices], axis=0
    )
    directions = [1 if (index.up / first.up).real > 0 else -1 for index in indices]
    up = sum(
        direction * index.up for direction, index in zip(directions, indices, strict=True)
    ) / len(indices)
    # The middle of a diagonal is more exact than the finder's guess from one corner.
    centres = [
        (one.at + other.at) / 2
        for one, other in combinations(indices, 2)
        if dot(one.up, other.up) < 0 and one.is_right_hand == other.is_right_hand
    ] or [index.centre for index in indices]
    centre = sum(centres) / len(centres)
    offsets = [(centre - index.at) / up for index in indices]
    span = sum(complex(abs(each.imag), abs(each.real)) for each in offsets) / len(offsets)
    return DetectedCard(tuple(indices), None, centre, up, span, -1 in directions, odds / odds.sum())


def _with_faces(
    cards: list[DetectedCard],
    faces: list[Patch],
    patch_chances: PatchChances,
    classifiers: Classifiers,
) -> list[DetectedCard]:
    """Add each whole face to the card that owns it. A face with no owner becomes a card."""
    cards, owners = list(cards), dict(assign(_face_links(cards, faces, patch_chances, classifiers)))
    for number, face in enumerate(faces):
        if number in owners:
            cards[owners[number]] = _with_face(cards[owners[number]], face, patch_chances[face])
        else:
            up = face.up * FACE_HALF_SIZE.imag / (USUAL_SPAN + BORDER).imag
            cards.append(DetectedCard((), face, face.at, up, USUAL_SPAN, True, face.odds))
    return cards


def _face_links(
    cards: list[DetectedCard],
    faces: list[Patch],
    patch_chances: PatchChances,
    classifiers: Classifiers,
) -> Floats:
    """Return for each face and card the log odds that the card owns the face, against no owner."""
    owns = np.zeros((len(faces), len(cards)))
    (at, up, _), (corners, _, _) = poses(faces), poses([card.indices[0] for card in cards])
    centres = np.array([card.centre for card in cards], complex)
    rows, columns = np.nonzero(abs(centres - at[:, None]) < abs(up[:, None]))
    pairs = [(faces[a], cards[b]) for a, b in zip(rows.tolist(), columns.tolist(), strict=True)]
    if not pairs:
        return logit(owns)
    height, half_size, both_ends, centre_error, presence, agreement, twist = np.transpose(
        [
            (
                card.index_height,
                card.half_size.imag,
                card.shows_both_ends,
                card.indices[0].centre_error,
                patch_chances[card.indices[0]],
                face.odds @ card.odds,
                cmath.phase(face.up / card.up),
            )
            for face, card in pairs
        ]
    )
    features = {
        "apart": np.log(abs(centres[columns] - at[rows]) / height + PRECISION),
        "larger": np.log(abs(up[rows]) / height / half_size),
        "astray": np.log(centre_error),
        "presence": logit(presence),
        "agreement": logit(agreement),
        "turned": abs(np.sin(twist)),
        "both ends": both_ends,
    }
    features["holds its index"] = _faces_cover(faces, corners)[rows, columns]
    nearest = np.full(len(faces), np.inf)
    np.minimum.at(nearest, rows, features["apart"])
    features["further than the nearest"] = features["apart"] - nearest[rows]
    owns[rows, columns] = sigmoid(classifiers.logits(ClassifierQuestion.OWN_FACE, features, pairs))
    of_none = (1 - owns.sum(axis=1, keepdims=True)).clip(EPSILON)
    return np.asarray(np.log((owns + EPSILON**2) / of_none))


def _faces_cover(faces: Sequence[Patch], points: Floats) -> Floats:
    """Return for each face and each point whether the point lies on the face's card."""
    at, up, _ = poses(faces)
    return covers(at, up, np.full(len(faces), FACE_HALF_SIZE), points)


def _with_face(card: DetectedCard, face: Patch, face_chance: float) -> DetectedCard:
    """Return the card with its face added, and its chances corrected by that face.

    The large pips vote on the suit. A coloured figure can make 大王 of a joker with black letters.
    """
    suit = (_SAME_SUIT @ face.odds + POSSIBLE**2) ** face_chance
    odds = card.odds * suit
    big, little = card.odds[-2:]
    coloured = face_chance * face.odds[-2] / face.odds[-2:].sum()
    odds[-2:] = suit.max() * np.array([big + little * coloured, little * (1 - coloured)])
    centre = card.centre if card.shows_both_ends else face.at
    return replace(card, face=face, centre=centre, odds=odds / odds.sum())


def _own_features(cards: list[DetectedCard], patch_chances: PatchChances) -> dict[str, Floats]:
    """Describe how clearly each card was read, and how it compares with the others."""
    rows = [
        (
            patch_chances[card.patches[0]],
            card.patches[0].heat,
            patch_chances[card.indices[1]] if card.indices[1:] else 0,
            patch_chances[card.face] if card.face else 0,
            card.odds.max(),
            min(patch.odds @ card.odds for patch in card.indices or card.patches),
        )
        for card in cards
    ]
    names = "presence", "heat", "second index", "face", "name", "least agreement"
    heights = np.log([card.index_height for card in cards])
    features = dict(zip(names, logit(np.array(rows)).T, strict=True))
    weights = sigmoid(features["presence"]) ** 8 + EPSILON
    usual = np.average(heights, weights=weights)
    backgrounds = np.array([card.patches[0].background for card in cards])
    return features | {
        "indices": np.array([len(card.indices) for card in cards]),
        "has no index": np.array([not card.indices for card in cards]),
        "both ends": np.array([card.shows_both_ends for card in cards]),
        "joker": np.array([card.odds[-2:].sum() for card in cards]),
        "astray": np.log([card.patches[0].centre_error for card in cards]),
        "pixels": np.minimum(heights, np.log(network_spec.CROP_ROWS)),
        "size among the others": heights - usual,
        "tint": np.ptp(backgrounds, axis=1),
        "clarity of all": np.average(features["name"], weights=weights),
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
    cards: list[DetectedCard], faces: list[Patch], patch_chances: PatchChances
) -> dict[str, Floats]:
    """Describe how each card lies among the others. A phantom often lies on a stronger card."""
    at, up, _ = poses([card.patches[0] for card in cards])
    centre = np.array([card.centre for card in cards])
    height = np.array([card.index_height for card in cards])
    support = np.array([sum(map(patch_chances.__getitem__, card.patches)) for card in cards])
    odds = np.array([card.odds for card in cards])
    others = ~np.eye(len(cards), dtype=bool) * np.minimum(support, 1)
    stronger = others * (support > support[:, None])
    apart = abs(at - at[:, None]) / height[:, None]
    parallel = np.cos(np.angle(up / up[:, None]))
    concentric = np.exp(-abs(centre - centre[:, None]) / height[:, None]) * parallel**2
    foreign = np.array([[face is not card.face for card in cards] for face in faces], bool)
    on_faces = _faces_cover(faces, at) & foreign.reshape(len(faces), len(cards))
    up, half_size = np.array([(card.up, card.half_size) for card in cards]).T
    inside = covers(centre, up, half_size, at).T
    in_full_view = np.array([card.shows_both_ends * len(card.patches) > 2 for card in cards])
    return {
        "on a stronger card": (stronger * inside).max(axis=1),
        "on a card in full view": (stronger * inside * in_full_view).max(axis=1),
        "others show on it": np.log1p((others * inside.T).sum(axis=1)),
        "in a row": (others * np.exp(-((apart - 1) ** 2)) * parallel.clip(0) ** 8).max(axis=1),
        "crowded by a stronger": (stronger * np.exp(-2 * apart)).max(axis=1),
        "centre of a stronger": (stronger * concentric).max(axis=1),
        "near a stronger twin": (stronger * (odds @ odds.T) * np.exp(-apart / 4)).max(axis=1),
        "on another face": (on_faces.T * [patch_chances[face] for face in faces]).max(
            axis=1, initial=0
        ),
    }


def _calibrated(odds: Floats, right: float) -> Floats:
    """Give the likeliest name its fitted chance, and share the rest among its nearest rivals."""
    best, rivals = odds.argmax(), odds.copy()
    rivals[best] = 0
    rivals *= (1 - right) / (rivals.sum() or 1)
    rivals[best] = max(right, rivals.max() + EPSILON)
    return np.asarray(rivals / rivals.sum())
