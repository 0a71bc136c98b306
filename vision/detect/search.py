"""Chooses the scales at which to run the finder, and reads what it proposes."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from vision.classifiers import EPSILON
from vision.detect import network_spec
from vision.detect.networks import LEAST_HEAT, SETTLED, Networks
from vision.detect.patches import Patch, PatchProposal, distinct, overlaps, poses
from vision.detect.pyramid import Pyramid
from vision.pixels import Box, Picture

PHOTO_PIXELS = 3_000_000
"""A photo is shrunk to at most so many pixels for the finder."""
CLOSE_HEIGHT = 18
"""How tall an index of known size is made for the finder."""
SAME_POSE = 0.5
"""How far two proposals of one print may differ in size and angle, as a complex logarithm."""

Wanted = Callable[[Sequence[PatchProposal]], Sequence[bool]]
"""A function that says which of the finder's proposals are worth reading."""


def everything(proposals: Sequence[PatchProposal]) -> list[bool]:
    """Want every proposal."""
    return [True] * len(proposals)


def at_size(
    networks: Networks, picture: Picture, box: Box, index_height: float, wanted: Wanted = everything
) -> list[Patch]:
    """Return the `wanted` patches in `box`, where an index is about so many pixels tall."""
    proposals = _proposals(
        networks, Pyramid(box.cut(picture)), box, index_height / CLOSE_HEIGHT, wanted
    )
    return distinct(networks.read(Pyramid(picture), proposals))


def at_any_size(
    networks: Networks,
    picture: Picture,
    box: Box,
    least_shrink: float | None = None,
    wanted: Wanted = everything,
) -> list[Patch]:
    """Return the `wanted` patches in `box`, where the cards' size is not known.

    The search goes from coarse to fine, and stops at scales too fine for the cards it has found.
    """
    part, whole, found = Pyramid(box.cut(picture)), Pyramid(picture), list[Patch]()
    proposed: dict[float, list[PatchProposal]] = {}
    least = least_shrink or max((box.width * box.height / PHOTO_PIXELS) ** 0.5, 0.7)
    for shrink in _shrinks(least, max(1, min(box.width, box.height) / network_spec.MULTIPLE)):
        settled = [patch for patch in found if patch.confidence > SETTLED]
        heights = [patch.height for patch in settled if not patch.is_face]
        if (
            len(heights) > 1
            and statistics.median(heights) / shrink > network_spec.FINDER_HEIGHTS[1] * 1.3
        ):
            break
        proposals = proposed[shrink] = _proposals(networks, part, box, shrink, wanted)
        fresh = list(compress(proposals, overlaps(settled, proposals).sum(axis=0) == 0))
        found = distinct(found + networks.read(whole, fresh))
    return _over_all_scales(found, proposed) if found else []


def _over_all_scales(
    patches: list[Patch], proposed: dict[float, list[PatchProposal]]
) -> list[Patch]:
    """Return the patches with the finder's answers averaged over the scales that suit each.

    A real index is proposed at all of those scales, and a phantom mostly at one.
    """
    (_, up, is_face), shrinks = poses(patches), np.array(list(proposed))
    proposals = [proposal for some in proposed.values() for proposal in some]
    twist = np.log((poses(proposals)[1] / up[:, None]) ** (1 + is_face[:, None]))
    alike = overlaps(patches, proposals) & (abs(twist) < SAME_POSE * (1 + is_face[:, None]))
    heats = alike * [proposal.heat for proposal in proposals]
    by_scale = np.split(heats, np.cumsum([len(some) for some in proposed.values()])[:-1], axis=1)
    peaks = np.transpose([each.max(axis=1, initial=LEAST_HEAT / 2) for each in by_scale])
    height = abs(up) / np.where(is_face, network_spec.FACE_HEIGHTS, 1)
    suits = np.exp(-((3 * np.log(height[:, None] / shrinks / network_spec.FINDER_HEIGHT)) ** 2))
    merged = []
    for patch, row, peak, weights in zip(patches, heats, peaks, suits, strict=True):
        near = np.flatnonzero(row)
        if len(near):
            shares = row[near] / np.array([proposals[n].centre_error for n in near]) ** 2
            to_centre = complex(np.average([proposals[n].to_centre for n in near], weights=shares))
            patch = replace(
                patch, centre_error=proposals[row.argmax()].centre_error, to_centre=to_centre
            )
        merged.append(replace(patch, heat=float(np.average(peak, weights=weights + EPSILON))))
    return merged


def _proposals(
    networks: Networks, part: Pyramid, box: Box, shrink: float, wanted: Wanted
) -> list[PatchProposal]:
    """Return the wanted proposals in one part of a picture, placed in the whole picture."""
    proposals = [
        replace(proposal, at=proposal.at + box.origin)
        for proposal in networks.propose(part, shrink)
    ]
    return list(compress(proposals, wanted(proposals)))


def _shrinks(least: float, most: float) -> list[float]:
    """Return the powers of the square root of two between these, the greatest first."""
    powers = (2 ** (half / 2) for half in range(16, -2, -1))
    return [shrink for shrink in powers if least <= shrink <= most]
