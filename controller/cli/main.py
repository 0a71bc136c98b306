"""The `cardtable` command. Each command imports what is heavy only when it runs."""

import io
import sys

import typer

from controller.cli.ask import ask
from controller.cli.backup import backup, restore
from controller.cli.doctor import doctor
from controller.cli.enroll import enroll
from controller.cli.event import event
from controller.cli.export import export
from controller.cli.recognize import recognize
from controller.cli.replay import replay
from controller.cli.run import run, settings, voices
from controller.cli.simulate import simulate
from controller.cli.standings import players, standings
from controller.cli.watch import evidence, watch

app = typer.Typer(
    help="Referee and scoreboard for a real 掼蛋 Guandan or 升级 Shengji table.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    run,
    watch,
    simulate,
    replay,
    export,
    evidence,
    standings,
    players,
    backup,
    restore,
    enroll,
    doctor,
    settings,
    voices,
    ask,
    recognize,
):
    app.command()(command)
app.add_typer(event, name="event")


@app.callback()
def _before_any_command() -> None:
    # A terminal that cannot show Chinese must not stop a command.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
