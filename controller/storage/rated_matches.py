"""The table's finished matches, as the ratings take them."""

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any

from controller.rules.games import Game
from controller.tournament.ratings import RatedMatch

_GUESTS = "", ""
_QUERY = """
SELECT match, started, name, partner, won, drawn
FROM shares JOIN spare_matches ON id = match
WHERE game = ? ORDER BY match, deals DESC, name
"""


def rated_matches(connection: sqlite3.Connection, game: Game) -> Iterator[tuple[float, RatedMatch]]:
    """Yield each match that has a named player, in order, with the time at which it began."""
    for number, found in groupby(connection.execute(_QUERY, (game,)), itemgetter(0)):
        rows = list(found)
        _, started, name, partner, won, drawn = rows[0]
        sides = (name, partner), _opponents(rows)
        winner = None if drawn else int(not won)
        yield started, RatedMatch(date.fromtimestamp(started), sides, winner, number)


def _opponents(rows: Sequence[Any]) -> tuple[str, str]:
    """Return the pair that played the most deals against the first row's side."""
    _, _, *own, first_won, drawn = rows[0]
    if drawn:
        # Nothing but their partners then tells a side's substitutes from its opponents.
        own += [each for row in rows if {*row[2:4]} & {*own} - {""} for each in row[2:4]]
    others = (row for row in rows if (row[2] not in own if drawn else row[4] != first_won))
    return next(((row[2], row[3]) for row in others), _GUESTS)
