"""`cardtable event`: the hall, and what its organiser does there, for scripts."""

import json
import logging
import tempfile
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from controller.cli import lists
from controller.cli.common import (
    DEFAULT_DATA,
    AsJson,
    Data,
    Rules,
    print_grid,
    reporting,
    rules_of,
    settings_path,
    warn,
)
from controller.exchange.fields import parse_level
from controller.exchange.lists.entries import entrants_in
from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.seats import TEAMS
from controller.storage.event_copies import events_by_number
from controller.storage.event_files import EventFile
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.event import Event
from controller.tournament.setup import SCORING_BY_RULE_BOOK, Format, RuleBook, Setup
from controller.tournament.sheet import final_sheet
from controller.tournament.standings import standings as ranked
from controller.ui.views import event as views
from controller.ui.views.event_list import events_grid
from controller.words.text import Text
from controller.words.translation import Language, plain_number, say

if TYPE_CHECKING:
    from controller.hall.hall import Hall

T = TypeVar("T")
PORT = 8781
Address = Annotated[str | None, typer.Option(help="This computer's, on the room's network.")]
Port = Annotated[int, typer.Option(min=1, max=65534, help="Mosquitto takes the next one.")]
Which = Annotated[int | None, typer.Option("--event", help="Its number, if not the newest.")]
Spoken = Annotated[Language | None, typer.Option(help="If not that of the settings.")]

event = typer.Typer(help="Run an event of many tables.", no_args_is_help=True)


def _unrefused(found: T | Text) -> T:
    if isinstance(found, Text):
        raise ValueError(say(found, Language.ENGLISH))
    return found


@contextmanager
def _opened(data: Path, number: int | None = None) -> Iterator[EventFile]:
    """Open the event of this number, or the newest."""
    with reporting():
        if not (paths := events_by_number(data)):
            raise ValueError(f"{data} holds no event. Begin one with: cardtable event new")
        if not (path := paths.get(max(paths) if number is None else number)):
            raise ValueError(f"there is no event {number}. See: cardtable event list")
        file = EventFile(path)
        warn(file.damage)
        yield file


def _language(data: Path) -> Language:
    from controller.station.settings import read_settings

    return read_settings(settings_path(data, None)).language


def _print_json(**facts: object) -> None:
    typer.echo(json.dumps(facts, ensure_ascii=False))


def _tell_addresses(hall: "Hall") -> None:
    from controller.hall import broker
    from controller.hall.devices import NO_BROKER
    from controller.hall.serving import LOOPBACK
    from controller.network.addresses import local_addresses

    typer.echo(f"Organiser 裁判台 (keep it secret): {hall.url}/desk#{hall.secret}")
    typer.echo(f"Big screen 大屏幕: {hall.url}/screen\nPlayers 选手: {hall.url}/")
    if LOOPBACK in hall.url:
        typer.echo("No phone can reach this address. Join a Wi-Fi, and start again.")
    if others := [each for each in local_addresses() if f"//{each}:" not in hall.url]:
        typer.echo(f"If phones cannot connect, try --address with one of: {', '.join(others)}")
    if not broker.program():
        typer.echo(f"{say(NO_BROKER, Language.ENGLISH)}. Phones need nothing more.")


@event.command()
def serve(
    data: Data = DEFAULT_DATA, address: Address = None, port: Port = PORT, language: Spoken = None
) -> None:
    """Run the hall: the organiser's pages, the big screen, and the tables' link."""
    from controller.hall import serving
    from controller.station.settings import read_settings

    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    with reporting():
        chosen, own = read_settings(settings_path(data, None)), serving.own_address(address)
        config = serving.HallConfig(
            data, language or chosen.language, own, port, chosen.club(data).scoring
        )
        serving.serve(config, lambda hall, _: _tell_addresses(hall))


@event.command()
def demo(
    address: Address = None,
    port: Port = PORT,
    language: Language = Language.CHINESE,
    pace: Annotated[float, typer.Option(min=0, help="Seconds between two results.")] = 0.7,
    browser: Annotated[bool, typer.Option(help="Open the big screen.")] = True,
) -> None:
    """Show a simulated night of twelve tables. Nothing is kept."""
    import webbrowser

    from controller.hall import serving
    from controller.hall.router import Router
    from controller.sim.demo_event import play_night

    async def begin(hall: "Hall", router: Router) -> None:
        _tell_addresses(hall)
        if browser:
            threading.Thread(
                target=webbrowser.open, args=(f"{hall.url}/screen",), daemon=True
            ).start()
        await play_night(hall, router, pace)
        typer.echo("The event is over. Ctrl+C closes the hall.")

    with reporting(), tempfile.TemporaryDirectory() as data:
        serving.serve(
            serving.HallConfig(Path(data), language, serving.own_address(address), port), begin
        )


