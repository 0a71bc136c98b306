"""The club's ratings by season, and each player's page, on the kiosk and on phones."""

from collections.abc import Callable, Sequence
from typing import Any

from controller.rules.games import Game
from controller.station.scores.past import PastMatches
from controller.station.station import Station
from controller.storage.club_standings import ClubStandings
from controller.table import notices
from controller.table.notices import Notice
from controller.tournament.ratings import ESTABLISHED_AFTER, RatingChange, Ratings
from controller.ui.actions import Action, FeaturePage, Menu, Replace
from controller.ui.forms import Choice, Form, Tile
from controller.ui.menus.common import CLOSE, MORE, Choices
from controller.ui.views import ratings as views
from controller.ui.views.ratings import RATINGS, Season
from controller.words.names import GAMES
from controller.words.text import Joined, Text

# So many matches are rated in one pass of the main loop, which takes a Pi a few frames.
MATCHES_A_STEP = 150
MATCHES_A_PAGE = 20
_PARTNERS, _OPPONENTS, _PAST = Text("Partners"), Text("Head to head"), Text("Past matches")
_NOBODY = Text("No finished match with named players yet")


class RatingPages:
    """Works the ratings out when they are first asked for, a little in each pass."""

    def __init__(
        self,
        station: Station,
        past: PastMatches,
        club: ClubStandings,
        sheet: Callable[[int], Action],
    ) -> None:
        """`sheet` gives the page of a stored match."""
        self._station, self._past, self._club, self._sheet = station, past, club, sheet
        self._ratings = {game: Ratings() for game in Game}

    def step(self) -> None:
        for ratings in self._ratings.values():
            if not ratings.is_complete:
                ratings.advance(MATCHES_A_STEP)
                if ratings.is_complete:
                    self._past.redraw()

    def ratings(self, game: Game, season: Season | None = None) -> Menu:
        """Return a season's list, by default that of the latest season."""
        if isinstance(changes := self._changes(game), Form):
            return changes
        month = self._club.season_starts
        every = self._past.cached(("seasons", game), lambda: views.seasons(changes, month))
        other = next(each for each in Game if each is not game)
        switch = {"game": Choice(GAMES[other], Replace(FeaturePage(RatingPages.ratings, other)))}
        if not every:
            return _form(
                Joined((GAMES[game], RATINGS)), {**switch}, lines=(_NOBODY,), key="ratings"
            )
        shown = season if season in every else every[0]
        rows = self._past.cached((game, shown), lambda: views.rating_rows(changes, shown))
        names = tuple(row.name for row in rows)
        choices: Choices = {
            "player": Choice(Text("A player's page"), FeaturePage(RatingPages._who, game, names))
        }
        if (earlier := every[(every.index(shown) + 1) % len(every)]) != shown:
            page = FeaturePage(RatingPages.ratings, game, earlier)
            choices["season"] = Choice(Text("Season {season}", season=earlier), Replace(page))
        return _form(
            Joined((GAMES[game], RATINGS, shown)),
            choices | switch,
            lines=(views.PROVISIONAL,) if rows[-1].provisional else (),
            grid=views.ratings_grid(rows),
            key="ratings",
        )

    def _who(self, game: Game, names: tuple[str, ...]) -> Menu:
        choices: Choices = {
            str(place): Choice(name, FeaturePage(RatingPages.player, game, name))
            for place, name in enumerate(names)
        }
        return Form(Text("A player's page"), choices, key="which_player", lasting=True)

    def player(self, game: Game, name: str) -> Menu | Notice:
        """Return a player's page: the rating with its curve, and the ways to their record."""
        if isinstance(own := self._own(game, name), Form | Notice):
            return own
        is_new = len(own) < ESTABLISHED_AFTER
        won, lost = sum(each.won for each in own), sum(each.lost for each in own)
        choices: Choices = {
            "partners": Choice(_PARTNERS, FeaturePage(RatingPages._record, game, name, True)),
            "opponents": Choice(_OPPONENTS, FeaturePage(RatingPages._record, game, name, False)),
            "matches": Choice(_PAST, FeaturePage(RatingPages._matches, game, name, 0)),
        }
        return _form(
            Joined((name, GAMES[game])),
            choices,
            lines=(views.PROVISIONAL,) if is_new else (),
            tiles=(
                Tile(views.RATING, f"{round(own[-1].after)}{'?' * is_new}"),
                Tile(Text("Won – lost"), f"{won} – {lost}"),
            ),
            figure=views.curve(own),
            key="player_page",
        )

    def _record(self, game: Game, name: str, partners: bool) -> Menu | Notice:
        if isinstance(own := self._own(game, name), Form | Notice):
            return own
        grid = views.partners_grid(name, own) if partners else views.opponents_grid(own)
        return _form(
            Joined((name, _PARTNERS if partners else _OPPONENTS)), {}, grid=grid, key="record"
        )

    def _matches(self, game: Game, name: str, skipped: int) -> Menu | Notice:
        if isinstance(own := self._own(game, name), Form | Notice):
            return own
        choices, end = Choices(), skipped + MATCHES_A_PAGE
        for place, change in enumerate(own[::-1][skipped:end], skipped):
            label, people = views.match_in_words(name, change)
            source = change.match.source
            in_event = Text("The hall keeps the score sheets of events")
            action = self._sheet(source) if isinstance(source, int) else in_event
            choices[str(place)] = Choice(label, action, people)
        if own[end:]:
            choices["more"] = Choice(MORE, FeaturePage(RatingPages._matches, game, name, end))
        return _form(Joined((name, _PAST)), choices, key="player_matches")

    def _own(self, game: Game, name: str) -> Sequence[RatingChange] | Menu | Notice:
        changes = self._changes(game)
        return changes if isinstance(changes, Form) else changes.get(name) or notices.info(_NOBODY)

    def _changes(self, game: Game) -> views.Changes | Menu:
        """Return every player's matches, or a page to show while they are being rated."""
        ratings, connection = self._ratings[game], self._station.store.connection
        ratings.follow(
            self._past.cached(("rated", game), lambda: self._club.rated(connection, game))
        )
        ratings.advance(MATCHES_A_STEP)
        if ratings.is_complete:
            return ratings.changes
        return _form(RATINGS, {}, lines=(Text("Adding up…"),), key="ratings")


def _form(title: object, choices: Choices, **more: Any) -> Menu:
    return Form(title, choices | CLOSE, lasting=True, **more)
