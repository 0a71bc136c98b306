"""The club's standings: the table's own matches, and those of past events."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from heapq import merge
from operator import itemgetter
from pathlib import Path

from controller.rules.games import Game, game_of
from controller.rules.seats import SEATS
from controller.storage.database import StoreError
from controller.storage.event_copies import event_paths, stamp
from controller.storage.event_files import EventFile, unreadable
from controller.storage.folder import Stamp
from controller.storage.log_store import EVENING_GAP_SECONDS
from controller.storage.rated_matches import rated_matches
from controller.storage.reports import Report
from controller.storage.standings import (
    MatchPoints,
    StandingsRow,
    Totals,
    player_totals,
    ranked,
    stored_totals,
)
from controller.tournament.changes import SetSheet
from controller.tournament.progress import is_over
from controller.tournament.ratings import RatedMatch


@dataclass(frozen=True, slots=True)
class _Finished:
    """The matches of an event that counts in the club's standings."""

    game: Game
    # When its last result was given, by the wall clock.
    at: float
    # For each seat of each match: the player, the partner, and the player's totals.
    player_results: tuple[tuple[str, str, tuple[int, ...]], ...]
    matches: tuple[RatedMatch, ...]


@lru_cache(maxsize=1000)
def _read(path: Path, stamp: Stamp, is_newest: bool) -> tuple[_Finished | None, Report]:
    """Return an event's matches if they count, and any damage. `stamp` keeps the cache fresh."""
    try:
        file = EventFile(path)
    except StoreError as error:
        return None, (error.cause,)
    except OSError as error:
        return None, (unreadable(path, error),)
    return _finished(file, is_newest), file.damage


def _finished(file: EventFile, is_newest: bool) -> _Finished | None:
    """Return the matches of an event that is over, or that a later event has followed."""
    event = file.event
    tables = [m for r in event.rounds for m in r.tables.values() if m.sheet.over and not m.absent]
    if not tables or (is_newest and not is_over(event)):
        return None
    player_results = (
        (names[seat], names[seat.partner], player_totals(meeting.sheet, seat))
        for meeting, names in zip(tables, map(event.players_at, tables), strict=True)
        for seat in SEATS
        if names[seat]
    )
    at = max(each.at for each in file.entries if each and isinstance(each.change, SetSheet))
    matches = (
        RatedMatch(date.fromtimestamp(at), ((south, north), (east, west)), winner, event.setup.name)
        for winner, (south, east, north, west) in (
            (m.sheet.winner, event.players_at(m)) for m in tables
        )
    )
    return _Finished(game_of(event.setup.rules), at, tuple(player_results), tuple(matches))


@dataclass(frozen=True, slots=True)
class ClubStandings:
    """Adds up the stored matches and the events of a data folder, with these match points."""

    scoring: MatchPoints = field(default_factory=MatchPoints)
    # The folder in which its events are kept.
    data: Path | None = None
    # The month in which a season of ratings begins.
    season_starts: int = 1

    def standings(
        self, connection: sqlite3.Connection, game: Game, tonight: bool = False, pairs: bool = False
    ) -> list[StandingsRow]:
        """Return one game's ranking of players or `pairs`, for all time or for `tonight`."""
        events = [finished for finished, _ in self._events() if finished]
        totals = stored_totals(connection, game, tonight, pairs)
        if tonight and events:
            latest = connection.execute("SELECT started FROM matches ORDER BY id DESC LIMIT 1")
            (own,) = latest.fetchone() or (0,)
            since = max(own, *(each.at for each in events)) - EVENING_GAP_SECONDS
            events, totals = (
                [each for each in events if each.at > since],
                totals if own > since else {},
            )
        for event in (each for each in events if each.game is game):
            _add(totals, event, pairs)
        return ranked(totals, game, pairs, self.scoring)

    def rated(self, connection: sqlite3.Connection, game: Game) -> list[RatedMatch]:
        """Return one game's finished matches and those of its events, in the order of play."""
        events = (each for each, _ in self._events() if each and each.game is game)
        in_events = ((each.at, match) for each in events for match in each.matches)
        both = merge(rated_matches(connection, game), in_events, key=itemgetter(0))
        return [match for _, match in both]

    def damage(self) -> Report:
        """Say which events are damaged, since the standings may then lack some of their results."""
        return tuple(line for _, report in self._events() for line in report)

    def _events(self) -> Iterator[tuple[_Finished | None, Report]]:
        paths = event_paths(self.data) if self.data else []
        return (_read(path, stamp(path), path == paths[-1]) for path in paths)


def _add(totals: Totals, event: _Finished, pairs: bool) -> None:
    for name, partner, own in event.player_results:
        names = (min(name, partner), max(name, partner)) if pairs else (name, name)
        before = totals.get(names, [0] * (1 + len(own)))
        totals[names] = [a + b for a, b in zip(before, (1, *own), strict=True)]
