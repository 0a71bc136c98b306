"""The `cardtable` command: its list of subcommands, and `--version`.

A subcommand's module is imported only when that subcommand is used, so that `--help` and the
light subcommands start quickly. To add one, write its function and add a row to `COMMANDS`.
"""

import io
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup

from controller import __version__

# Each subcommand's module in this package, and its line in `--help`. In that module, the function
# or `typer.Typer` has the subcommand's name.
COMMANDS = {
    "run": ("run", "Run the real table."),
    "watch": ("watch", "Score a video or another recording of a game."),
    "simulate": ("simulate", "Play at a simulated table, with no hardware."),
    "standings": ("standings", "Show the standings of the named players."),
    "ratings": ("ratings", "Show the players' ratings, or one player's record."),
    "players": ("standings", "Add, remove or list players."),
    "event": ("event", "Run an event of many tables."),
    "backup": ("backup", "Write the scores and the set-up to one file."),
    "restore": ("backup", "Put a backup in place of the scores and the set-up."),
    "export": ("export", "Write the finished deals as records."),
    "replay": ("replay", "Referee recorded deals."),
    "review": ("review", "Find each player's costliest decisions in recorded deals."),
    "evidence": ("watch", "Print what the sensors saw in the latest deals."),
    "report": ("watch", "Save a deal that went wrong, to help improve the table."),
    "doctor": ("doctor", "Check each part of the table, and suggest remedies."),
    "flash": ("flash", "Copy the RFID firmware to a Raspberry Pi Pico."),
    "enroll": ("enroll", "Teach the table a deck of RFID-tagged cards."),
    "settings": ("run", "Print a commented example of the settings file."),
    "voices": ("run", "List what the table says aloud."),
    "recognize": ("recognize", "Read the cards in photos and videos."),
    "ask": ("ask", "Answer questions about the rules, as JSON."),
}


def _new_app(**options: Any) -> typer.Typer:
    # Plain help, because rich takes longer to load than everything else that `--help` needs.
    return typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **options
    )


class _Subcommands(Mapping[str, Any]):
    """The subcommands by name. Looking one up imports its module."""

    def __getitem__(self, name: str) -> Any:
        found = getattr(import_module(f"controller.cli.{COMMANDS[name][0]}"), name)
        holder = _new_app()
        if isinstance(found, typer.Typer):
            holder.add_typer(found, name=name)
        else:
            holder.command(name)(found)
        return typer.main.get_group(holder).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _LazyGroup(TyperGroup):
    """The top-level command, which lists its subcommands without importing them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = cast(Any, _Subcommands())

    def main(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Pipes and files get UTF-8 whatever Windows' code page is. A terminal that cannot show
            # Chinese must not stop a command.
            encoding = None if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        return super().main(*args, **options)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


app = _new_app(cls=_LazyGroup, no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"cardtable {__version__}")
        raise typer.Exit


@app.callback()
def _cardtable(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version and exit."
        ),
    ] = False,
) -> None:
    """Referee and scoreboard for a real 掼蛋 Guandan or 升级 Shengji table."""
