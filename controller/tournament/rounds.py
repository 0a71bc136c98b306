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
    """Two sides at a table in one round, with their score and rulings, or one side's bye (轮空)."""

    sides: Sides
    # None for a bye.
    table: int | None = None
    sheet: Sheet = field(default_factory=Sheet)
    # Final levels or a forfeit have been given, so deals that a table reports are refused.
    closed: bool = False
    # Absent entrants, and not sides, since a rotating partner may have come alone.
    absent: tuple[int, ...] = ()
    levels_set: tuple[LevelsRuling, ...] = ()
    # The offenders in each serious foul that the organiser has ruled.
    fouls: tuple[Team, ...] = ()

    @property
    def entrants(self) -> tuple[int, ...]:
        return sum(self.sides, ())

    @property
    def done(self) -> bool:
        """Whether the meeting needs no more play: it is a bye, a forfeit or a finished match."""
        return self.table is None or bool(self.absent) or self.sheet.over

    def team_of(self, entrant: int) -> Team:
        return Team.SOUTH_NORTH if entrant in self.sides[0] else Team.EAST_WEST

    def forfeits(self, team: Team) -> bool:
        """Say whether any entrant of this side is absent."""
        return not set(self.absent).isdisjoint(self.sides[team])

    @property
    def is_untouched(self) -> bool:
        """Whether no score, ruling or forfeit has been entered since the draw."""
        return self == Meeting(self.sides, self.table)

    @property
    def winners(self) -> tuple[int, ...]:
        """The entrants who go on in a knockout: by a bye, by a forfeit or by winning."""
        if self.table is None or self.absent:
            sides = zip(Team, self.sides, strict=False)
            return sum((side for team, side in sides if not self.forfeits(team)), ())
        return () if self.sheet.winner is None else self.sides[self.sheet.winner]

    def after(self, change: TableChange) -> "Meeting | Text":
        """Return the meeting after a change at its table, or why the change is refused."""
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
    """One round's meetings and clock. Rounds and tables are numbered from 1."""

    number: int
    meetings: tuple[Meeting, ...]
    knockout: bool = False
    # The clock's seconds when it was last set and, unless it is paused, the time of that setting.
    elapsed: float = 0
    running_since: float | None = None

    @staticmethod
    def of(draw: changes.RoundDraw) -> "Round":
        """Return the round that a draw gives, numbering its tables in order. A bye has no table."""
        tables = count(1)
        meetings = (Meeting(s, next(tables) if len(s) > 1 else None) for s in draw.meetings)
        return Round(draw.round, tuple(meetings), draw.knockout)

    @cached_property
    def tables(self) -> dict[int, Meeting]:
        """The meetings by table number, without the byes."""
        return {each.table: each for each in self.meetings if each.table}

    @cached_property
    def by_entrant(self) -> dict[int, Meeting]:
        """Each entrant's meeting."""
        return {number: each for each in self.meetings for number in each.entrants}

    @property
    def winners(self) -> set[int]:
        """The entrants who have gone through so far, in a knockout."""
        return {number for each in self.meetings if each.done for number in each.winners}

    @property
    def byes_are_scored(self) -> bool:
        """Whether the byes count in the ranking yet. They do from the round's first result on."""
        return not self.tables or any(each.done for each in self.tables.values())

    @cached_property
    def unfinished(self) -> tuple[int, ...]:
        """The tables that have no result."""
        return tuple(table for table, meeting in self.tables.items() if not meeting.done)

    @property
    def done(self) -> bool:
        return not self.unfinished

    def seconds_gone(self, now: float) -> float:
        """Return the seconds on the round's clock at the time `now`."""
        return self.elapsed + (
            0 if self.running_since is None else max(now - self.running_since, 0)
        )

    def place(self, table: int) -> TableInRound:
        """Return the reference by which a change names one of this round's tables."""
        return TableInRound(self.number, table, self.tables[table].sides)

    def after(self, change: TableChange) -> "Round | Text":
        """Return the round after a change at one of its tables, or why the change is refused."""
        found = (n for n, each in enumerate(self.meetings) if each.table == change.place.table)
        if (at := next(found, None)) is None or self.meetings[at].sides != change.place.sides:
            return DRAW_CHANGED
        if isinstance(meeting := self.meetings[at].after(change), Text):
            return meeting
        if self.knockout and meeting.done and not (meeting.absent or meeting.winners):
            return Text("A knockout needs a winner. Play one more deal")
        return replace(self, meetings=put(self.meetings, at, meeting))

    def redrawn(self, meetings: tuple[Sides, ...]) -> "Round | Text":
        """Return the round with new meetings. Each table that has begun must keep its sides."""
        begun = {(each.table, each.sides): each for each in self.meetings if not each.is_untouched}
        fresh = Round.of(changes.RoundDraw(self.number, meetings)).meetings
        kept = tuple(begun.pop((each.table, each.sides), each) for each in fresh)
        return DRAW_CHANGED if begun else replace(self, meetings=kept)

    def swapped(self, one: int, other: int) -> "Round | Text":
        """Return the round with two entrants exchanged, if neither's table has begun."""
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
