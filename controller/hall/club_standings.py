"""The club's standings, for the organiser and the big screen."""

import sqlite3
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from controller.hall.commands import OrganiserForm, Tab
from controller.hall.hall import Hall
from controller.rules.games import Game
from controller.storage import database, history
from controller.storage.club_standings import ClubStandings
from controller.storage.database import StoreError
from controller.storage.event_files import event_paths, sizes
from controller.tournament.progress import is_over
from controller.ui.forms import YES, Choice, Form, Grid
from controller.ui.views.standings import Ranking, standings_grid
from controller.words.text import Text

RANKINGS = [Ranking(*each) for each in product(Game, (False, True), (False, True))]
"""A page names one by its place here."""
SHOW = Text("Show on the big screen")


@dataclass(frozen=True, slots=True)
class ShowOnScreen:
    ranking: Ranking | None

    def run(self, tab: Tab) -> None:
        tab.hall.club_on_screen = self.ranking
        tab.hall.announce()


def on_screen(tab: Tab, *chosen: int) -> OrganiserForm:
    """Put the chosen standings on the big screen, or with none chosen take them off."""
    command = ShowOnScreen(RANKINGS[chosen[0]] if chosen else None)
    return Form(SHOW, {"yes": Choice(YES, command)})


def grid(hall: Hall, ranking: Ranking) -> Grid:
    """Return the standings, or a heading that says why they cannot be read."""
    stored = (hall.data / f"{database.FILE_NAME}{end}" for end in ("", "-wal"))
    files = [each.stat() for each in stored if each.exists()]
    # An event that is being played does not count yet, so its results change nothing.
    paths = event_paths(hall.data)[: None if hall.newest and is_over(hall.event) else -1]
    state = [(each.st_size, each.st_mtime_ns) for each in files if each.st_size], map(sizes, paths)
    try:
        return _read(hall.club, ranking, tuple(map(tuple, state)))
    except StoreError as error:
        return ((error.cause,),)
    except (OSError, sqlite3.Error) as error:
        return ((database.explain(error),),)


@lru_cache(maxsize=len(RANKINGS))
def _read(club: ClubStandings, ranking: Ranking, state: object) -> Grid:
    assert club.data
    with history.reading(club.data) as (connection, _):
        return standings_grid(ranking.game, club.standings(connection, *ranking))
