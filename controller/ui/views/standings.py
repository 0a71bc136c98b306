"""Standings as a table, for the kiosk, the terminal and spreadsheets alike."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from controller.rules.games import Game
from controller.storage.standings import StandingsRow
from controller.ui.forms import Grid
from controller.words.names import GAMES
from controller.words.text import Joined, Text

_TONIGHT = {False: Text("All time"), True: Text("Tonight")}
_PAIRS = {False: Text("Players"), True: Text("Pairs")}


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


_RATES: dict[Game, dict[Text, Callable[[StandingsRow], object]]] = {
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


class Ranking(NamedTuple):
    """Which club standings to show: the game, tonight or all time, and players or pairs."""

    game: Game
    tonight: bool = True
    pairs: bool = False

    @property
    def title(self) -> Joined:
        return Joined((GAMES[self.game], _TONIGHT[self.tonight], _PAIRS[self.pairs]))

    def switches(self) -> dict[str, tuple[Text, "Ranking"]]:
        """Return the three ways to switch the standings, each as a label and a `Ranking`."""
        game = next(each for each in Game if each is not self.game)
        return {
            "when": (_TONIGHT[not self.tonight], self._replace(tonight=not self.tonight)),
            "who": (_PAIRS[not self.pairs], self._replace(pairs=not self.pairs)),
            "game": (GAMES[game], self._replace(game=game)),
        }


def standings_grid(game: Game, rows: Sequence[StandingsRow], shown: slice = slice(None)) -> Grid:
    """Return a heading and the `shown` slice of the rows. Rows that tie share a rank."""
    heading = ("#", Text("Name"), Text("Matches"), Text("Wins"), Text("Points"), Text("Levels ±"))
    rates = _RATES[game]
    body = (
        (
            1 + bisect_left(rows, row.rank_key, key=lambda each: each.rank_key),
            Joined(row.names, " & "),
            row.matches,
            row.wins,
            row.match_points,
            row.level_difference,
            *(rate(row) for rate in rates.values()),
        )
        for row in rows[shown]
    )
    return ((*heading, *rates), *body)
