"""The simulated messy table, as the rows of docs/measurements.md: `[rfid|camera] [SEED]`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from benchmarks.table import CARDTABLE

GAMES = ("guandan", "shengji")
RUNS = {
    "rfid": [
        *product(GAMES, ("unknown", "known"), ("typical", "harsh"), ["--recovery"], [200]),
        *product(GAMES, ["unknown"], ["typical"], ["--no-recovery"], [200]),
    ],
    "camera": list(product(GAMES, ["unknown"], ["typical"], ["--recovery"], [20])),
}


def main(sensor="rfid", seed="7"):
    def run(game, hands, mishaps, recovery, deals):
        words = f"simulate --headless --json --sensor {sensor} --seed {seed} --game {game}"
        words += f" --hands {hands} --mishaps {mishaps} {recovery} --deals {deals}"
        done = subprocess.run([*CARDTABLE, *words.split()], check=True, stdout=subprocess.PIPE)
        print(game, hands, mishaps, recovery, json.dumps(json.loads(done.stdout)), flush=True)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda words: run(*words), RUNS[sensor]))


if __name__ == "__main__":
    main(*sys.argv[1:])
