"""The questions that `cardtable ask` puts to the hint engine."""

from controller.cli.questions import Question
from controller.rules.games import Game

ADVICE: dict[Game, dict[str, type[Question]]] = {Game.GUANDAN: {}, Game.SHENGJI: {}}
