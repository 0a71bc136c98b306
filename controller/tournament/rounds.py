"""A round that has been drawn, with its clock and each table's state."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from controller.rules.seats import Team, put
from controller.tournament import changes
from controller.tournament.changes import Sides, TableChange, TableInRound
from controller.tournament.sheet import LevelsRuling, Sheet
from controller.words.text import Text

DRAW_CHANGED = Text("The draw has changed. Look again")


@dataclass(frozen=True, slots=True)
class Meeting:
    sides: Sides
    # None for a bye.
    table: int | None = None
    sheet: Sheet = field(default_factory=Sheet)
    closed: bool = False
    # Entrants, since a rotating partner may have come alone.
    absent: tuple[int, ...] = ()
    levels_set: tuple[LevelsRuling, ...] = ()
    fouls: tuple[Team, ...] = ()

    @property
    def entrants(self) -> tuple[int, ...]:
        return sum(self.sides, ())

    @property
    def done(self) -> bool:
        return self.table is None or bool(self.absent) or self.sheet.over

    def team_of(self, entrant: int) -> Team:
        return Team.SOUTH_NORTH if entrant in self.sides[0] else Team.EAST_WEST

    def forfeits(self, team: Team) -> bool:
        return not set(self.absent).isdisjoint(self.sides[team])

    @property
    def is_untouched(self) -> bool:
        return self == Meeting(self.sides, self.table)

    @property
    def winners(self) -> tuple[int, ...]:
        """Those who go on in a knockout."""
        if self.table is None or self.absent:
            sides = zip(Team, self.sides, strict=False)
            return sum((side for team, side in sides if not self.forfeits(team)), ())
        return () if self.sheet.winner is None else self.sides[self.sheet.winner]

    def after(self, change: TableChange) -> "Meeting | Text":
        match change:
            case changes.Forfeit(_, absent):
                return replace(self, absent=absent, closed=True)
            case changes.SetSheet(_, sheet, closes=True):
                return replace(self, sheet=sheet, absent=(), closed=True)
            case changes.SetSheet(_, sheet) if not self.closed:
                return replace(self, sheet=sheet)
            case changes.RuleLevels(_, ruling) if not self.done:
                sheet = replace(self.sheet, levels=tuple(map(int, ruling.levels)))
                return replace(self, sheet=sheet, levels_set=(*self.levels_set, ruling))
            case changes.CallFoul(_, offenders, ended) if not self.done:
                return replace(self, fouls=(*self.fouls, offenders), sheet=ended or self.sheet)
        return Text("This table's result is in. The organiser can mend it")


@dataclass(frozen=True)
class Round:
    number: int
    meetings: tuple[Meeting, ...]
    knockout: bool = False
    # The clock's seconds when it was last set, and that moment if it has run since.
    elapsed: float = 0
    running_since: float | None = None

    @staticmethod
    def of(draw: changes.RoundDraw) -> "Round":
        tables = count(1)
        meetings = (Meeting(s, next(tables) if len(s) > 1 else None) for s in draw.meetings)
        return Round(draw.round, tuple(meetings), draw.knockout)

    @cached_property
    def tables(self) -> dict[int, Meeting]:
        return {each.table: each for each in self.meetings if each.table}

    @cached_property
    def by_entrant(self) -> dict[int, Meeting]:
        return {number: each for each in self.meetings for number in each.entrants}

    @property
    def winners(self) -> set[int]:
        """Those who have gone through so far, in a knockout."""
        return {number for each in self.meetings if each.done for number in each.winners}

    @property
    def byes_are_scored(self) -> bool:
        """Whether the byes have been earned, which they are with the round's first result."""
        return not self.tables or any(each.done for each in self.tables.values())

    @cached_property
    def unfinished(self) -> tuple[int, ...]:
        """The tables that have no result."""
        return tuple(table for table, meeting in self.tables.items() if not meeting.done)

    @property
    def done(self) -> bool:
        return not self.unfinished

    def seconds_gone(self, now: float) -> float:
        return self.elapsed + (
            0 if self.running_since is None else max(now - self.running_since, 0)
        )

    def place(self, table: int) -> TableInRound:
        return TableInRound(self.number, table, self.tables[table].sides)

    def after(self, change: TableChange) -> "Round | Text":
        found = (n for n, each in enumerate(self.meetings) if each.table == change.place.table)
        if (at := next(found, None)) is None or self.meetings[at].sides != change.place.sides:
            return DRAW_CHANGED
        if isinstance(meeting := self.meetings[at].after(change), Text):
            return meeting
        if self.knockout and meeting.done and not (meeting.absent or meeting.winners):
            return Text("A knockout needs a winner. Play one more deal")
        return replace(self, meetings=put(self.meetings, at, meeting))

    def redrawn(self, meetings: tuple[Sides, ...]) -> "Round | Text":
        begun = {(each.table, each.sides): each for each in self.meetings if not each.is_untouched}
        fresh = Round.of(changes.RoundDraw(self.number, meetings)).meetings
        kept = tuple(begun.pop((each.table, each.sides), each) for each in fresh)
        return DRAW_CHANGED if begun else replace(self, meetings=kept)

    def swapped(self, one: int, other: int) -> "Round | Text":
        if one == other or not {one, other} <= self.by_entrant.keys():
            return Text("Choose two who are both in this round")
        if not all(self.by_entrant[each].is_untouched for each in (one, other)):
            return Text("A table that has begun cannot be changed. Undo its scores first")
        traded = {one: other, other: one}
        meetings = (
            replace(each, sides=tuple(tuple(traded.get(n, n) for n in side) for side in each.sides))
            for each in self.meetings
        )
        return replace(self, meetings=tuple(meetings))
