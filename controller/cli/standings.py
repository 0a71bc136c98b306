"""`cardtable standings` and `cardtable players`."""

import csv
import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from controller.cli import lists
from controller.cli.common import (
    DEFAULT_DATA,
    AsJson,
    Data,
    SettingsFile,
    print_grid,
    reporting,
    settings_path,
    stored,
    warn,
)
from controller.exchange.lists.entries import players_in
from controller.rules.games import Game
from controller.storage import roster
from controller.storage import standings as store
from controller.ui.forms import Grid
from controller.ui.views.standings import standings_grid
from controller.words.names import GAMES
from controller.words.text import Joined, Text
from controller.words.translation import Language, say

# A spreadsheet runs a cell that begins with one of these, and turns one like 007 or 3-4 into
# a number or a date.
_NOT_TEXT = tuple("=+-@＝＋－＠0123456789")


def standings(
    game: Annotated[Game | None, typer.Option(help="Only this game.")] = None,
    tonight: Annotated[bool, typer.Option("--tonight", help="Only the latest evening.")] = False,
    pairs: Annotated[bool, typer.Option("--pairs", help="By pair, not by player.")] = False,
    as_json: AsJson = False,
    csv_file: Annotated[Path | None, typer.Option("--csv", help="Write a file for Excel.")] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Add up afresh from the logs.")
    ] = False,
    data: Data = DEFAULT_DATA,
    settings: SettingsFile = None,
) -> None:
    """Show the standings of the named players."""
    from controller.station.settings import read_settings

    with reporting():
        chosen = read_settings(settings_path(data, settings))
        if csv_file and csv_file.exists() and csv_file.suffix.lower() != ".csv":
            raise ValueError(f"{csv_file} exists and is no .csv file; choose another name")
    with stored(data, write=rebuild) as connection:
        if rebuild:
            store.rebuild(connection)
        tables = {
            each: chosen.club(data).standings(connection, each, tonight, pairs)
            for each in ([game] if game else Game)
        }
        warn(chosen.club(data).damage())
        grids = {each: standings_grid(each, rows) for each, rows in tables.items() if rows}
        if csv_file:
            _write_csv(csv_file, grids, chosen.language)
    if as_json:
        for each, rows in tables.items():
            for row in rows:
                typer.echo(json.dumps({"game": each, **asdict(row)}, ensure_ascii=False))
    elif not csv_file:
        for each, grid in grids.items():
            print_grid(GAMES[each], grid, chosen.language)
    if not grids:
        typer.echo("No finished match with named players yet.", err=True)


def _cell(fact: object, language: Language) -> str:
    text = say(fact, language)
    is_name = isinstance(fact, Joined)
    return f"'{text}" if is_name and text.startswith(_NOT_TEXT) else text


def _write_csv(path: Path, grids: dict[Game, Grid], language: Language) -> None:
    rows = [
        {say(Text("Game"), language): say(GAMES[game], language)}
        | {
            say(name, language): _cell(fact, language)
            for name, fact in zip(heading, row, strict=True)
        }
        for game, (heading, *body) in grids.items()
        for row in body
    ]
    # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)


def players(
    names: Annotated[list[str] | None, typer.Argument(help="Names to add.")] = None,
    from_file: Annotated[
        Path | None, typer.Option("--from", help="Add a list, a CSV or a workbook.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take the names off the list. Their scores stay.")
    ] = False,
    encoding: lists.ListEncoding = None,
    sheet: lists.ListSheet = None,
    first_row: lists.ListFirstRow = None,
    columns: lists.ListColumns = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Add players, then list them all."""
    with reporting():
        tidy = []
        for typed in names or ():
            if not isinstance(name := roster.tidy_name(typed), str):
                raise ValueError(f"{typed[:30]!r}: {say(name, Language.ENGLISH)}")
            tidy.append(name)
        chosen = lists.list_choices(encoding, sheet, first_row, columns)
        tidy += lists.from_list(from_file, chosen, players_in) if from_file else []
    with stored(data, write=bool(tidy)) as connection:
        if tidy:
            (roster.remove_players if remove else roster.add_players)(connection, tidy)
        for name in roster.roster(connection):
            typer.echo(name)
