"""The `cardtable` command."""

import typer

from controller.cli.ask import ask
from controller.cli.replay import replay

app = typer.Typer(
    help="Referee and scoreboard for a real 掼蛋 Guandan or 升级 Shengji table.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (replay, ask):
    app.command()(command)
