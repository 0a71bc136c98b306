"""The part of a match's score that both games carry from deal to deal."""

from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.seats import Team


@dataclass(frozen=True, slots=True, kw_only=True)
class BaseStanding:
    """Each team's level (级), and the match's winner once there is one."""

    levels: tuple[Rank, ...] = (Rank.TWO, Rank.TWO)
    winner: Team | None = None

    @property
    def last_level(self) -> Rank:
        """The level that a team must pass to win the match."""
        return Rank.ACE

    @property
    def tie_winner(self) -> Team | None:
        """The team that wins if the match ends on equal levels, or None for a draw."""
        return None

    @property
    def passed(self) -> int:
        """The number that stands for having passed the last level, which is 15 after A."""
        return self.last_level + 1

    @property
    def reached(self) -> tuple[int, ...]:
        """Each team's level as a number, from 2 up to `passed` for the match's winner."""
        return tuple(
            self.passed if each is self.winner else int(self.levels[each]) for each in Team
        )

    @property
    def ahead(self) -> Team | None:
        """The team with the higher level, which wins when time runs out."""
        if self.levels[0] is self.levels[1]:
            return self.tie_winner
        return max(Team, key=self.levels.__getitem__)
