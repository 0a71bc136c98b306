"""How far apart the three strengths of opponent are: python -m benchmarks.strengths

A pair of each strength plays a pair of experts. Each deal is played twice, with the sides swapped.
Nobody searches.
"""

from random import Random

import typer

from controller.bots.opponents import Strength
from controller.rules.games import Game
from controller.rules.results import Finish
from controller.rules.shengji.options import TAKEOVER
from harness.bot_deals import bot_of, finished_deal


def wins(game, strength, side, seed):
    """Return whether the pair of this strength, sitting on `side`, wins the deal."""
    own, expert = (bot_of(each, Random(f"{seed} {side}")) for each in (strength, Strength.EXPERT))

    def player(deal, view):
        return (own if view.seat % 2 == side else expert)(deal, view)

    result = finished_deal(game, player, Random(seed)).last.result
    if isinstance(result, Finish):
        return result.order[0] % 2 == side
    return (result.banker % 2 == side) == (result.total < TAKEOVER)


def main(deals: int = 200, seed: int = 1) -> None:
    for game in Game:
        for strength in (Strength.BEGINNER, Strength.CLUB):
            won = sum(
                wins(game, strength, side, f"{seed} {pair}")
                for pair in range(deals // 2)
                for side in (0, 1)
            )
            print(f"{game}: {strength} pairs win {won} of {deals} deals against experts")


if __name__ == "__main__":
    typer.run(main)
