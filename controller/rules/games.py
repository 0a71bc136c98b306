"""The games by name, and the types that stand for either."""

from collections.abc import Mapping
from enum import StrEnum

from controller.rules.guandan import options as guandan
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.shengji import options as shengji
from controller.rules.shengji.deal import ShengjiTerms
from controller.rules.shengji.standing import ShengjiStanding


class Game(StrEnum):
    GUANDAN = "guandan"
    SHENGJI = "shengji"


Rules = guandan.GuandanRules | shengji.ShengjiRules
Terms = GuandanTerms | ShengjiTerms
Standing = GuandanStanding | ShengjiStanding

# The first preset of each game is its default.
PRESETS: Mapping[Game, Mapping[str, Rules]] = {
    Game.GUANDAN: guandan.PRESETS,
    Game.SHENGJI: shengji.PRESETS,
}


def default_preset(game: Game) -> str:
    """Return the name of the rules that a game starts with."""
    return next(iter(PRESETS[game]))


def game_of(rules: Rules) -> Game:
    return Game.GUANDAN if isinstance(rules, guandan.GuandanRules) else Game.SHENGJI


def opening_standing(rules: Rules) -> Standing:
    """Return the standing before a match's first deal, with both teams at level 2."""
    if isinstance(rules, guandan.GuandanRules):
        return GuandanStanding(rules=rules)
    return ShengjiStanding(rules=rules)
