"""Each game's dialogue."""

from collections.abc import Mapping

from controller.rules.games import Game
from controller.table.desk import Desk
from controller.table.dialogue.game import GameDialogue
from controller.table.dialogue.guandan import GuandanDialogue
from controller.table.dialogue.shengji import ShengjiDialogue

DIALOGUES: Mapping[Game, type[GameDialogue]] = {
    Game.GUANDAN: GuandanDialogue,
    Game.SHENGJI: ShengjiDialogue,
}


def dialogue_of(desk: Desk) -> GameDialogue:
    assert desk.match
    return DIALOGUES[desk.match.setup.game](desk)
