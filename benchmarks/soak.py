"""Kills the running table at random moments of play: `python -m benchmarks.soak [KILLS [SEED]]`."""

import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from controller.rules.games import Game
from controller.station.assembly import Installation
from controller.station.main_loop import serve
from harness.bridge_players import KillPlan, play_with_kills

# Tables of each game that are played side by side, since each mostly waits.
SEEDS = 2


class Table:
    """The real main loop in a process of its own, forked so that imports are paid for once."""

    def __init__(self, data):
        site = Installation(data, data / "settings.toml")
        self._process = multiprocessing.get_context("fork").Process(target=serve, args=(site,))
        self._process.start()
        self.kill, self.terminate = self._process.kill, self._process.terminate
        self.wait = self._process.join


def soak(game, first_seed, wanted):
    killed, seed = 0, first_seed
    while killed < wanted:
        with tempfile.TemporaryDirectory() as scratch:
            data, kills = Path(scratch), KillPlan(wanted - killed, 0.5)
            start = partial(Table, data)
            killed += play_with_kills(data, game, seed, start, kills, Random(seed))[0]
        seed += SEEDS
    return killed


def main(wanted=1000, seed=0):
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    tables = list(product(Game, range(seed, seed + SEEDS)))
    with ProcessPoolExecutor(len(tables)) as pool:
        runs = [pool.submit(soak, *table, wanted // len(tables)) for table in tables]
        killed = sum(run.result() for run in runs)
    print(f"{killed} kills: no acknowledged action lost, and the same turn resumed")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
