"""Decides which indices are corners of one card. Geometry decides, so that twins count twice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.classifiers import EPSILON, NEVER, ClassifierQuestion, Classifiers, cluster, logit
from vision.detect.filtering import PatchChances
from vision.detect.patches import Patch, poses
from vision.pixels import Floats

FURTHEST = 11
"""The furthest that two corners of one card can be apart, in index heights."""
PRECISION = 0.1
"""The smallest distance that tells anything, in index heights."""


class Pairing(NamedTuple):
    """Indices sorted into cards. Each group lists the numbers of one card's indices."""

    groups: list[list[int]]
    links: Floats
    """For each two indices, the log odds that they are corners of one card."""


def pair_indices(
    indices: Sequence[Patch],
    faces: Sequence[Patch],
    patch_chances: PatchChances,
    classifiers: Classifiers,
    four_corners: bool | None,
) -> Pairing:
    """Sort the indices into cards.

    `four_corners` says whether the deck has four indices on a card, if that has been taught.
    """
    links = np.full((len(indices),) * 2, NEVER)
    if len(indices) < 2:
        return Pairing([[n] for n in range(len(indices))], links)
    (at, up, _), odds = poses(indices), np.array([index.odds for index in indices])
    agreement = odds @ odds.T
    near = abs(at - at[:, None]) < FURTHEST * abs(up)
    first, second = np.nonzero(np.triu(near & (agreement > EPSILON), 1))
    presence, right_hand = np.array([(patch_chances[i], i.right_hand) for i in indices]).T
    right_hands = (
        np.average(right_hand, weights=presence) if four_corners is None else four_corners / 2
    )
    features = _geometry(at, up, logit(right_hand), first, second, agreement[first, second])
    features |= _centres(indices, agreement * presence, first, second)
    features |= _long_edges(at, up, agreement * presence, first, second)
    features |= _surroundings(at, up, presence, faces, first, second)
    features |= {
        "agreement": logit(agreement[first, second]),
        "least presence": logit(np.minimum(presence[first], presence[second])),
        "joker": odds[first, -2:].sum(1) * odds[second, -2:].sum(1),
        "right hands in the picture": np.full(len(first), right_hands),
    }
    subjects = [
        (indices[a], indices[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)
    ]
    logits = classifiers.logits(ClassifierQuestion.SAME_CARD, features, subjects)
    links[first, second] = links[second, first] = logits

    def belong(one: list[int], other: list[int]) -> bool:
        corners = [[indices[n] for n in group] for group in (one, other)]
        described = _of_sets(corners, links[one][:, other]) | {"right hands": right_hands}
        return bool(classifiers.logits(ClassifierQuestion.ONE_CARD, described, [corners])[0] > 0)

    return Pairing(cluster(links, belong), links)


def _of_sets(corners: list[list[Patch]], links: Floats) -> dict[str, float]:
    """Describe the links between two sets of indices, and whether they lie as a card's corners."""
    at, up, _ = poses([*corners[0], *corners[1]])
    upright = (up / up[0]).real > 0
    count, most_one_way = len(at), max(upright.sum(), (~upright).sum())
    # Two corners of a card are as far apart as the other two, and their middles share its axis.
    along = up[0] / abs(up[0]) * 1j
    ends = [at[upright], at[~upright]]
    widths = [np.ptp((end / along).real) for end in ends if len(end) > 1]
    offsets = (ends[0][:, None] - ends[1]) / along / abs(up).mean()
    return {
        "weakest link": links.min(),
        "mean link": links.mean(),
        "strongest link": links.max(),
        "four corners": count == 4,
        "too many": count > 4 or most_one_way > 2,
        "narrowest end": min(widths, default=0) / abs(up).mean(),
        "unequal ends": abs(np.log((widths[0] + 1) / (widths[-1] + 1))) if widths else 0,
        "straightest edge": abs(offsets.real).min(initial=2),
    }


def _geometry(
    at: Floats, up: Floats, right_hand: Floats, first: Floats, second: Floats, agreement: Floats
) -> dict[str, Floats]:
    """Describe how the second index of each pair lies as seen from the first."""
    ratio = up[second] / up[first]
    opposite = ratio.real < 0
    ratio = np.where(opposite, -ratio, ratio)
    # To the right and down as the first index reads, in index heights.
    offset = (at[second] - at[first]) / (up[first] * (1 + ratio) * 0.5j)
    length = np.log(abs(offset) + EPSILON)
    hands = right_hand[first], right_hand[second]
    diagonals = length[opposite & (agreement > 0.5) & (offset.imag > 1) & (abs(offset.real) > 1)]
    return {
        "opposite": opposite,
        "across": abs(offset.real),
        "inwards": offset.real * opposite * -np.tanh(hands[0] + hands[1]),
        "down": np.where(opposite, offset.imag, abs(offset.imag)),
        "length": length,
        "longer than the others": length - np.median(diagonals)
        if len(diagonals) > 2
        else 0 * length,
        "twist": abs(np.angle(ratio)),
        "growth": abs(np.log(abs(ratio))),
        "least right hand": np.minimum(*hands),
        "most right hand": np.maximum(*hands),
        "right hand is on the right": np.sign(offset.real) * (hands[1] - hands[0]) * ~opposite,
    }


def _centres(
    indices: Sequence[Patch], agreement: Floats, first: Floats, second: Floats
) -> dict[str, Floats]:
    """Describe how well two indices agree on where their card's centre is."""
    (at, up, _), centre_error = poses(indices), np.array([index.centre_error for index in indices])
    centre, height = np.array([index.centre for index in indices]), abs(up)
    apart = 2 * abs(centre - centre[:, None]) / (height + height[:, None]) + PRECISION
    # Of twins side by side, both may suit a far corner, but one suits it better.
    rivals = ((up / up[:, None]).real < 0) * agreement / apart
    best = np.maximum(rivals[first].max(axis=1), rivals[second].max(axis=1))
    off_middle = [
        abs(centre[n] - (at[first] + at[second]) / 2) / height[n] for n in (first, second)
    ]
    # The reader may take a right-hand index for a left-hand one, which mirrors its centre.
    both = np.array([centre, at + (centre - at).conjugate() * up / up.conjugate()])
    nearest = abs(both[:, None, first] - both[:, second]).min(axis=(0, 1))
    return {
        "centres apart if mirrored": np.log(nearest / height[first] + PRECISION),
        "centres apart": np.log(apart[first, second]),
        "further than a rival": np.log1p(best * apart[first, second]),
        "least off the middle": np.log(np.minimum(*off_middle) + PRECISION),
        "most off the middle": np.log(np.maximum(*off_middle) + PRECISION),
        "least astray": np.log(np.minimum(centre_error[first], centre_error[second])),
        "most astray": np.log(np.maximum(centre_error[first], centre_error[second])),
    }


def _long_edges(
    at: Floats, up: Floats, agreement: Floats, first: Floats, second: Floats
) -> dict[str, Floats]:
    """Describe whether each index has its like straight below, as only in a four-index deck."""
    offset = (at - at[:, None]) / (up[:, None] * 1j)
    facing = ((up / up[:, None]).real < 0) & (offset.imag > 1)
    below = agreement * facing * np.exp(-((FURTHEST * offset.real / (abs(offset) + 1)) ** 2) / 2)
    edge, sure = at[below.argmax(axis=1)] - at + EPSILON, below.max(axis=1)
    both = np.minimum(sure[first], sure[second])
    width = abs(((at[second] - at[first]) / edge[first]).imag)
    return {
        "both have an index below": both,
        "either has an index below": np.maximum(sure[first], sure[second]),
        "width of their edges": both * np.minimum(width, 2),
    }


def _surroundings(
    at: Floats, up: Floats, presence: Floats, faces: Sequence[Patch], first: Floats, second: Floats
) -> dict[str, Floats]:
    """Describe what lies between each two indices, and beside them."""
    direction, height = at[second] - at[first] + EPSILON, abs(up[first])
    along = (at - at[first, None]) / direction[:, None]
    between = abs(along.real - 0.5) < 0.5 - 0.25 * (height / abs(direction))[:, None]
    aside = abs(along.imag) * (abs(direction) / height)[:, None]
    in_fan = np.exp(-(abs((at - at[:, None]) / up) ** 2)) @ presence - presence
    centres, _, _ = poses(faces)
    off_centre = abs(centres - (at[first] + direction / 2)[:, None]) / height[:, None]
    return {
        "indices between": np.minimum((between * np.exp(-2 * aside**2)) @ presence, 2),
        "both in fans": np.minimum(in_fan[first], in_fan[second]),
        "face in the middle": np.exp(-off_centre).max(axis=1, initial=0),
    }
