"""Each game's dialogue."""

from collections.abc import Mapping

from controller.rules.games import Game
from controller.table.dialogue.game import GameDialogue
from controller.table.dialogue.guandan import GuandanDialogue
from controller.table.dialogue.shengji import ShengjiDialogue
from controller.table.scorekeeper import Scorekeeper

DIALOGUES: Mapping[Game, type[GameDialogue]] = {
    Game.GUANDAN: GuandanDialogue,
    Game.SHENGJI: ShengjiDialogue,
}


def dialogue_of(keeper: Scorekeeper) -> GameDialogue:
    assert keeper.match
    return DIALOGUES[keeper.match.setup.game](keeper)
