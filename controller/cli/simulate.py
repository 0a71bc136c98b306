"""`cardtable simulate`: play at a simulated table, in a window or in the terminal."""

import json
import logging
import secrets
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer

from controller.bots.opponents import Strength
from controller.cli.common import AsJson, Rules, fail, reporting, rules_of
from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.sim.mishaps import Mishaps
from controller.sim.options import Bots, Hands, Sensor
from controller.table.log import NewMatch
from controller.words.translation import Language, say

if TYPE_CHECKING:
    from controller.sim.retry import Retry
    from controller.sim.simulated_table import SimulatedTable, SimulationOptions


def simulate(
    game: Annotated[Game | None, typer.Option(help="Skip the new-match screen.")] = None,
    rules: Rules = None,
    watch: Annotated[bool, typer.Option("--watch", help="Seat four bots.")] = False,
    headless: Annotated[bool, typer.Option("--headless", help="Narrate in the terminal.")] = False,
    as_json: AsJson = False,
    deals: Annotated[
        int | None, typer.Option(min=1, help="Headless: so many deals, not one match.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Repeat a run.")] = None,
    sensor: Sensor = Sensor.RFID,
    hands: Annotated[Hands, typer.Option(help="Whether the table scans the hands.")] = Hands.KNOWN,
    mishaps: Annotated[Mishaps, typer.Option(help="Headless: how much goes wrong.")] = Mishaps.NONE,
    blind: Annotated[
        bool, typer.Option("--blind", help="Headless: unplug the sensors, as a control.")
    ] = False,
    bots: Annotated[
        Bots | None, typer.Option(help="Headless: strong, or with --json plain.")
    ] = None,
    language: Language = Language.CHINESE,
    size: Annotated[tuple[int, int], typer.Option(help="The window's width and height.")] = (
        1280,
        720,
    ),
    export: Annotated[Path | None, typer.Option(help="Write the finished deals here.")] = None,
    opponents: Annotated[Strength, typer.Option(help="How well they play.")] = Strength.EXPERT,
    again: Annotated[
        tuple[Path, int, int] | None,
        typer.Option(
            metavar="FILE LINE PLAY",
            help="Take over in a recorded deal, at a play that `cardtable review` names.",
        ),
    ] = None,
) -> None:
    """Play at a simulated table, with no hardware. Nothing is added to a real table's scores."""
    from controller.sim.simulated_table import SimulationOptions

    with reporting():
        chosen = game or Game.GUANDAN
        setup = NewMatch(
            chosen,
            rules_of(chosen, rules),
            TrackingMode.TRACKED if hands is Hands.KNOWN else TrackingMode.WATCHED,
        )
        if min(size) < 240:
            raise ValueError("--size: the window must be at least 240 pixels each way")
        if again and (headless or as_json):
            raise ValueError("--again needs the window")
        start = _retry(*again, Random(seed)) if again else game is not None
        if export:
            export.touch()
    options = SimulationOptions(
        sensor, seed=secrets.randbits(32) if seed is None else seed, language=language
    )
    is_shown = not (headless or as_json)
    table = _in_window(options, setup, start, watch, opponents, size) if is_shown else None
    if table is None:
        strong = bots is Bots.STRONG or (bots is None and not as_json)
        table = _in_terminal(
            replace(options, mishaps=mishaps, blind=blind), setup, deals, strong, as_json
        )
    if export:
        from controller.cli.export import write_records

        with reporting(), export.open("w", encoding="utf-8") as file:
            write_records(table.connection, file)


def _retry(path: Path, number: int, play: int, rng: Random) -> "Retry":
    """Return the deal in a line of a file of records, set up before one of its plays."""
    from controller.exchange.json_lines import read_lines
    from controller.exchange.reviewed import read_deal
    from controller.sim.retry import TOO_INCOMPLETE, retry_from

    with path.open("rb") as file:
        line = next((each for each in read_lines(file) if each.number == number), None)
    if not (recorded := line and read_deal(line)):
        raise ValueError(f"--again: line {number} of {path} has no deal with plays")
    if not 0 <= play < len(recorded.deal.actions):
        raise ValueError(f"--again: that deal has plays 0 to {len(recorded.deal.actions) - 1}")
    if not (retry := retry_from(recorded.deal, play, rng)):
        raise ValueError(say(TOO_INCOMPLETE, Language.ENGLISH))
    return retry


def _in_window(
    options: "SimulationOptions",
    setup: NewMatch,
    start: "bool | Retry",
    watch: bool,
    opponents: Strength,
    size: tuple[int, int],
) -> "SimulatedTable | None":
    """Play in a window until it is closed. Return the table, or None if there is no screen."""
    from controller.sim.window import Window
    from display.kiosk.window import Kiosk, NoScreenError

    try:
        kiosk = Kiosk(size, animated=True)
    except NoScreenError as error:
        if not isinstance(start, bool):
            fail(f"--again needs a screen: {error}")
        typer.echo(f"No screen ({error}), so four bots play in the terminal.", err=True)
        return None
    return Window(kiosk, options, setup).run(start, watch, opponents)


def _in_terminal(
    options: "SimulationOptions", setup: NewMatch, deals: int | None, strong: bool, as_json: bool
) -> "SimulatedTable":
    """Let four bots play, print the deals or a JSON summary, and return the table."""
    from controller.sim.simulated_table import SimulatedTable
    from controller.sim.trial import Trial
    from controller.sim.truth import plain_bot, strong_bot
    from controller.ui.views.narration import narrate

    # Pulled cables are part of the run.
    logging.getLogger("cardtable").setLevel(logging.ERROR)
    table = SimulatedTable(options)
    trial = Trial(table, setup, strong_bot if strong else plain_bot(Random(options.seed)))
    for match in trial.deals(deals):
        if match and not as_json:
            for line in narrate(match, len(match.scored), match.scored[-1].deal_log):
                typer.echo(say(line, options.language))
    if as_json:
        typer.echo(json.dumps({**asdict(trial.summary), "seed": options.seed}))
    table.close()
    return table
