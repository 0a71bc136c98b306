"""Drops the patches that are only pips, art or print, before cards are made of the rest."""

from collections.abc import Sequence

import numpy as np

from vision.classifiers import EPSILON, ClassifierQuestion, Classifiers, logit, sigmoid
from vision.detect import network_spec
from vision.detect.networks import FAINTEST
from vision.detect.patches import Patch, poses, rank_chance
from vision.pixels import Floats

PatchChances = dict[Patch, float]
"""The chance that each patch is real."""
NEIGHBOURHOOD = 8
"""Patches that are more index heights apart than this say nothing about each other."""


def filter_patches(patches: Sequence[Patch], classifiers: Classifiers) -> PatchChances:
    """Return the patches that may be real with their chances, the likeliest first."""
    if not patches:
        return {}
    _, up, is_face = poses(patches)
    odds = np.array([patch.odds for patch in patches])
    presence, heat, centre_error = np.array(
        [(p.presence, p.heat, p.centre_error) for p in patches]
    ).T
    to_centre, rank = (
        np.array([patch.to_centre for patch in patches]) / (up * 1j),
        rank_chance(odds),
    )
    strength = (presence * rank**~is_face) ** 4 * heat**2
    size = np.log(abs(up) / np.where(is_face, network_spec.FACE_HEIGHTS, 1))
    others = np.maximum(strength.sum() - strength, 0)

    def beyond_others(values: Floats) -> Floats:
        """Return by how much each patch's value exceeds the others' weighted mean."""
        return np.asarray((strength.sum() * values - strength @ values) / (others + EPSILON))

    blue, green, red = np.transpose([patch.background for patch in patches])
    larger, tints = beyond_others(size), (red - green, blue - green)
    features = {
        "whole": is_face,
        "presence": logit(presence),
        "heat": logit(heat),
        "rank": logit(rank),
        "joker": odds[:, -2:].sum(axis=1),
        "pixels": np.minimum(size, np.log(network_spec.CROP_ROWS)),
        "larger than the others": larger,
        "unlike the others": abs(larger),
        "others": np.log1p(others),
        "clearer than the others": beyond_others(logit(presence * rank**~is_face)),
        "lighter than the others": beyond_others(green),
        "coloured": np.hypot(*tints),
        "coloured unlike the others": np.hypot(*map(beyond_others, tints)),
        "astray": np.log(centre_error),
        "centre across": abs(to_centre.real),
        "centre down": to_centre.imag,
    }
    features |= _of_neighbours(patches, odds, strength, size)
    patch_chances = sigmoid(classifiers.logits(ClassifierQuestion.IS_PATCH, features, patches))
    return {
        patches[n]: float(patch_chances[n])
        for n in np.argsort(-patch_chances)
        if patch_chances[n] > FAINTEST
    }


def _of_neighbours(
    patches: Sequence[Patch], odds: Floats, strength: Floats, size: Floats
) -> dict[str, Floats]:
    """Describe how strong a neighbour each patch has in each position that matters."""
    (at, up, is_face), centre = poses(patches), np.array([patch.centre for patch in patches])
    near = abs(at[:, None] - at) < NEIGHBOURHOOD * np.exp(size)
    np.fill_diagonal(near, True)
    own, other = np.nonzero(near)
    # Each patch's place as seen from the other, in that other's heights.
    offset = (at[own] - at[other]) / (up[other] * 1j)
    apart, direction = abs(offset), up / abs(up)
    parallel = np.square(np.square(np.square((direction[own] * direction[other].conj()).real)))
    strong = strength[other] * (own != other)
    index, face = strong * ~is_face[other], strong * is_face[other]
    concentric = np.exp(-abs(centre[own] - centre[other]) / np.exp(size[other]))
    alike = (odds @ odds.T)[own, other] * parallel * np.exp(-4 * (size[own] - size[other]) ** 2)
    pairs = {
        "crowded": strong * (is_face[own] == is_face[other]) * np.exp(-2 * apart**2),
        "in a row": index * parallel * np.exp(-((abs(offset.real) - 1) ** 2) - 4 * offset.imag**2),
        "inside a face": face * np.exp(-np.square((apart / network_spec.WHOLE_FACE) ** 2)),
        "has a far end": index * alike * concentric * (apart > 1),
        "centre of a face": face * concentric,
        "centre of an index": index * concentric,
    }
    starts = np.searchsorted(own, np.arange(len(patches)))
    return {name: np.maximum.reduceat(column, starts) for name, column in pairs.items()}
