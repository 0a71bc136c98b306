"""What both games carry from deal to deal."""

from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.seats import Team


@dataclass(frozen=True, slots=True, kw_only=True)
class BaseStanding:
    levels: tuple[Rank, ...] = (Rank.TWO, Rank.TWO)
    winner: Team | None = None

    @property
    def ahead(self) -> Team | None:
        """The team with the higher level, which wins when time runs out."""
        if self.levels[0] is self.levels[1]:
            return None
        return max(Team, key=self.levels.__getitem__)
