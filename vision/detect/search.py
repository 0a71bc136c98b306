"""Chooses the scales at which to run the finder, and reads what it proposes."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from vision.chances import SUREST
from vision.detect import shapes
from vision.detect.networks import LEAST_HEAT, SETTLED, Networks
from vision.detect.patches import Patch, PatchProposal, distinct, overlaps, poses
from vision.detect.pyramid import Pyramid
from vision.pixels import Box, Picture

PHOTO_PIXELS = 3_000_000
"""The most that the finder is shown of a photo at once."""
CLOSE_HEIGHT = 18
"""How tall an index of known size is made for the finder."""
SAME_POSE = 0.5

Wanted = Callable[[Sequence[PatchProposal]], Sequence[bool]]
"""Says which of the finder's spots are worth reading."""


def everything(spots: Sequence[PatchProposal]) -> list[bool]:
    return [True] * len(spots)


def at_size(
    networks: Networks, picture: Picture, box: Box, index_height: float, wanted: Wanted = everything
) -> list[Patch]:
    """Return the `wanted` patches in `box`, where an index is about so many pixels tall."""
    spots = _proposals(
        networks, Pyramid(box.cut(picture)), box, index_height / CLOSE_HEIGHT, wanted
    )
    return distinct(networks.read(Pyramid(picture), spots))


def at_any_size(
    networks: Networks,
    picture: Picture,
    box: Box,
    least_shrink: float | None = None,
    wanted: Wanted = everything,
) -> list[Patch]:
    """Return the `wanted` patches in `box`, searching from coarse to fine until past the cards."""
    part, whole, found = Pyramid(box.cut(picture)), Pyramid(picture), list[Patch]()
    proposed: dict[float, list[PatchProposal]] = {}
    least = least_shrink or max((box.width * box.height / PHOTO_PIXELS) ** 0.5, 0.7)
    for shrink in _shrinks(least, max(1, min(box.width, box.height) / shapes.MULTIPLE)):
        settled = [patch for patch in found if patch.clarity > SETTLED]
        heights = [patch.height for patch in settled if not patch.whole]
        if (
            len(heights) > 1
            and statistics.median(heights) / shrink > shapes.FINDER_HEIGHTS[1] * 1.3
        ):
            break
        spots = proposed[shrink] = _proposals(networks, part, box, shrink, wanted)
        fresh = list(compress(spots, overlaps(settled, spots).sum(axis=0) == 0))
        found = distinct(found + networks.read(whole, fresh))
    return _over_all_scales(found, proposed) if found else []


def _over_all_scales(
    patches: list[Patch], proposed: dict[float, list[PatchProposal]]
) -> list[Patch]:
    """Give each patch the finder's opinion over the scales that suit it, not only the first.

    A real index is proposed at all of them, and a phantom mostly at one.
    """
    (_, up, whole), shrinks = poses(patches), np.array(list(proposed))
    spots = [spot for some in proposed.values() for spot in some]
    twist = np.log((poses(spots)[1] / up[:, None]) ** (1 + whole[:, None]))
    alike = overlaps(patches, spots) & (abs(twist) < SAME_POSE * (1 + whole[:, None]))
    heats = alike * [spot.heat for spot in spots]
    by_scale = np.split(heats, np.cumsum([len(some) for some in proposed.values()])[:-1], axis=1)
    peaks = np.transpose([each.max(axis=1, initial=LEAST_HEAT / 2) for each in by_scale])
    height = abs(up) / np.where(whole, shapes.FACE_HEIGHTS, 1)
    suits = np.exp(-((3 * np.log(height[:, None] / shrinks / shapes.FINDER_HEIGHT)) ** 2))
    merged = []
    for patch, row, peak, weights in zip(patches, heats, peaks, suits, strict=True):
        near = np.flatnonzero(row)
        if len(near):
            shares = row[near] / np.array([spots[n].astray for n in near]) ** 2
            inwards = complex(np.average([spots[n].inwards for n in near], weights=shares))
            patch = replace(patch, astray=spots[row.argmax()].astray, inwards=inwards)
        merged.append(replace(patch, heat=float(np.average(peak, weights=weights + SUREST))))
    return merged


def _proposals(
    networks: Networks, part: Pyramid, box: Box, shrink: float, wanted: Wanted
) -> list[PatchProposal]:
    spots = [replace(spot, at=spot.at + box.origin) for spot in networks.propose(part, shrink)]
    return list(compress(spots, wanted(spots)))


def _shrinks(least: float, most: float) -> list[float]:
    """Return the powers of the square root of two between these, the greatest first."""
    powers = (2 ** (half / 2) for half in range(16, -2, -1))
    return [shrink for shrink in powers if least <= shrink <= most]
