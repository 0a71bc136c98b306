"""Ranks the entrants: by how far they came in a knockout, by match points, then by tie-breaks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from controller.tournament.event import Event
from controller.tournament.rounds import Meeting, Round
from controller.tournament.setup import ScoringRules, TieBreak

# Each side's level points (级差分) for a match that ends at equal levels.
EQUAL_LEVEL_POINTS = 13


class RoundOutcome(NamedTuple):
    """What one entrant earned in one round."""

    points: float = 0
    level_points: int = 0
    won: bool = False
    opponents: tuple[int, ...] = ()
    # The entrant's level and the opponents' level, if the match was played.
    levels: tuple[int, int] | None = None


_NOTHING = RoundOutcome()


@dataclass(frozen=True, slots=True)
class RankingRow:
    """One entrant's line in the ranking."""

    # Entrants who are equal on every tie-break share a rank.
    rank: int
    entrant: int
    points: float
    level_points: int
    wins: int


def outcome(meeting: Meeting, entrant: int, scoring: ScoringRules) -> RoundOutcome:
    """Return what an entrant earned in a meeting that is done.

    A player whose rotating partner stayed away is scored as having a bye.
    """
    team = meeting.team_of(entrant)
    if meeting.table is None or (meeting.forfeits(team) and entrant not in meeting.absent):
        return RoundOutcome(scoring.bye, scoring.bye_levels)
    opponents = meeting.sides[team.other]
    if entrant in meeting.absent:
        return RoundOutcome(scoring.absence, 0, False, opponents)
    if meeting.absent:
        return RoundOutcome(scoring.win, scoring.forfeit_levels, True, opponents)
    sheet = meeting.sheet
    own, other, won = sheet.levels[team], sheet.levels[team.other], sheet.winner is team
    points = scoring.draw if sheet.winner is None else scoring.win if won else scoring.loss
    return RoundOutcome(points, EQUAL_LEVEL_POINTS + own - other, won, opponents, (own, other))


def standings(event: Event) -> list[RankingRow]:
    """Return the ranking, the leader first. Entrants who never came are left out."""
    return Ranker().standings(event)


class Ranker:
    """Ranks an event repeatedly, reusing the earlier rounds' ranking while they are unchanged."""

    def __init__(self) -> None:
        self._kept: tuple[object, _Ranking | None] = None, None

    def standings(self, event: Event) -> list[RankingRow]:
        """Return the same rows as the function `standings`."""
        present = (
            event.checked_in.union(*(each.by_entrant for each in event.rounds)) or event.entrants
        )
        entrants = sorted(present)
        basis = replace(event, rounds=event.rounds[:-1]), entrants, event.playing
        if basis != self._kept[0]:
            earlier = None
            for played in event.rounds[:-1]:
                earlier = _Ranking(event, entrants, played, earlier)
            self._kept = basis, earlier
        return _Ranking(event, entrants, event.round, self._kept[1]).rows


def contenders(event: Event) -> list[RankingRow]:
    """Return the ranking of the entrants who play on, with equal ranks in the order of seeding."""
    rows = {row.entrant: row for row in standings(event)}
    seeded = [rows[number] for number in event.in_seeding(event.playing)]
    return sorted(seeded, key=lambda row: row.rank) if event.rounds else seeded


class _Stage(IntEnum):
    """How an entrant stands in the last knockout round that it reached. Higher is better."""

    LEFT = auto()
    LOST = auto()
    STILL_IN = auto()


