"""What both games carry from deal to deal."""

from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.seats import Team


@dataclass(frozen=True, slots=True, kw_only=True)
class BaseStanding:
    levels: tuple[Rank, ...] = (Rank.TWO, Rank.TWO)
    winner: Team | None = None

    @property
    def last_level(self) -> Rank:
        return Rank.ACE

    @property
    def tie_winner(self) -> Team | None:
        return None

    @property
    def passed(self) -> int:
        """The number for having passed the last level: after A, 15."""
        return self.last_level + 1

    @property
    def reached(self) -> tuple[int, ...]:
        """The levels as numbers from 2 to `passed`."""
        return tuple(
            self.passed if each is self.winner else int(self.levels[each]) for each in Team
        )

    @property
    def ahead(self) -> Team | None:
        """The team with the higher level, which wins when time runs out."""
        if self.levels[0] is self.levels[1]:
            return self.tie_winner
        return max(Team, key=self.levels.__getitem__)
