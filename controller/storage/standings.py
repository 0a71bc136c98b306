"""Standings by player and by pair, added up from each player's share of each match."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from controller.rules.games import Game
from controller.rules.results import Finish, Points
from controller.rules.seats import SEATS, Seat
from controller.storage import match_rows
from controller.storage.checksums import put
from controller.storage.database import SCORE_COPY
from controller.storage.match_rows import Loss, StoredLog
from controller.storage.matches import match_of
from controller.table.match import Match
from controller.tournament.sheet import Sheet, sheet_of
from controller.words.pinyin import pinyin_key
from controller.words.translation import plain_number

# By two names, which for one player are the same: the number of shares, then their sums.
Totals = dict[tuple[str, str], list[int]]


@dataclass(frozen=True, slots=True)
class MatchPoints:
    """场分."""

    win: float = 2
    draw: float = 1
    loss: float = 0


@dataclass(frozen=True, slots=True)
class StandingsRow:
    """One player's or pair's line in the standings."""

    names: tuple[str, ...]
    matches: int
    wins: int
    match_points: float
    # 级差: final levels less the opponents'.
    level_difference: int
    deals: int
    # Guandan's 头游 and 双下 as shares of deals.
    first_rate: float | None
    double_rate: float | None
    # Shengji: the mean taken as attackers, over deals whose exact points are known.
    attack_points: float | None

    @property
    def rank_key(self) -> tuple[float, int, int]:
        """Less is better. Rows that are equal in it share a place."""
        return -self.match_points, -self.level_difference, self.matches


def player_totals(
    sheet: Sheet, seat: Seat, gains: Mapping[int, int] | None = None
) -> tuple[int, ...]:
    """Return the totals in a row of `shares`.

    For a part of the match, `gains` has its deals, each with the 级差 that it added for this side.
    """
    results = [d.result for n, d in enumerate(sheet.deals) if gains is None or n in gains]
    finishes = [result for result in results if isinstance(result, Finish)]
    attacks = [
        r.total
        for r in results
        if isinstance(r, Points) and r.banker.team is not seat.team and not r.banded
    ]
    return (
        sheet.winner is seat.team,
        sheet.winner is None,
        _lead(sheet.levels, seat) if gains is None else sum(gains.values()),
        len(results),
        sum(finish.order[0] is seat for finish in finishes),
        sum(finish.double and finish.order[0].team is seat.team for finish in finishes),
        len(attacks),
        sum(attacks),
    )


def _lead(levels: tuple[int, ...], seat: Seat) -> int:
    return levels[seat.team] - levels[seat.team.other]


def _parts(match: Match, sheet: Sheet, seat: Seat) -> dict[tuple[str, str], dict[int, int]]:
    """Return each player of a seat and their partner, with the 级差 of each of their deals."""
    between = (scored.after.reached for scored in match.scored[:-1])
    leads = [0, *(_lead(levels, seat) for levels in (*between, sheet.levels))]
    parts: dict[tuple[str, str], dict[int, int]] = {}
    for deal, (before, after) in enumerate(pairwise(leads)):
        players = match.players_in(deal)
        parts.setdefault((players[seat], players[seat.partner]), {})[deal] = after - before
    return parts


def replace_player_results(connection: sqlite3.Connection, log: StoredLog, match: Match) -> None:
    """Store each player's share of a match that is over.

    An event's match has none: it counts in the hall's standings, once the event is over.
    """
    connection.execute("DELETE FROM shares WHERE match = ?", (log.number,))
    game, sheet = match.setup.game.value, sheet_of(match)
    for seat in SEATS if sheet.over and not match.setup.fixture else ():
        for (name, partner), gains in _parts(match, sheet, seat).items():
            if name:
                who = log.number, name, partner, game, log.evening
                put(connection, "shares", *who, *map(int, player_totals(sheet, seat, gains)))


def recompute(connection: sqlite3.Connection, log: StoredLog) -> None:
    """Work a match's shares out from its log."""
    if match := match_of(log.score_copy):
        replace_player_results(connection, log, match)


def recompute_latest(connection: sqlite3.Connection) -> None:
    """Work out the latest match's player results again, as a power cut can leave them stale."""
    if (log := match_rows.latest(connection, SCORE_COPY)) and log.lost < Loss.RESULTS:
        recompute(connection, log)


def rebuild(connection: sqlite3.Connection) -> None:
    """Work out every match's player results again, except where a result may be lost."""
    for (number,) in connection.execute("SELECT id FROM spare_matches").fetchall():
        # One transaction each, so that a running table is not kept waiting.
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if (log := match_rows.read(connection, number, SCORE_COPY)) and log.lost < Loss.RESULTS:
                recompute(connection, log)


_TOTALS = """
SELECT {names}, {matches}, sum(level_difference), sum(deals),
       sum(firsts), sum(doubles), sum(attacks), sum(attack_points)
FROM shares
WHERE game = :game AND {which}
  AND (NOT :tonight OR evening = (SELECT evening FROM matches ORDER BY id DESC LIMIT 1))
GROUP BY 1, 2
"""
# A player whose partner was replaced has two shares of one match.
_BY_PLAYER = _TOTALS.format(
    names="name, name",
    matches="""count(DISTINCT match),
        count(DISTINCT match) FILTER (WHERE won), count(DISTINCT match) FILTER (WHERE drawn)""",
    which="1",
)
_BY_PAIR = _TOTALS.format(
    names="min(name, partner), max(name, partner)",
    matches="count(*), sum(won), sum(drawn)",
    which="partner != ''",
)


def stored_totals(connection: sqlite3.Connection, game: Game, tonight: bool, pairs: bool) -> Totals:
    """Return the totals of each player or pair over the stored matches."""
    found = connection.execute(
        _BY_PAIR if pairs else _BY_PLAYER, {"game": game, "tonight": tonight}
    )
    return {(one, other): totals for one, other, *totals in found}


def ranked(by_names: Totals, game: Game, pairs: bool, scoring: MatchPoints) -> list[StandingsRow]:
    """Return the standings, best first: by match points, and then by level difference."""
    rows = []
    for (one, other), totals in by_names.items():
        # Both players of a pair count each match, but only one of them can be first out.
        matches, wins, draws, difference, deals, _, doubles, attacks, points = (
            total // (1 + pairs) for total in totals
        )
        places = deals if game is Game.GUANDAN else 0
        rows.append(
            StandingsRow(
                names=(one, other) if pairs else (one,),
                matches=matches,
                wins=wins,
                match_points=plain_number(
                    wins * scoring.win
                    + draws * scoring.draw
                    + (matches - wins - draws) * scoring.loss
                ),
                level_difference=difference,
                deals=deals,
                first_rate=totals[5] / places if places else None,
                double_rate=doubles / places if places else None,
                attack_points=points / attacks if attacks else None,
            )
        )
    return sorted(rows, key=lambda row: (row.rank_key, *map(pinyin_key, row.names)))
