"""Standings as a table, for the kiosk, the terminal and spreadsheets alike."""

from collections.abc import Callable, Sequence

from controller.rules.games import Game
from controller.store.standings import Row
from controller.words.text import Joined, Text

Grid = tuple[tuple[object, ...], ...]


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


_RATES: dict[Game, dict[Text, Callable[[Row], object]]] = {
    Game.GUANDAN: {
        Text("First out"): lambda row: _percent(row.first_rate),
        Text("Doubles"): lambda row: _percent(row.double_rate),
    },
    Game.SHENGJI: {
        Text("Points attacking"): lambda row: (
            "" if row.attack_points is None else round(row.attack_points)
        ),
    },
}


def standings_grid(game: Game, rows: Sequence[Row], first: int = 0) -> Grid:
    """A heading, then the rows numbered from `first` + 1."""
    heading = ("#", Text("Name"), Text("Matches"), Text("Wins"), Text("Points"), Text("Levels ±"))
    rates = _RATES[game]
    body = (
        (
            place,
            Joined(row.names, " & "),
            row.matches,
            row.wins,
            row.match_points,
            row.level_difference,
            *(rate(row) for rate in rates.values()),
        )
        for place, row in enumerate(rows, first + 1)
    )
    return ((*heading, *rates), *body)
