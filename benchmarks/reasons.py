"""Holds every hint's reasons against the real hands: python -m benchmarks.reasons"""

import json

import typer

from controller.rules.games import Game
from harness.reason_checks import buried_aces, false_reasons


def main(hints: int = 10_000, burials: int = 600, seed: int = 1) -> None:
    """`hints` is for each game."""
    for game in Game:
        reasons, false = false_reasons(game, hints, seed)
        print(json.dumps({"game": game, "reasons": reasons, "false": false}), flush=True)
    print(json.dumps({"burials": burials, "with_a_side_ace": buried_aces(burials, seed)}))


if __name__ == "__main__":
    typer.run(main)
