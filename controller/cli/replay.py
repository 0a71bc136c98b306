"""`cardtable replay`."""

import json
from typing import Annotated

import typer

from controller.store.fields import describe
from controller.store.lines import Line, read_lines
from controller.store.records import Json, read_object, read_record
from controller.store.replay import Fault, referee, result_json
from controller.words.speech import Language, say


def verdict(line: Line) -> Json:
    try:
        outcome = referee(read_record(read_object(line.text())))
    except ValueError as error:
        return _refused(line, None, "bad_record", describe(error))
    if isinstance(outcome, Fault):
        return _refused(line, outcome.play, outcome.reason, say(outcome.text, Language.ENGLISH))
    return {"ok": True, "result": result_json(outcome)}


def _refused(line: Line, play: int | None, reason: str, cause: str) -> Json:
    place = f"line {line.number}" + ("" if play is None else f", plays[{play}]")
    return {"ok": False, "play": play, "reason": reason, "message": f"{place}: {cause}"}


def replay(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="Deal records; - is standard input.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a deal.")] = False,
) -> None:
    """Referee recorded deals. Exits 1 if any is refused."""
    for line in read_lines(file):
        print(json.dumps(verdict(line)))
