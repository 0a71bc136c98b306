"""A match as an immutable value: finished deals, the deal in play, and the levels so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from math import ceil

from controller.rules.deal import Deal
from controller.rules.finished import FinishedDeal
from controller.rules.games import Standing, opening_standing
from controller.rules.moves import TrackingMode
from controller.rules.refusals import Foul, NotNow, Refusal
from controller.rules.results import Result
from controller.rules.seats import Team, put
from controller.table.log import (
    Abandon,
    Accept,
    Change,
    MendResult,
    NamePlayers,
    NewMatch,
    Rewrite,
    SetLevels,
    SetTrackingMode,
    StartDeal,
    Stop,
    Substitute,
)
from controller.tracker.steps import Step


@dataclass(frozen=True)
class DealLog:
    """The record of one deal: how it began, its steps and, once it is scored, its result."""

    start: StartDeal
    steps: tuple[Step, ...] = ()
    accepted: Accept | None = None
    # How many times the players corrected its steps or its result.
    corrections: int = 0
    # Its result has been given again since it was accepted, by the players or by the next deal.
    confirmed: bool = False
    # Some of its entries are lost, so it has no steps.
    damaged: bool = False

    @property
    def unconfirmed(self) -> bool:
        """Whether the result is only the table's guess: it asked, and has had no answer."""
        return self.accepted is not None and self.accepted.asked and not self.confirmed

    def states(self) -> tuple[Deal, ...]:
        """Return the deal before each step and after the last, as far as the steps are legal."""
        states: list[Deal] = [self.start.terms.open(self.start.mode)]
        for step in self.steps:
            after = states[-1].apply(step.move)
            if isinstance(after, Refusal):
                break
            states.append(after)
        return tuple(states)

    def finished(self) -> FinishedDeal | None:
        """Return the deal as a review needs it, or None if it has no plays."""
        return FinishedDeal.of(self.states(), [step.move for step in self.steps])

    @cached_property
    def fouls(self) -> list[Foul]:
        """The fouls that the deal's cards prove, and that nobody let stand."""
        return self.states()[-1].fouls()

    def rewritten(self, rewrite: Rewrite) -> "DealLog":
        """Return this record with a rewrite's steps, without checking that they are legal."""
        steps = self.steps[: rewrite.keep] + rewrite.steps
        return replace(self, steps=steps, corrections=self.corrections + (not rewrite.automatic))


@dataclass(frozen=True, slots=True)
class ScoredDeal:
    """A finished deal, with its result and the standing (the levels) before and after it."""

    deal_log: DealLog
    result: Result
    before: Standing
    after: Standing


