"""Cards as they are detected in one picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from vision.detect.patches import Patch, rank_chance
from vision.names import JOKERS, PACK
from vision.pixels import Floats, Point

POSSIBLE, LIKELY, SURE = 0.2, 0.5, 0.9
"""The chances above which a card is worth mentioning, is counted, and is beyond doubt."""
LEAST_RIVAL = 0.003
"""A name with a smaller chance than this is not offered."""
UNREAD = "??"
"""The name of a card that is seen but cannot be read."""
USUAL_SPAN = 1.35 + 1.8j
"""The usual vector from a top left index to the middle of its card, in index heights."""
BORDER = 0.35 + 0.7j
"""The vector from the corner of a card to the middle of its index, in index heights."""


@dataclass(frozen=True, eq=False)
class DetectedCard:
    """One card in a picture: the patches that it was read from, its place and its chances."""

    indices: tuple[Patch, ...]
    """The corner indices that show, the clearest first."""
    face: Patch | None
    """The whole face, if most of it shows."""
    centre: Point
    up: Point
    """The vector along the card's length, as long as its index is tall."""
    span: Point
    """The vector from a top left index to the centre, in index heights."""
    shows_both_ends: bool
    odds: Floats = field(repr=False)
    """The chance of each card in `PACK`."""
    presence: float = 1
    """The chance that this is a card, and not a phantom or part of another card."""

    @property
    def patches(self) -> tuple[Patch, ...]:
        return (*self.indices, self.face) if self.face else self.indices

    @cached_property
    def likeliest(self) -> str:
        """The name with the greatest chance, even if the card counts as unread."""
        return PACK[int(self.odds.argmax())]

    @property
    def name(self) -> str:
        """The likeliest name, or `UNREAD`. Of cards that show no index, only jokers are named."""
        return self.likeliest if self.indices or self.likeliest in JOKERS else UNREAD

    @property
    def names(self) -> tuple[tuple[str, float], ...]:
        """Up to three likeliest names with their chances. An unread card has none."""
        best = [] if self.name == UNREAD else np.argsort(-self.odds)[:3].tolist()
        chances = ((PACK[n], round(float(self.odds[n]), 4)) for n in best)
        return tuple(each for each in chances if each[1] > LEAST_RIVAL)

    @property
    def rank_chance(self) -> float:
        """The chance of its likeliest rank, whatever the suit."""
        return float(rank_chance(self.odds[None])[0])

    @property
    def others(self) -> tuple[str, ...]:
        """The second and third choices of name."""
        return tuple(name for name, _ in self.names[1:])

    @property
    def sure(self) -> bool:
        """Whether the card is surely there and surely has its likeliest name."""
        return self.name != UNREAD and self.presence * float(self.odds.max()) > SURE

    @property
    def index_height(self) -> float:
        return abs(self.up)

    @property
    def half_size(self) -> Point:
        """Half its width and half its height, in index heights."""
        return self.span + BORDER

    def outline(self) -> list[Point]:
        """Return the card's four corners in the picture."""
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
"""Why a picture's reading is unsure. `unexplained` is a face that no index names."""


@dataclass(frozen=True)
class Detection:
    """All the cards that were found in one picture."""

    cards: tuple[DetectedCard, ...] = ()
    uncounted: tuple[DetectedCard, ...] = ()
    """Possible cards that are too faint or too covered to count, and unread cards."""
    causes: tuple[UnsureCause, ...] = ()
    """Why the picture may show more cards, or other cards, than were read."""

    @property
    def names(self) -> list[str]:
        return [card.name for card in self.cards]

    @property
    def sure(self) -> bool:
        """Whether nothing in the picture is in doubt."""
        return not (self.uncounted or self.causes) and all(card.sure for card in self.cards)
