"""A match as an immutable value: finished deals, the deal in play, and the levels so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from controller.rules.deal import Deal
from controller.rules.games import Standing, opening_standing
from controller.rules.moves import Bury, Way
from controller.rules.refusals import NotNow, Refusal
from controller.rules.results import Result
from controller.rules.seats import Team, put
from controller.table.events import Mark
from controller.table.log import (
    Abandon,
    Accept,
    Change,
    MendResult,
    NewMatch,
    Rewrite,
    SetLevels,
    StartDeal,
    Step,
)


@dataclass(frozen=True, slots=True)
class Sheet:
    """One deal as it was decided."""

    start: StartDeal
    steps: tuple[Step, ...] = ()
    accepted: Accept | None = None
    corrections: int = 0

    def states(self) -> tuple[Deal, ...]:
        """The deal before each step and after the last, as far as the steps replay."""
        states: list[Deal] = [self.start.terms.open(self.start.way)]
        for step in self.steps:
            after = states[-1].apply(step.move)
            if isinstance(after, Refusal):
                break
            states.append(after)
        return tuple(states)


@dataclass(frozen=True, slots=True)
class Scored:
    sheet: Sheet
    result: Result
    before: Standing
    after: Standing


@dataclass(frozen=True, slots=True)
class Book:
    """The finished deals, and the levels that a referee set between them."""

    setup: NewMatch
    pages: tuple[Sheet | SetLevels, ...] = ()

    def add_up(self) -> tuple[tuple[Scored, ...], Standing]:
        """Results alone give the levels, so mending one never referees a later deal afresh."""
        standing, scored = opening_standing(self.setup.rules), []
        for page in self.pages:
            if isinstance(page, SetLevels):
                standing = standing.reset(page.levels, page.seat)
            elif page.accepted:
                result = page.accepted.result
                # Deals played after a win that a correction brought to light count for nothing.
                after = standing if standing.winner is not None else standing.after(result)
                scored.append(Scored(page, result, standing, after))
                standing = after
        return tuple(scored), standing


@dataclass(frozen=True)
class Match:
    book: Book
    scored: tuple[Scored, ...]
    standing: Standing
    sheet: Sheet | None = None
    # The deal in play before each of its steps, and after the last.
    states: tuple[Deal, ...] = ()
    abandoned: bool = False

    @staticmethod
    def new(setup: NewMatch) -> "Match":
        return Match(Book(setup), (), opening_standing(setup.rules))

    @property
    def setup(self) -> NewMatch:
        return self.book.setup

    @property
    def deal(self) -> Deal | None:
        return self.states[-1] if self.states and not self.over else None

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.sheet.steps if self.sheet else ()

    @property
    def minutes(self) -> int | None:
        return self.setup.minutes or self.standing.time_limit

    @cached_property
    def over(self) -> bool:
        last = self.scored[-1].sheet.accepted if self.scored else None
        called = (last is not None and last.time_up) or len(self.scored) == self.setup.deals
        return self.abandoned or called or self.standing.winner is not None

    @property
    def winner(self) -> Team | None:
        if not self.over or self.abandoned:
            return None
        return self.standing.ahead if self.standing.winner is None else self.standing.winner

    @property
    def way(self) -> Way:
        """The way that the next deal is played: as the last one began."""
        last = self.sheet or (self.scored[-1].sheet if self.scored else None)
        return last.start.way if last else self.setup.way

    @cached_property
    def origins(self) -> tuple[int, ...]:
        """For each action of the deal, the step that made it. A challenge unmakes actions."""
        origins: list[int] = []
        for index, after in enumerate(self.states[1:]):
            del origins[len(after.actions) :]
            if len(after.actions) > len(origins):
                origins.append(index)
        return tuple(origins)

    @cached_property
    def spent(self) -> frozenset[Mark]:
        """The physical cards that have left the hands."""
        steps = self.steps
        buried = [step for step in steps if type(step.move) is Bury]
        return frozenset(m for s in (*(steps[i] for i in self.origins), *buried) for m in s.marks)

    def apply(self, change: Change) -> "Match | Refusal":
        match change:
            case Step() if self.sheet and not self.over:
                return self._continue(self.sheet, len(self.steps), (change,))
            case Rewrite(keep, steps) if self.sheet and keep <= len(self.steps):
                sheet = replace(
                    self.sheet, corrections=self.sheet.corrections + (not change.automatic)
                )
                return self._continue(sheet, keep, steps)
            case StartDeal() if not self.over:
                sheet = Sheet(change)
                return replace(self, sheet=sheet, states=sheet.states())
            case Accept(result) if self.sheet and self.states[-1].result == result:
                return self._filing(replace(self.sheet, accepted=change))
            case MendResult(number, result) if 0 <= number < len(self.scored):
                return self._mend(self.scored[number].sheet, result)
            case SetLevels():
                return self._with_pages((*self.book.pages, change))
            case Abandon() if not self.over:
                return replace(self, abandoned=True)
        return NotNow()

    def apply_all(self, changes: Sequence[Change]) -> "Match | Refusal":
        match = self
        for change in changes:
            after = match.apply(change)
            if isinstance(after, Refusal):
                return after
            match = after
        return match

    def copy_in(self, changes: Sequence[Change]) -> "Match | Refusal":
        """Take over finished deals without refereeing them again."""
        match: Match | Refusal = self
        sheet = None
        for change in _steps_in_bulk(changes):
            if isinstance(match, Refusal):
                break
            if isinstance(change, StartDeal):
                sheet = Sheet(change)
            elif sheet and isinstance(change, tuple):
                sheet = replace(sheet, steps=sheet.steps + change)
            elif sheet and isinstance(change, Rewrite):
                steps = sheet.steps[: change.keep] + change.steps
                corrections = sheet.corrections + (not change.automatic)
                sheet = replace(sheet, steps=steps, corrections=corrections)
            elif sheet and isinstance(change, Accept):
                match, sheet = match._filing(replace(sheet, accepted=change)), None
            else:
                match = NotNow() if isinstance(change, tuple) else match.apply(change)
        return match

    def _continue(self, sheet: Sheet, keep: int, steps: tuple[Step, ...]) -> "Match | Refusal":
        states = self.states[: keep + 1]
        for step in steps:
            after = states[-1].apply(step.move)
            if isinstance(after, Refusal):
                return after
            states += (after,)
        return replace(self, sheet=replace(sheet, steps=sheet.steps[:keep] + steps), states=states)

    def _filing(self, sheet: Sheet) -> "Match":
        return replace(self._with_pages((*self.book.pages, sheet)), sheet=None, states=())

    def _mend(self, sheet: Sheet, result: Result) -> "Match":
        assert sheet.accepted
        accepted = replace(sheet.accepted, result=result)
        mended = replace(sheet, accepted=accepted, corrections=sheet.corrections + 1)
        index = next(i for i, page in enumerate(self.book.pages) if page is sheet)
        return self._with_pages(put(self.book.pages, index, mended))

    def _with_pages(self, pages: tuple[Sheet | SetLevels, ...]) -> "Match":
        book = Book(self.setup, pages)
        scored, standing = book.add_up()
        return replace(self, book=book, scored=scored, standing=standing)


def _steps_in_bulk(changes: Sequence[Change]) -> Iterator[Change | tuple[Step, ...]]:
    for are_steps, run in groupby(changes, lambda change: isinstance(change, Step)):
        if are_steps:
            yield tuple(change for change in run if isinstance(change, Step))
        else:
            yield from run