@dataclass(frozen=True)
class Match:
    """A match of several deals. `apply` returns the match after one more change."""

    setup: NewMatch
    standing: Standing
    # The finished deals, and the levels that a referee set between them.
    finished: tuple[DealLog | SetLevels, ...] = ()
    # The finished deals alone, each with its effect on the levels.
    scored: tuple[ScoredDeal, ...] = ()
    # The record of the deal in play.
    deal_log: DealLog | None = None
    # The deal in play before each of its steps, and after the last.
    states: tuple[Deal, ...] = ()
    # Levels that were set for after the deal in play.
    next_levels: SetLevels | None = None
    next_mode: TrackingMode | None = None
    # In the order of their first deals.
    substitutes: tuple[Substitute, ...] = ()
    abandoned: bool = False
    stopped: bool = False

    @staticmethod
    def new(setup: NewMatch) -> "Match":
        return Match(setup, opening_standing(setup.rules))

    @property
    def deal(self) -> Deal | None:
        """The deal in play, or None between deals and once the match is over."""
        return self.states[-1] if self.states and not self.over else None

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps of the deal in play."""
        return self.deal_log.steps if self.deal_log else ()

    @property
    def players(self) -> tuple[str, ...]:
        """The names of the players who sit at the table now, by seat."""
        return self.players_in(len(self.scored))

    def players_in(self, deal: int) -> tuple[str, ...]:
        """Return the names of the players in a deal, by seat. Deals are counted from 0."""
        players = self.setup.players
        for each in self.substitutes:
            players = put(players, each.seat, each.name) if each.deal <= deal else players
        return players

    @property
    def minutes(self) -> int | None:
        """The time limit: the match's own, or else that of its rules."""
        return self.setup.minutes or self.standing.time_limit

    def minutes_left(self, played: float) -> int | None:
        """Return the minutes left after `played` seconds, rounded up, or None with no limit."""
        return None if self.minutes is None else max(0, ceil(self.minutes - played / 60))

    @cached_property
    def over(self) -> bool:
        """Whether the match has been won, stopped or abandoned, or has reached its limit."""
        fixture = self.setup.fixture
        plays_on = fixture is not None and fixture.knockout and self.standing.ahead is None
        at_limit = self.deal_at_limit is not None and not plays_on
        return self.abandoned or self.stopped or at_limit or self.standing.winner is not None

    @property
    def deal_at_limit(self) -> ScoredDeal | None:
        """The deal with which the limit of deals or minutes was reached, if it has been."""
        for number, scored in enumerate(self.scored, 1):
            accepted = scored.deal_log.accepted
            if number == self.setup.deals or (accepted and accepted.time_up):
                return scored
        return None

    @property
    def winner(self) -> Team | None:
        """The winning team, or None if the match is in play, drawn or abandoned."""
        if not self.over or self.abandoned:
            return None
        return self.standing.ahead if self.standing.winner is None else self.standing.winner

    @property
    def mode(self) -> TrackingMode:
        """The next deal's tracking mode: the mode that was chosen, or else the last deal's."""
        last = self.deal_log or (self.scored[-1].deal_log if self.scored else None)
        return self.next_mode or (last.start.mode if last else self.setup.mode)

    @cached_property
    def action_steps(self) -> tuple[int, ...]:
        """For each play or pass of the deal in play, the index of the step that made it."""
        action_steps: list[int] = []
        for index, after in enumerate(self.states[1:]):
            # A challenge to a throw (甩牌) takes actions back.
            del action_steps[len(after.actions) :]
            if len(after.actions) > len(action_steps):
                action_steps.append(index)
        return tuple(action_steps)

    def if_scored(self, result: Result, time_up: bool = False) -> "Match":
        """Return the match as it would be with this result of the deal in play."""
        assert self.deal_log
        return self._with_accepted_deal(replace(self.deal_log, accepted=Accept(result, time_up)))

    def apply(self, change: Change) -> "Match | Refusal":
        """Return the match after one change, or why the change is refused."""
        current = self.deal_log
        match change:
            case Step() if current and not self.over:
                return self._rewrite(current, Rewrite(len(self.steps), (change,), automatic=True))
            case Rewrite(keep) if current and keep <= len(self.steps):
                return self._rewrite(current, change)
            case StartDeal() if not self.over:
                begun = DealLog(change)
                return replace(self._with_next_levels(), deal_log=begun, states=begun.states())
            case Accept(result) if current and self.states[-1].result == result:
                return self._with_accepted_deal(replace(current, accepted=change))
            case MendResult(number) if 0 <= number < len(self.scored):
                return self._mend(self.scored[number].deal_log, change)
            case SetLevels(after_deal=True) if current:
                return replace(self, next_levels=change)
            case SetLevels():
                return replace(self, next_levels=None)._with_finished(change)
            case NamePlayers(players):
                return replace(self, setup=replace(self.setup, players=players))
            case Substitute(deal=number) if 0 < number <= len(self.scored):
                return self._substitute(change)
            case SetTrackingMode(mode):
                return replace(self, next_mode=mode)
            case Abandon() if not self.over:
                return replace(self, abandoned=True)
            case Stop() if self.scored and not self.over:
                return replace(self, stopped=True)
        return NotNow()

    def apply_all(self, changes: Sequence[Change]) -> "Match | Refusal":
        """Return the match after all the changes, or the first refusal."""
        match = self
        for change in changes:
            after = match.apply(change)
            if isinstance(after, Refusal):
                return after
            match = after
        return match

    def apply_unchecked(self, changes: Sequence[Change]) -> "Match | Refusal":
        """Apply the changes of finished deals without checking their moves against the rules.

        This is fast, and an accepted result stands even if today's rules would judge its deal
        otherwise. `states` is not brought up to date for a deal that the changes leave unfinished.
        """
        match: Match | Refusal = self
        for change in _steps_in_bulk(changes):
            if isinstance(match, Refusal):
                break
            current = match.deal_log
            if current and isinstance(change, tuple):
                match = replace(match, deal_log=replace(current, steps=current.steps + change))
            elif current and isinstance(change, Rewrite):
                match = replace(match, deal_log=current.rewritten(change))
            elif current and isinstance(change, Accept):
                match = match._with_accepted_deal(replace(current, accepted=change))
            else:
                match = NotNow() if isinstance(change, tuple) else match.apply(change)
        return match

    def _rewrite(self, current: DealLog, rewrite: Rewrite) -> "Match | Refusal":
        """Return the match after a rewrite of the deal in play, or why a step is illegal."""
        states = list(self.states[: rewrite.keep + 1])
        for step in rewrite.steps:
            after = states[-1].apply(step.move)
            if isinstance(after, Refusal):
                return after
            states.append(after)
        return replace(self, deal_log=current.rewritten(rewrite), states=tuple(states))

    def _substitute(self, new: Substitute) -> "Match":
        """Add a substitute, in place of any other for the same seat and deal.

        Naming the player who had the seat before takes the substitution back.
        """
        kept = [each for each in self.substitutes if (each.seat, each.deal) != (new.seat, new.deal)]
        if self.players_in(new.deal - 1)[new.seat] != new.name:
            kept.append(new)
        return replace(self, substitutes=tuple(sorted(kept, key=lambda each: each.deal)))

    def _with_accepted_deal(self, accepted: DealLog) -> "Match":
        """Return the match with the deal in play scored, and then any levels that were waiting."""
        match = replace(self._with_finished(accepted), deal_log=None, states=())
        return match if match.over else match._with_next_levels()

    def _with_next_levels(self) -> "Match":
        levels = self.next_levels
        return replace(self, next_levels=None)._with_finished(levels) if levels else self

    def _with_finished(self, added: DealLog | SetLevels) -> "Match":
        """Add a finished deal or a setting of the levels, and work out the new standing."""
        finished, before = (*self.finished, added), self.standing
        if isinstance(added, SetLevels):
            return replace(self, finished=finished, standing=before.reset(added.levels, added.seat))
        assert added.accepted
        result = added.accepted.result
        # A correction can show that the match was won earlier. The later deals then do not count.
        after = before if before.winner is not None else before.after(result)
        scored = (*self.scored, ScoredDeal(added, result, before, after))
        return replace(self, finished=finished, scored=scored, standing=after)

    def _mend(self, old: DealLog, mend: MendResult) -> "Match":
        """Change a finished deal's result, and add the levels up again.

        The levels follow from the results alone, so the later deals' moves are not checked again.
        """
        assert old.accepted
        corrected = mend.result != old.accepted.result and not mend.automatic
        new = replace(
            old,
            accepted=replace(old.accepted, result=mend.result),
            corrections=old.corrections + corrected,
            confirmed=True,
        )
        index = next(n for n, each in enumerate(self.finished) if each is old)
        match = replace(self, standing=opening_standing(self.setup.rules), finished=(), scored=())
        for each in put(self.finished, index, new):
            match = match._with_finished(each)
        return match


def _steps_in_bulk(changes: Sequence[Change]) -> Iterator[Change | tuple[Step, ...]]:
    """Yield the changes, with each run of steps gathered into one tuple."""
    for are_steps, run in groupby(changes, lambda change: isinstance(change, Step)):
        if are_steps:
            yield tuple(change for change in run if isinstance(change, Step))
        else:
            yield from run
