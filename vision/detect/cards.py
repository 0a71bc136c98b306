"""Cards as they are detected in one picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from vision.detect.patches import Patch, rank_chance
from vision.names import JOKERS, PACK
from vision.pixels import Floats, Point

POSSIBLE, LIKELY, SURE = 0.2, 0.5, 0.9
"""Chances: of being worth a question, of being counted, and of needing no question."""
LEAST_RIVAL = 0.003
UNREAD = "??"
"""The name of a card that is seen, but could be any."""
USUAL_SPAN = 1.35 + 1.8j
"""From a top left index to the middle of its card, in index heights."""
BORDER = 0.35 + 0.7j
"""From the corner of a card to the middle of its index."""


@dataclass(frozen=True, eq=False)
class DetectedCard:
    indices: tuple[Patch, ...]
    """The corners that show, the clearest first."""
    face: Patch | None
    """The whole face, if most of it shows."""
    centre: Point
    up: Point
    """Along the card, and as long as its index is tall."""
    span: Point
    """From a top left index to the centre, in index heights."""
    shows_both_ends: bool
    odds: Floats = field(repr=False)
    """The chance of each card in `PACK`."""
    presence: float = 1
    """The chance that it is a card, and not a phantom or part of another."""

    @property
    def patches(self) -> tuple[Patch, ...]:
        return (*self.indices, self.face) if self.face else self.indices

    @cached_property
    def likeliest(self) -> str:
        return PACK[int(self.odds.argmax())]

    @property
    def name(self) -> str:
        """Its likeliest name. A face with no index is named only if it is a joker's."""
        return self.likeliest if self.indices or self.likeliest in JOKERS else UNREAD

    @property
    def names(self) -> tuple[tuple[str, float], ...]:
        """Its likeliest three names with their chances. An unread card has none."""
        best = [] if self.name == UNREAD else np.argsort(-self.odds)[:3].tolist()
        chances = ((PACK[n], round(float(self.odds[n]), 4)) for n in best)
        return tuple(each for each in chances if each[1] > LEAST_RIVAL)

    @property
    def rank_chance(self) -> float:
        """The chance of its likeliest rank, whatever the suit."""
        return float(rank_chance(self.odds[None])[0])

    @property
    def others(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.names[1:])

    @property
    def sure(self) -> bool:
        return self.name != UNREAD and self.presence * float(self.odds.max()) > SURE

    @property
    def index_height(self) -> float:
        return abs(self.up)

    @property
    def half_size(self) -> Point:
        """Half its width and half its height, in index heights."""
        return self.span + BORDER

    def outline(self) -> list[Point]:
        half = self.half_size
        corners = (-half, half.conjugate(), half, -half.conjugate())
        return [self.centre + corner * self.up * 1j for corner in corners]

    def as_joker(self, big: float) -> "DetectedCard":
        """Return this joker with that chance of being 大王."""
        odds = self.odds.copy()
        odds[-2:] = odds[-2:].sum() * np.array([big, 1 - big])
        return replace(self, odds=odds)


def covers(centre: Floats, up: Floats, half_size: Floats, points: Floats) -> Floats:
    """Return for each card and each point whether the point lies within the card's outline."""
    local = (points - centre[:, None]) * (1 / (up[:, None] * 1j))
    half = half_size[:, None]
    return np.asarray((abs(local.real) < half.real) & (abs(local.imag) < half.imag))


UnsureCause = Literal["blur", "tint", "unexplained"]


@dataclass(frozen=True)
class Detection:
    """All that one picture shows."""

    cards: tuple[DetectedCard, ...] = ()
    uncounted: tuple[DetectedCard, ...] = ()
    """Things too faint or too covered to count, which may yet be cards, and unread cards."""
    causes: tuple[UnsureCause, ...] = ()
    """Why there may be more to the picture, or other, than was read."""

    @property
    def names(self) -> list[str]:
        return [card.name for card in self.cards]

    @property
    def sure(self) -> bool:
        return not (self.uncounted or self.causes) and all(card.sure for card in self.cards)
