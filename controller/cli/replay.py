"""`cardtable replay`: referee the deals in a file of records."""

import json
from collections.abc import Callable
from typing import Annotated

import typer

from controller.cli.common import AsJson
from controller.exchange.fields import describe
from controller.exchange.json_lines import Line, read_lines
from controller.exchange.records import Json, Record, read_object, read_record
from controller.exchange.replay import Fault, referee, result_json
from controller.rules.results import Result
from controller.sim.options import Sensor
from controller.words.translation import Language, say

Judge = Callable[[Record], Result | Fault]


def verdict(line: Line, judge: Judge = referee) -> Json:
    """Referee one line of a file, and return the verdict that docs/records.md describes."""
    try:
        outcome = judge(read_record(read_object(line.text())))
    except ValueError as error:
        return _refused(line, None, "bad_record", describe(error))
    if isinstance(outcome, Fault):
        return _refused(line, outcome.play, outcome.reason, say(outcome.text, Language.ENGLISH))
    return {"ok": True, "result": result_json(outcome)}


def _refused(line: Line, play: int | None, reason: str, cause: str) -> Json:
    place = f"line {line.number}" + ("" if play is None else f", plays[{play}]")
    return {"ok": False, "play": play, "reason": reason, "message": f"{place}: {cause}"}


def _in_words(line: Line, found: Json) -> str:
    if not found["ok"]:
        return f"{found['message']} (refused)"
    result = found["result"]
    if "points" in result:
        return f"line {line.number}: attackers {result['points']}"
    return f"line {line.number}: " + " > ".join(
        say(seat, Language.ENGLISH) for seat in result["finish"]
    )


def replay(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="Deal records; - is standard input.")
    ],
    as_json: AsJson = False,
    through: Annotated[
        Sensor | None, typer.Option(help="Act each deal out on simulated hardware.")
    ] = None,
) -> None:
    """Referee recorded deals. Exits 1 if any is refused."""
    judge: Judge = referee
    if through:
        from controller.sim.replay_through import judge_through

        judge = judge_through(through)
    all_right = True
    for line in read_lines(file):
        found = verdict(line, judge)
        all_right &= found["ok"]
        print(json.dumps(found) if as_json else _in_words(line, found), flush=True)
    raise typer.Exit(0 if all_right else 1)
