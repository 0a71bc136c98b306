"""Options and error reporting that the commands share."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from platformdirs import user_data_path

from controller.exchange.fields import read_rules
from controller.exchange.records import read_object
from controller.rules import games
from controller.rules.games import Game
from controller.storage import database, history
from controller.storage.database import StoreError
from controller.storage.folder import BusyError
from controller.words.errors import WordedError
from controller.words.text import Text
from controller.words.translation import Language, say

DATA_HELP = "The folder of settings, decks and scores."
Data = Annotated[Path, typer.Option("--data", envvar="CARDTABLE_DATA", help=DATA_HELP)]
DEFAULT_DATA = user_data_path("cardtable")
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", help="The settings file, if not the data folder's.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON lines.")]
Rules = Annotated[str | None, typer.Option(help="A preset, or a JSON object of options.")]


def rules_of(game: Game, option: str | None) -> games.Rules:
    """Return the rules that `--rules` names: a preset, or a JSON object of options."""
    as_object = option and option.lstrip().startswith("{")
    return read_rules(game, read_object(option) if option and as_object else option)


def settings_path(data: Path, given: Path | None) -> Path:
    """Return the file given with `--settings`, which must exist, or else the data folder's."""
    if given and not given.exists():
        raise ValueError(f"{given}: there is no such file")
    return given or data / "settings.toml"


def print_grid(title: object, grid: Sequence[Sequence[object]], language: Language) -> None:
    """Print rows as a table in the terminal. The first row is the heading."""
    from rich.console import Console
    from rich.table import Table

    table = Table(*(say(name, language) for name in grid[0]), title=say(title, language))
    for row in grid[1:]:
        table.add_row(*(say(fact, language) for fact in row))
    Console(markup=False, emoji=False, highlight=False).print(table)


def warn(lines: Iterable[Text]) -> None:
    """Print each line on standard error, in English."""
    for line in lines:
        typer.echo(f"cardtable: {say(line, Language.ENGLISH)}.", err=True)


def fail(message: str) -> NoReturn:
    """Print one line on standard error, and exit with status 2."""
    typer.echo(f"cardtable: {message}", err=True)
    raise typer.Exit(2)


@contextmanager
def reporting() -> Iterator[None]:
    """Turn the error of a bad file or a failing disk into one line and exit status 2."""
    try:
        yield
    except BrokenPipeError:
        raise
    except sqlite3.Error as error:
        fail(say(database.explain(error), Language.ENGLISH))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (WordedError, ValueError) as error:
        fail(str(error))


@contextmanager
def stored(data: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the stored scores, which a running table may have open too.

    Any damage is reported on standard error, and errors are handled as in `reporting`.
    """
    with reporting(), _writing(data) if write else history.reading(data) as (connection, report):
        warn(report or filter(None, [history.results_lost(connection)]))
        if report and not write:
            typer.echo("cardtable: The table's next start mends its files.", err=True)
        yield connection


@contextmanager
def _writing(data: Path) -> Iterator[tuple[sqlite3.Connection, tuple[Text, ...]]]:
    """Open the scores for writing, and mend them if no table is running.

    Beside a running table the database is written directly, but only if it is sound.
    """
    try:
        held = history.History(data)
    except BusyError:
        with history.reading(data) as (_, report):
            if report:
                raise
        with closing(database.connect(data / database.FILE_NAME)) as connection:
            yield connection, ()
        return
    with closing(held):
        if held.unsaved:
            raise StoreError(held.unsaved)
        yield held.connection, held.report
