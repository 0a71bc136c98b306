"""Drops the patches that are only pips, art or print, before cards are made of the rest."""

from collections.abc import Sequence

import numpy as np

from vision.chances import SUREST, ChanceQuestion, Chances, logit, sigmoid
from vision.detect import shapes
from vision.detect.networks import FAINTEST
from vision.detect.patches import Patch, poses, rank_chance
from vision.pixels import Floats

Real = dict[Patch, float]
"""The chance that each patch is real."""
NEIGHBOURHOOD = 8
"""In a patch's heights. Patches that are further apart say nothing about each other."""


def sift(patches: Sequence[Patch], chances: Chances) -> Real:
    """Return the patches that may be real with their chances, the likeliest first."""
    if not patches:
        return {}
    _, up, whole = poses(patches)
    odds = np.array([patch.odds for patch in patches])
    presence, heat, astray = np.array([(p.presence, p.heat, p.astray) for p in patches]).T
    inwards, rank = np.array([patch.inwards for patch in patches]) / (up * 1j), rank_chance(odds)
    strength = (presence * rank**~whole) ** 4 * heat**2
    size = np.log(abs(up) / np.where(whole, shapes.FACE_HEIGHTS, 1))
    others = np.maximum(strength.sum() - strength, 0)

    def beyond_others(values: Floats) -> Floats:
        return np.asarray((strength.sum() * values - strength @ values) / (others + SUREST))

    blue, green, red = np.transpose([patch.ground for patch in patches])
    larger, tints = beyond_others(size), (red - green, blue - green)
    features = {
        "whole": whole,
        "presence": logit(presence),
        "heat": logit(heat),
        "rank": logit(rank),
        "joker": odds[:, -2:].sum(axis=1),
        "pixels": np.minimum(size, np.log(shapes.CROP_ROWS)),
        "larger than the others": larger,
        "unlike the others": abs(larger),
        "others": np.log1p(others),
        "clearer than the others": beyond_others(logit(presence * rank**~whole)),
        "lighter than the others": beyond_others(green),
        "coloured": np.hypot(*tints),
        "coloured unlike the others": np.hypot(*map(beyond_others, tints)),
        "astray": np.log(astray),
        "centre across": abs(inwards.real),
        "centre down": inwards.imag,
    }
    features |= _of_neighbours(patches, odds, strength, size)
    real = sigmoid(chances.logits(ChanceQuestion.IS_PATCH, features, patches))
    return {patches[n]: float(real[n]) for n in np.argsort(-real) if real[n] > FAINTEST}


def _of_neighbours(
    patches: Sequence[Patch], odds: Floats, strength: Floats, size: Floats
) -> dict[str, Floats]:
    """Describe, for each patch, the strongest neighbour that lies in each telling way."""
    (at, up, whole), centre = poses(patches), np.array([patch.centre for patch in patches])
    near = abs(at[:, None] - at) < NEIGHBOURHOOD * np.exp(size)
    np.fill_diagonal(near, True)
    own, other = np.nonzero(near)
    # Where each patch lies as the other reads, in that other's heights.
    offset = (at[own] - at[other]) / (up[other] * 1j)
    apart, way = abs(offset), up / abs(up)
    parallel = np.square(np.square(np.square((way[own] * way[other].conj()).real)))
    strong = strength[other] * (own != other)
    index, face = strong * ~whole[other], strong * whole[other]
    concentric = np.exp(-abs(centre[own] - centre[other]) / np.exp(size[other]))
    alike = (odds @ odds.T)[own, other] * parallel * np.exp(-4 * (size[own] - size[other]) ** 2)
    pairs = {
        "crowded": strong * (whole[own] == whole[other]) * np.exp(-2 * apart**2),
        "in a row": index * parallel * np.exp(-((abs(offset.real) - 1) ** 2) - 4 * offset.imag**2),
        "inside a face": face * np.exp(-np.square((apart / shapes.WHOLE_FACE) ** 2)),
        "has a far end": index * alike * concentric * (apart > 1),
        "centre of a face": face * concentric,
        "centre of an index": index * concentric,
    }
    starts = np.searchsorted(own, np.arange(len(patches)))
    return {name: np.maximum.reduceat(column, starts) for name, column in pairs.items()}
