"""Drops the patches that are only pips, art or print, before cards are made of the rest."""

from collections.abc import Sequence

import numpy as np

from vision.chances import SUREST, Chances, Question, logit, sigmoid
from vision.detect import shapes
from vision.detect.networks import FAINTEST
from vision.detect.patches import Patch, poses, rank_chance

Real = dict[Patch, float]
"""The chance that each patch is real."""


def sift(patches: Sequence[Patch], chances: Chances) -> Real:
    """Return the patches that may be real with their chances, the likeliest first."""
    if not patches:
        return {}
    at, up, whole = poses(patches)
    odds = np.array([patch.odds for patch in patches])
    presence, heat = np.array([(patch.presence, patch.heat) for patch in patches]).T
    strength, height = (presence * rank_chance(odds) ** ~whole) ** 4 * heat**2, abs(up)
    size = np.log(height / np.where(whole, shapes.FACE_HEIGHTS, 1))
    others = strength * ~np.eye(len(patches), dtype=bool)
    # Where each patch lies as each other reads, in that other's heights.
    offset = (at[:, None] - at) / (up * 1j)
    parallel = np.cos(np.angle(up[:, None] / up)) ** 2
    indices, faces, same_kind = others * ~whole, others * whole, whole[:, None] == whole
    usual = (others @ size + SUREST * size) / (others.sum(axis=1) + SUREST)
    alike = (odds @ odds.T) * parallel**4 * np.exp(-4 * (size[:, None] - size) ** 2)
    features = {
        "whole": whole,
        "presence": logit(presence),
        "heat": logit(heat),
        "rank": logit(rank_chance(odds)),
        "joker": odds[:, -2:].sum(axis=1),
        "pixels": np.minimum(size, np.log(shapes.CROP_ROWS)),
        "larger than the others": size - usual,
        "unlike the others": abs(size - usual),
        "others": np.log1p(others.sum(axis=1)),
        "crowded": (others * same_kind * np.exp(-2 * abs(offset) ** 2)).max(axis=1),
        "in a row": (
            indices * parallel**4 * np.exp(-((abs(offset.real) - 1) ** 2) - 4 * offset.imag**2)
        ).max(axis=1),
        "inside a face": (faces * np.exp(-((abs(offset) / shapes.WHOLE_FACE) ** 4))).max(axis=1),
        "has a far end": (indices * alike * (abs(abs(offset) - 4) < 2.5)).max(axis=1),
    }
    real = sigmoid(chances.logits(Question.IS_PATCH, features, patches))
    return {patches[n]: float(real[n]) for n in np.argsort(-real) if real[n] > FAINTEST}
