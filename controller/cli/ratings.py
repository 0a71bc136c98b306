"""`cardtable ratings`: a season's list, or one player's record."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from controller.cli.common import (
    DEFAULT_DATA,
    AsJson,
    Data,
    SettingsFile,
    fail,
    print_grid,
    reporting,
    settings_path,
    stored,
    warn,
)
from controller.rules.games import Game
from controller.storage.roster import as_listed
from controller.tournament.ratings import Ratings
from controller.ui.views import ratings as views
from controller.words.names import GAMES
from controller.words.text import Joined, Text
from controller.words.translation import say


def ratings(
    player: Annotated[str | None, typer.Argument(help="Show this player's record.")] = None,
    game: Annotated[Game | None, typer.Option(help="Only this game.")] = None,
    season: Annotated[
        int | None,
        typer.Option(min=1970, max=9000, help="The year in which it began. Default: the latest."),
    ] = None,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
    settings: SettingsFile = None,
) -> None:
    """Show the players' ratings, from the table's matches and from events."""
    from controller.station.settings import read_settings

    with reporting():
        chosen = read_settings(settings_path(data, settings))
    club, language, shown = chosen.club(data), chosen.language, False
    with stored(data) as connection:
        matches = {each: club.rated(connection, each) for each in ([game] if game else Game)}
        warn(club.damage())
    for each, played in matches.items():
        (rated := Ratings()).follow(played)
        rated.advance()
        name = player and as_listed(player, rated.changes)
        changes = {key: own for key, own in rated.changes.items() if name in (None, key)}
        if not (every := views.seasons(changes, club.season_starts)):
            continue
        which = views.Season(season, club.season_starts) if season else every[0]
        if not (rows := views.rating_rows(changes, which)):
            continue
        shown = True
        if as_json:
            for row in rows:
                found = {"game": each, "season": which.year, **asdict(row)}
                typer.echo(json.dumps(found, ensure_ascii=False))
            continue
        print_grid(Joined((GAMES[each], views.RATINGS, which)), views.ratings_grid(rows), language)
        if rows[-1].provisional:
            typer.echo(say(views.PROVISIONAL, language))
        if isinstance(name, str):
            print_grid(Text("Partners"), views.partners_grid(name, changes[name]), language)
            print_grid(Text("Head to head"), views.opponents_grid(changes[name]), language)
    if not shown and (player or season):
        fail("no finished match fits that player and season")
    if not shown:
        typer.echo("No finished match with named players yet.", err=True)
