"""The parts of cards that the networks find and read: corner indices, and whole faces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vision.names import PACK, rank_of
from vision.pixels import Floats, Point

SAME_PRINT = 0.27 + 0.55j
"""How far apart two readings of one printed index may be, across and along, in its heights."""
_SAME_RANK = np.array([[rank_of(one) == rank_of(other) for one in PACK] for other in PACK], float)


@dataclass(frozen=True, eq=False)
class PatchProposal:
    """Where an index or a whole face may be, as the finder proposes it."""

    at: Point
    up: Point
    """The vector towards the top of the rank, as long as the index is tall."""
    heat: float
    """The finder's chance that something is there."""
    is_face: bool
    """Whether this is a whole face and not an index."""
    to_centre: Point
    """The vector from `at` to the centre of the card, supposing that this is a top left corner."""
    centre_error: float
    """The likely error of `to_centre`, in index heights."""

    @property
    def height(self) -> float:
        return abs(self.up)


@dataclass(frozen=True, eq=False)
class Patch(PatchProposal):
    """A proposal with what the reader made of it."""

    presence: float
    """The reader's chance that there really is an index, or a whole face."""
    odds: Floats = field(repr=False)
    """The chance of each card in `PACK`."""
    right_hand: float
    """The chance that it stands in a top right corner, as only four-index decks have."""
    embedding: Floats = field(repr=False)
    """The reader's features as a unit vector, by which a taught index is recognised."""
    background: Floats = field(repr=False)
    """The logarithm of the colour that the patch is printed on."""

    @property
    def name(self) -> str:
        return PACK[int(self.odds.argmax())]

    @property
    def is_right_hand(self) -> bool:
        return self.right_hand > 0.5

    @cached_property
    def centre(self) -> Point:
        """The likeliest centre of its card."""
        mirrored = self.to_centre.conjugate() * self.up / self.up.conjugate()
        return self.at + (mirrored if self.is_right_hand else self.to_centre)

    @cached_property
    def confidence(self) -> float:
        """The chance that the patch is real and has its likeliest name."""
        return self.presence * float(self.odds.max())


def rank_chance(odds: Floats) -> Floats:
    """Return for each row of odds the chance of its likeliest rank, whatever the suit."""
    return np.asarray((odds @ _SAME_RANK).max(axis=1))


def same_rank(odds: Floats, others: Floats) -> Floats:
    """Return for each row of `odds` and each row of `others` the chance that their ranks agree."""
    return np.asarray(odds @ _SAME_RANK @ others.T)


def poses(proposals: Sequence[PatchProposal]) -> tuple[Floats, Floats, Floats]:
    """Return the proposals' `at`, `up` and `is_face` as three arrays."""
    at, up = np.array([[s.at for s in proposals], [s.up for s in proposals]], complex)
    return at, up, np.array([proposal.is_face for proposal in proposals], bool)


def overlaps(proposals: Sequence[PatchProposal], others: Sequence[PatchProposal]) -> Floats:
    """Return for each proposal and each of the `others` whether both are of the same print."""
    (at, up, is_face), (other_at, _, other_is_face) = poses(proposals), poses(others)
    alike = np.equal.outer(is_face, other_is_face)
    return np.asarray(on_print(other_at - at[:, None], up[:, None]) & alike)


def on_print(offset: Floats, up: Floats) -> Floats:
    """Return whether a point at `offset` from a patch lies on that patch's print."""
    local = offset * (1 / (up * 1j))
    return np.asarray((abs(local.real) < SAME_PRINT.real) & (abs(local.imag) < SAME_PRINT.imag))


def suppress_overlaps(overlapping: Floats) -> list[int]:
    """Return the rows that no earlier kept row overlaps (non-maximum suppression)."""
    kept, free = [], np.ones(len(overlapping), bool)
    for row, overlapped in enumerate(overlapping):
        if free[row]:
            kept.append(row)
            free &= ~overlapped
    return kept


def distinct(patches: Sequence[Patch]) -> list[Patch]:
    """Return the most confident reading of each print."""
    ranked = sorted(patches, key=lambda patch: -patch.confidence)
    return [ranked[row] for row in suppress_overlaps(overlaps(ranked, ranked))]