@event.command()
def new(
    name: str,
    from_file: Annotated[Path, typer.Option("--from", help="The entry list: a workbook or a CSV.")],
    rounds: int | None = None,
    game: Game = Game.GUANDAN,
    rules: Rules = None,
    format_: Annotated[Format, typer.Option("--format")] = Format.SWISS,
    scoring: RuleBook = RuleBook.NATIONAL,
    minutes: int | None = None,
    deals: int | None = None,
    finalists: Annotated[int | None, typer.Option(help="So many go on to a knockout.")] = None,
    seeded: Annotated[bool, typer.Option("--seeded", help="By the list's order.")] = False,
    clubs_apart: Annotated[bool, typer.Option("--clubs-apart")] = False,
    encoding: lists.ListEncoding = None,
    sheet: lists.ListSheet = None,
    first_row: lists.ListFirstRow = None,
    columns: lists.ListColumns = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Begin an event, and print the entries as they were read."""
    with reporting():
        chosen = rules_of(game, rules or ("competition" if game is Game.GUANDAN else None))
        setup = Setup(
            name.strip(),
            chosen,
            format_,
            SCORING_BY_RULE_BOOK[scoring],
            rounds,
            deals,
            minutes,
            finalists,
            seeded,
            clubs_apart,
        )
        entrants = lists.from_list(
            from_file,
            lists.list_choices(encoding, sheet, first_row, columns),
            partial(entrants_in, singles=setup.is_for_singles),
        )
        language = _language(data)
        _unrefused(EventFile.create(data, setup, entrants))
    print_grid(setup.name, views.entrants_grid(list(enumerate(entrants, 1))), language)


@event.command()
def draw(as_json: AsJson = False, data: Data = DEFAULT_DATA) -> None:
    """Draw the next round."""
    with _opened(data) as file:
        _unrefused(file.commit(_unrefused(next_draw(file.event))))
        played = file.event.rounds[-1]
        for each in played.meetings if as_json else ():
            _print_json(
                round=played.number, table=each.table, pairs=list(map(file.event.names, each.sides))
            )
        if not as_json:
            print_grid(
                views.round_name(played), views.tables_grid(file.event, played), _language(data)
            )


def _level(event: Event, typed: str) -> int:
    word = unicodedata.normalize("NFKC", typed).strip().casefold()
    last = Rank(event.passed - 1)
    if word in ("won", f"过{say(last, Language.ENGLISH).casefold()}"):
        return event.passed
    if (level := parse_level(word)) > last:
        raise ValueError(f"this event's levels end at {say(last, Language.ENGLISH)}; or give won")
    return int(level)


@event.command()
def result(
    table: int,
    levels: Annotated[tuple[str, str], typer.Argument(help="2 to A, or won; in the draw's order.")],
    round_number: Annotated[int | None, typer.Option("--round", help="If not the latest.")] = None,
    winner: Annotated[int | None, typer.Option(min=1, max=2, help="On equal levels.")] = None,
    which: Which = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Enter or mend a table's result."""
    with _opened(data, which) as file:
        rounds = dict(enumerate(file.event.rounds, 1))
        played = rounds.get(len(rounds) if round_number is None else round_number)
        if not played or table not in played.tables:
            raise ValueError(f"that round has no table {table}")
        sheet = final_sheet(
            tuple(_level(file.event, each) for each in levels),
            TEAMS[winner - 1] if winner else None,
            played.tables[table].sheet.deals,
        )
        _unrefused(file.commit(changes.SetSheet(played.place(table), sheet, closes=True)))


@event.command()
def standings(as_json: AsJson = False, which: Which = None, data: Data = DEFAULT_DATA) -> None:
    """Print the ranking as it stands."""
    with _opened(data, which) as file:
        event, rows = file.event, ranked(file.event)
        warn(views.warnings(event))
        for row in rows if as_json else ():
            who = event.entrants[row.entrant]
            _print_json(
                rank=row.rank,
                pair=who.name,
                points=plain_number(row.points),
                level_points=row.level_points,
                wins=row.wins,
                players=who.players,
            )
        if not as_json:
            print_grid(event.setup.name, views.ranking_grid(event, rows), _language(data))


@event.command("list")
def list_events(data: Data = DEFAULT_DATA) -> None:
    """List the events, each with the number that --event takes."""
    with reporting():
        print_grid(Text("Events"), events_grid(data), _language(data))
