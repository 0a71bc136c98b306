"""Time the hint engine over whole deals, and count the suggestions that the rules refuse.

OMP_NUM_THREADS=1 python -m benchmarks.bots --deals 100 --seed 1
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from random import Random
from typing import TypeVar

from controller.bots.advice import groups, suggestions
from controller.bots.view import SeatView
from controller.rules.deal import Deal
from controller.rules.games import PRESETS, Game
from controller.rules.moves import Move
from controller.rules.refusals import Refusal
from harness.bot_deals import new_deal, play_out

T = TypeVar("T")


def _timed(work: Callable[[SeatView], T], view: SeatView, times: list[float]) -> T:
    start = time.process_time()
    answer = work(view)
    times.append(1000 * (time.process_time() - start))
    return answer


def _spread(times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times, n=100)
    return {"median": round(cuts[49], 2), "p99": round(cuts[98], 2), "most": round(max(times), 2)}


def measure(game: Game, deals: int, seed: int) -> dict[str, object]:
    rng, presets = Random(seed), list(PRESETS[game].values())
    hint_ms: list[float] = []
    group_ms: list[float] = []
    refused: list[bool] = []

    def player(deal: Deal, view: SeatView) -> Move | None:
        # Bids are asked for at every draw and take no time, so they would flatter the median.
        found = _timed(suggestions, view, hint_ms if deal.waiting_for else [])
        _timed(groups, view, group_ms)
        refused.extend(isinstance(deal.apply(each.move), Refusal) for each in found)
        return found[0].move if found else None

    for number in range(deals):
        play_out(new_deal(presets[number % len(presets)], rng), player, rng)
    return {
        "game": game,
        "hints": len(hint_ms),
        "suggestions": len(refused),
        "refused": sum(refused),
        "hint_cpu_ms": _spread(hint_ms),
        "groups_cpu_ms": _spread(group_ms),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the hint engine over whole deals.")
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for game in Game:
        print(json.dumps(measure(game, given.deals, given.seed)), flush=True)


if __name__ == "__main__":
    main()