class _Ranking:
    """The ranking after one round, built on the ranking after the round before."""

    def __init__(
        self, event: Event, entrants: list[int], played: Round | None, earlier: "_Ranking | None"
    ) -> None:
        self._event, self._earlier = event, earlier
        self._rounds = played.number if played else 0
        latest = _outcomes_in(played, event.setup.scoring) if played else {}
        self._outcomes: dict[int, tuple[RoundOutcome, ...]] = {
            n: (*(earlier._outcomes[n] if earlier else ()), latest.get(n, _NOTHING))
            for n in entrants
        }
        self._points = {n: sum(o.points for o in each) for n, each in self._outcomes.items()}
        self._level_points = {
            n: sum(o.level_points for o in each) for n, each in self._outcomes.items()
        }
        for fine in (each for each in event.fines if each.entrant in self._outcomes):
            self._points[fine.entrant] -= fine.points
            self._level_points[fine.entrant] -= fine.level_points
        # Floating-point tenths do not add up exactly, which would separate equal entrants.
        self._points = {number: round(total, 6) for number, total in self._points.items()}

    @cached_property
    def rows(self) -> list[RankingRow]:
        rows: list[RankingRow] = []
        reached = self._reached()
        for equal in _split(list(self._outcomes), lambda n: (reached.get(n, ()), self._points[n])):
            for tied in self._split_by_tie_breaks(equal, self._event.setup.scoring.tie_breaks):
                rank = len(rows) + 1
                rows += [
                    RankingRow(rank, n, self._points[n], self._level_points[n], self._wins(n))
                    for n in tied
                ]
        return rows

    def _reached(self) -> dict[int, tuple[int, _Stage]]:
        """Return the last knockout round that each entrant was in or has won a place in."""
        reached: dict[int, tuple[int, _Stage]] = {}
        for played in (each for each in self._event.rounds[: self._rounds] if each.knockout):
            for number, meeting in played.by_entrant.items():
                won = meeting.done and number in meeting.winners
                waiting = _Stage.STILL_IN if number in self._event.playing else _Stage.LEFT
                stage = _Stage.LOST if meeting.done and not won else waiting
                reached[number] = played.number + won, stage
        return reached

    def _split_by_tie_breaks(
        self, tied: list[int], tie_breaks: Sequence[TieBreak]
    ) -> Iterator[list[int]]:
        """Split tied entrants by each tie-break in turn. Yield the groups, the best first."""
        if len(tied) == 1 or not tie_breaks:
            yield tied
            return
        among = frozenset(tied)
        for still in _split(
            tied, lambda number: self._tie_break_value(tie_breaks[0], number, among)
        ):
            yield from self._split_by_tie_breaks(still, tie_breaks[1:])

    def _wins(self, number: int) -> int:
        return sum(each.won for each in self._outcomes[number])

    def _tie_break_value(
        self, tie_break: TieBreak, number: int, tied: frozenset[int]
    ) -> float | bytes:
        """Return an entrant's value for a tie-break among the `tied`. Higher is better."""
        own = self._outcomes[number]
        mutual = (each for each in own if not tied.isdisjoint(each.opponents))
        opponents = (other for each in own for other in each.opponents)
        levels = (each.levels for each in own if each.levels)
        match tie_break:
            case TieBreak.LEVEL_POINTS:
                return self._level_points[number]
            case TieBreak.OWN_MATCH:
                return sum(each.won for each in mutual) if len(tied) == 2 else 0
            case TieBreak.WINS:
                return self._wins(number)
            case TieBreak.NET_LEVELS:
                return sum(mine - theirs for mine, theirs in levels)
            case TieBreak.OPPONENTS_POINTS:
                return round(sum(map(self._points.__getitem__, opponents)), 6)
            case TieBreak.PREVIOUS_RANK:
                return -self._previous_ranks.get(number, 0)
            case TieBreak.MUTUAL_LEVEL_POINTS:
                return sum(each.level_points for each in mutual)
            case TieBreak.OPPONENTS_LEVEL_POINTS:
                return sum(map(self._level_points.__getitem__, opponents))
            case TieBreak.PROGRESSIVE | TieBreak.PROGRESSIVE_AFTER_FIRST:
                counted = own if tie_break is TieBreak.PROGRESSIVE else own[1:]
                return round(sum(accumulate(each.points for each in counted)), 6)
            case TieBreak.LEVELS_GAINED:
                return sum(mine - 2 for mine, _ in levels)
            case TieBreak.LOT:
                return self._event.lot(number, "rank")

    @cached_property
    def _previous_ranks(self) -> dict[int, int]:
        return {row.entrant: row.rank for row in self._earlier.rows} if self._earlier else {}


def _outcomes_in(played: Round, scoring: ScoringRules) -> dict[int, RoundOutcome]:
    """Return what each entrant has earned in a round so far."""
    counted = (each for each in played.meetings if each.done) if played.byes_are_scored else ()
    return {n: outcome(meeting, n, scoring) for meeting in counted for n in meeting.entrants}


def _split(entrants: list[int], value: Callable[[int], Any]) -> Iterator[list[int]]:
    """Split entrants into groups of equal value, the highest first."""
    values = {number: value(number) for number in entrants}
    ordered = sorted(entrants, key=values.__getitem__, reverse=True)
    return (list(group) for _, group in groupby(ordered, values.__getitem__))
