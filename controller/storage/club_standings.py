"""The club's standings: the table's own matches, and those of past events."""

import logging
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from controller.rules.games import Game, game_of
from controller.rules.seats import SEATS
from controller.storage.database import StoreError
from controller.storage.event_files import EventFile, event_paths, sizes
from controller.storage.log_store import EVENING_GAP_SECONDS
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


@dataclass(frozen=True, slots=True)
class _Finished:
    game: Game
    # When its last result was given, by the wall clock.
    at: float
    # A player, the partner, and the player's share of one match.
    player_results: tuple[tuple[str, str, tuple[int, ...]], ...]


@lru_cache(maxsize=1000)
def _finished(path: Path, sizes: tuple[int, ...], is_newest: bool) -> _Finished | None:
    """Return the matches of an event that is over, or that a later event has followed."""
    try:
        file = EventFile(path)
    except (StoreError, OSError) as error:
        logging.getLogger("cardtable").warning("An event is left out of the standings: %s", error)
        return None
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
    return _Finished(game_of(event.setup.rules), at, tuple(player_results))


@dataclass(frozen=True, slots=True)
class ClubStandings:
    scoring: MatchPoints = field(default_factory=MatchPoints)
    # The folder in which its events are kept.
    data: Path | None = None

    def standings(
        self, connection: sqlite3.Connection, game: Game, tonight: bool = False, pairs: bool = False
    ) -> list[StandingsRow]:
        events, totals = list(self._events()), stored_totals(connection, game, tonight, pairs)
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

    def _events(self) -> Iterator[_Finished]:
        paths = event_paths(self.data) if self.data else []
        return filter(None, (_finished(path, sizes(path), path == paths[-1]) for path in paths))


def _add(totals: Totals, event: _Finished, pairs: bool) -> None:
    for name, partner, own in event.player_results:
        names = (min(name, partner), max(name, partner)) if pairs else (name, name)
        before = totals.get(names, [0] * (1 + len(own)))
        totals[names] = [a + b for a, b in zip(before, (1, *own), strict=True)]
