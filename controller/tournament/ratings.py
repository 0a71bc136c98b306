"""Each player's rating (等级分) after each match, by openskill's Plackett-Luce model."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

START = 1500
# A rating is provisional until the player has so many matches.
ESTABLISHED_AFTER = 10
# The doubt about a new player, the luck in one match, and the drift between matches.
_MODEL = PlackettLuce(mu=START, sigma=150, beta=200, tau=5)


@dataclass(frozen=True, slots=True)
class RatedMatch:
    """A finished match. A guest's name is empty."""

    day: date
    sides: tuple[tuple[str, str], tuple[str, str]]
    # The index of the side that won, or None for a draw.
    winner: int | None
    # The table's stored number for it, or the name of its event.
    source: int | str


class RatingChange(NamedTuple):
    """One player's part in one match."""

    match: RatedMatch
    side: int
    before: float
    after: float

    @property
    def won(self) -> bool:
        return self.match.winner == self.side

    @property
    def lost(self) -> bool:
        return self.match.winner == 1 - self.side


class Ratings:
    """Rates one game's matches in order. It can stop and go on, so that no caller waits long."""

    def __init__(self) -> None:
        self.changes: dict[str, list[RatingChange]] = {}
        self._now: dict[str, PlackettLuceRating] = {}
        self._matches: Sequence[RatedMatch] = ()
        self._rated = 0

    @property
    def is_complete(self) -> bool:
        return self._rated == len(self._matches)

    def follow(self, matches: Sequence[RatedMatch]) -> None:
        """Take the history as it is now. If a rated match was mended, all are rated again."""
        if matches is not self._matches and matches[: self._rated] != self._matches[: self._rated]:
            self.changes, self._now, self._rated = {}, {}, 0
        self._matches = matches

    def advance(self, most: int | None = None) -> None:
        """Rate so many more matches, or all that are left."""
        for match in self._matches[self._rated : most and self._rated + most]:
            self._rate(match)
            self._rated += 1

    def _rate(self, match: RatedMatch) -> None:
        before = [[self._now.get(name) or _MODEL.rating() for name in side] for side in match.sides]
        olds = [[rating.mu for rating in side] for side in before]
        after = _MODEL.rate(before, ranks=[int(match.winner == 1), int(match.winner == 0)])
        for side, names in enumerate(match.sides):
            for name, old, new in zip(names, olds[side], after[side], strict=True):
                if name:
                    self._now[name] = new
                    self.changes.setdefault(name, []).append(RatingChange(match, side, old, new.mu))
