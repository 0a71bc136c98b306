"""Kills the running table at random moments of play: `python -m benchmarks.soak [KILLS]`."""

import multiprocessing
import os
import sys
import tempfile
from itertools import count
from pathlib import Path
from random import Random

from controller.rules.games import Game
from controller.station.assembly import Site
from controller.station.main_loop import serve
from tests.standin import Kills, play_with_kills


class Table:
    """The real main loop in a process of its own, forked so that imports are paid for once."""

    def __init__(self, data):
        site = Site(data, data / "settings.toml")
        self._process = multiprocessing.get_context("fork").Process(target=serve, args=(site,))
        self._process.start()
        self.kill, self.terminate = self._process.kill, self._process.terminate
        self.wait = self._process.join


def main(wanted=1000):
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    killed = 0
    for seed in count():
        for game in Game:
            with tempfile.TemporaryDirectory() as scratch:
                data, kills = Path(scratch), Kills(min(250, wanted - killed), 0.5)
                killed += play_with_kills(
                    data, game, seed, lambda data=data: Table(data), kills, Random(seed)
                )[0]
            print(
                f"{killed} kills: no acknowledged action lost, and the same turn resumed",
                flush=True,
            )
            if killed == wanted:
                return


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
