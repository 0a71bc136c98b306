"""`cardtable ask`: answer questions about the rules, for other programs."""

import json
import sys

from controller.cli.advice_questions import ADVICE
from controller.cli.questions import QUESTIONS
from controller.exchange.fields import describe, read_rules
from controller.exchange.json_lines import read_lines
from controller.exchange.records import Json, read_game, read_object


def answer(question: Json) -> Json:
    """Return the answer to one question. Raises ValueError if the question is malformed."""
    game = read_game(question)
    kinds = QUESTIONS[game] | ADVICE[game]
    if question.get("ask") not in tuple(kinds):
        raise ValueError(f"ask: for {game} it is one of {', '.join(kinds)}")
    given = question.get("rules")
    if not isinstance(given, str | dict | None):
        raise ValueError("rules: give a preset's name or an object")
    return kinds[question["ask"]].model_validate(question).answer(read_rules(game, given))


def ask() -> None:
    """Answer questions about the rules: one JSON line in, one JSON line out."""
    for line in read_lines(sys.stdin.buffer):
        try:
            reply = answer(read_object(line.text()))
        except ValueError as error:
            reply = {"error": f"line {line.number}: {describe(error)}"}
        print(json.dumps(reply), flush=True)
