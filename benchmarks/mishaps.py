"""The simulated messy table, as the rows of docs/measurements.md: `[rfid|camera] [SEED]`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from harness.command import CARDTABLE

GAMES = ("guandan", "shengji")
RUNS = {
    "rfid": [
        *product(
            GAMES, ["--mishaps typical --hands unknown", "--mishaps harsh --hands unknown"], [30]
        ),
        *product(GAMES, ["--mishaps typical --hands known", "--mishaps harsh --hands known"], [15]),
        *product(GAMES, ["--mishaps typical --hands unknown --blind"], [5]),
    ],
    "camera": list(product(GAMES, ["--mishaps typical --hands unknown"], [5])),
}


def main(sensor="rfid", seed="41"):
    def run(game, options, deals):
        words = f"simulate --headless --json --sensor {sensor} --seed {seed} --game {game}"
        words += f" {options} --deals {deals}"
        done = subprocess.run([*CARDTABLE, *words.split()], check=True, stdout=subprocess.PIPE)
        print(game, options, json.dumps(json.loads(done.stdout)), flush=True)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda words: run(*words), RUNS[sensor]))


if __name__ == "__main__":
    main(*sys.argv[1:])
