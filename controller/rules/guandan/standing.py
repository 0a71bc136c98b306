"""Guandan from deal to deal: gaining levels (升级), passing A (过A), and failing at A."""

from dataclasses import dataclass, replace
from typing import Self

from controller.rules.cards import Rank
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.results import Finish, Result
from controller.rules.seats import Seat, Team
from controller.rules.standing import BaseStanding


def levels_won(finish: Finish, rules: GuandanRules) -> int:
    """Return the levels that the first player's team gains, by its partner's place."""
    if finish.double:
        return rules.double_gain
    return 2 if finish.order[2] is finish.order[0].partner else 1


@dataclass(frozen=True, slots=True, kw_only=True)
class GuandanStanding(BaseStanding):
    """The score of a Guandan match between deals."""

    rules: GuandanRules
    # By team, its failures at the last level.
    failures: tuple[int, ...] = (0, 0)
    # The team whose level is played next, or None before the first deal.
    owner: Team | None = None
    previous: Finish | None = None

    @property
    def time_limit(self) -> int | None:
        return self.rules.time_limit

    @property
    def last_level(self) -> Rank:
        return self.rules.last_level

    @property
    def playing(self) -> Seat:
        """A seat of the team whose level is played next."""
        return Seat(self.owner or 0)

    def terms(self, drawn: Seat) -> GuandanTerms:
        """Return the next deal's terms. `drawn` is a random seat, which starts a first deal."""
        last, first_draw = self.previous, drawn
        if last:
            first_draw = last.order[0].next if last.double else last.order[-1]
        owing = None if last and last.by_foul else last
        return GuandanTerms(self.rules, self.levels[self.owner or 0], first_draw, owing)

    def reset(self, levels: tuple[Rank, ...], seat: Seat) -> Self:
        """Return the standing with a referee's levels, and `seat`'s level played next."""
        levels = tuple(min(level, self.last_level) for level in levels)
        failures = tuple(
            n * (at is self.last_level) for n, at in zip(self.failures, levels, strict=True)
        )
        return replace(self, levels=levels, owner=seat.team, failures=failures, winner=None)

    def after(self, result: Result) -> Self:
        """Return the standing after a deal: new levels, any failure at A, or the match's winner."""
        assert isinstance(result, Finish)
        first, gain = result.order[0].team, levels_won(result, self.rules)
        if self.can_pass_ace(first) and gain > 1:
            return replace(self, winner=first)
        levels, failures = list(self.levels), list(self.failures)
        levels[first] = Rank(min(levels[first] + gain, self.last_level))
        for team in Team:
            if self.levels[team] is self.last_level and self._fails(team, first):
                failures[team] += 1
                limit = self.rules.ace_failures_to_reset
                if limit is not None and failures[team] >= limit:
                    levels[team], failures[team] = Rank.TWO, 0
        return replace(
            self, levels=tuple(levels), failures=tuple(failures), owner=first, previous=result
        )

    def can_pass_ace(self, team: Team) -> bool:
        """Say whether `team` wins the match (过A) if it next goes out first and not also last."""
        return self.levels[team] is self.last_level and self._may_win(team)

    def _may_win(self, team: Team) -> bool:
        return self.rules.ace_wins_in == "any_deal" or self.owner is team

    def _fails(self, team: Team, first: Team) -> bool:
        """Say whether a deal that did not win `team` the match counts as its failure at A.

        `first` is the team that went out first.
        """
        return self._may_win(team) or (team is not first and self.rules.ace_fails_in == "any_deal")
