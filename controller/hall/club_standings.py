"""The club's standings, for the organiser and the big screen."""

import sqlite3
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from controller.hall.commands import OrganiserForm, Tab
from controller.hall.hall import Hall
from controller.rules.games import Game
from controller.storage import database, folder, history
from controller.storage.club_standings import ClubStandings
from controller.storage.database import StoreError
from controller.storage.event_copies import event_paths, stamp
from controller.storage.reports import Report
from controller.tournament.progress import is_over
from controller.ui.forms import YES, Choice, Form, Grid
from controller.ui.views.standings import Ranking, standings_grid
from controller.words.text import Text

RANKINGS = [Ranking(*each) for each in product(Game, (False, True), (False, True))]
"""A page names one by its place here."""
SHOW = Text("Show on the big screen")


@dataclass(frozen=True, slots=True)
class ShowOnScreen:
    """Puts the club's standings on the big screen, or takes them off."""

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
    return _with_damage(hall, ranking)[0]


def damage(hall: Hall) -> Report:
    """Say what is wrong with the matches and events from which the standings are added up."""
    return _with_damage(hall, RANKINGS[0])[1]


def _with_damage(hall: Hall, ranking: Ranking) -> tuple[Grid, Report]:
    stored = (hall.data / f"{database.FILE_NAME}{end}" for end in ("", "-wal"))
    # Reading the database can leave an empty write-ahead log, which is no change.
    files = tuple(each for each in folder.stamp(stored) if each.size)
    # An event that is being played does not count yet, so its results change nothing.
    in_play = hall.newest.file.path if hall.newest and not is_over(hall.event) else None
    events = tuple(path == in_play or stamp(path) for path in event_paths(hall.data))
    try:
        return _read(hall.club, ranking, (files, events))
    except StoreError as error:
        return ((error.cause,),), ()
    except (OSError, sqlite3.Error) as error:
        return ((database.explain(error),),), ()


@lru_cache(maxsize=len(RANKINGS))
def _read(club: ClubStandings, ranking: Ranking, state: object) -> tuple[Grid, Report]:
    """Add up the standings. `state` stands for the files, and keeps the cache fresh."""
    assert club.data
    with history.reading(club.data) as (connection, report):
        rows = club.standings(connection, *ranking)
        lost = report or filter(None, [history.results_lost(connection)])
        return standings_grid(ranking.game, rows), (*lost, *club.damage())
