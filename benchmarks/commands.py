"""Each command's time on small and on large data: python -m benchmarks.commands

Every command runs as a process of its own, so start-up is included. CPU time counts the command's
worker processes too, and depends less than wall time on what else the machine is doing. All data is
simulated. `run` and `event serve` never end, so `benchmarks.table` and `benchmarks.hall` time them.
"""

import json
import os
import resource
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random

from PIL import Image

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.storage import database, match_rows
from controller.storage.roster import add_players
from controller.storage.standings import replace_player_results
from controller.table.log import NewMatch
from harness.command import CARDTABLE
from harness.tapes import record_tape

DEALS_A_MATCH = 4
LARGE_DEALS, LARGE_PLAYERS, LARGE_PAIRS = 8000, 2000, 500
QUESTION = {"game": "guandan", "ask": "readings", "level": "2", "cards": ["S3", "H2"]}


def simulate_matches(data):
    """Play a watched match of each game into a data folder. Return each log and its match."""
    played = []
    with closing(database.connect(data / database.FILE_NAME)) as connection:
        for game in Game:
            table = SimulatedTable(SimulationOptions(seed=1), connection)
            rules = PRESETS[game][default_preset(game)]
            setup = NewMatch(game, rules, TrackingMode.WATCHED, tuple("甲乙丙丁"), DEALS_A_MATCH)
            list(Trial(table, setup, plain_bot(Random(1))).deals(DEALS_A_MATCH))
            played.append((match_rows.latest(connection), table.station.table.match))
            table.close()
    return played


def store_copies(data, played):
    """Store the matches over and over, until they make `LARGE_DEALS` deals among 200 players."""
    players, chance = [f"玩家{number}" for number in range(200)], Random(1)
    count = LARGE_DEALS // DEALS_A_MATCH
    with closing(database.connect(data / database.FILE_NAME)) as connection:
        add_players(connection, players)
        with connection:
            for number, (log, match) in enumerate(islice(cycle(played), count), 1):
                written = log.written if number == count else None
                copy = replace(
                    log, number=number, match_id=str(number), evening=number // 5, written=written
                )
                setup = replace(match.setup, players=tuple(chance.sample(players, 4)))
                replace_player_results(connection, copy, replace(match, setup=setup))
                match_rows.write(connection, copy)


def write_lines(path, lines, count):
    """Write a file of `count` lines, repeating the given ones if they are too few."""
    path.write_text("".join(f"{line}\n" for line in islice(cycle(lines), count)), encoding="utf-8")
    return path


def cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(data, words, size="", given=os.devnull):
    """Run a command on a data folder, print its times, and return its output."""
    environment = os.environ | {
        "CARDTABLE_DATA": str(data),
        "SDL_VIDEODRIVER": "dummy",
        "SDL_AUDIODRIVER": "dummy",
    }
    cpu, wall = cpu_seconds(), time.perf_counter()
    with Path(given).open("rb") as stdin:
        done = subprocess.run(
            [*CARDTABLE, *map(str, words)],
            stdin=stdin,
            capture_output=True,
            encoding="utf-8",
            env=environment,
            timeout=300,
        )
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    # `doctor` exits with 1 on a computer that lacks a part of a table.
    assert done.returncode in (0, words[0] == "doctor"), done.stderr
    name = " ".join(words[: 1 + (words[0] == "event")])
    print(f"| `{name}` | {size} | {wall:.2f} | {cpu:.2f} |", flush=True)
    return done.stdout


def measure_history(data, deals):
    """Time the commands that read or write a folder's matches. Return the exported records."""
    size, archive = f"{deals} deals", data.with_suffix(".zip")
    records = measure(data, ["export"], size).splitlines()
    assert len(records) == deals
    measure(data, ["standings"], size)
    measure(data, ["standings", "--rebuild"], f"{size}, `--rebuild`")
    measure(data, ["doctor"], size)
    measure(data, ["backup", archive], size)
    measure(data.with_suffix(".restored"), ["restore", archive], size)
    return records


def measure_event(data, pairs):
    size, rows = f"{pairs} pairs", (f"队{n},甲{n},乙{n}" for n in range(pairs))
    entries = write_lines(data.with_suffix(".csv"), ["队名,姓名,姓名", *rows], pairs + 1)
    for words in (
        ["new", "Cup", "--from", entries, "--rounds", 3],
        ["draw"],
        ["result", 1, "5", "J"],
        ["standings"],
    ):
        measure(data, ["event", *words], size)


def measure_recordings(folder, data):
    evidence = folder / "evidence.jsonl"
    size = f"{len(Game) * DEALS_A_MATCH} deals"
    evidence.write_text(measure(data, ["evidence"], size), encoding="utf-8")
    record_tape(tape := folder / "deal.tape", Game.GUANDAN, deals=1)
    options = "--game", "guandan", "--tags", folder / "tags.csv"
    measure(data, ["watch", tape, *options], "a tape of 1 deal")
    measure(data, ["watch", evidence], f"the evidence of {size}")
    Image.new("RGB", (1920, 1080), "darkgreen").save(picture := folder / "cloth.jpg")
    for count in (1, 10):
        measure(data, ["recognize", *[picture] * count], f"{count} × 1080p, bare cloth")


def main(folder):
    small, large, empty = folder / "small", folder / "large", folder / "empty"
    store_copies(large, simulate_matches(small))
    print("| Command | Data | Wall, s | CPU, s |\n| --- | --- | --- | --- |")
    for command in ("--help", "settings", "voices"):
        measure(empty, [command])
    records = measure_history(small, len(Game) * DEALS_A_MATCH)
    measure_history(large, LARGE_DEALS)
    for count in (1, 1000):
        deals = write_lines(folder / "deals.jsonl", records, count)
        measure(empty, ["replay", deals], f"{count} × a deal")
    for count in (1, 10_000):
        questions = write_lines(folder / "questions.jsonl", [json.dumps(QUESTION)], count)
        measure(empty, ["ask"], f"{count} × `readings`", given=questions)
    for count in (10, LARGE_PLAYERS):
        names = write_lines(folder / "names.csv", [f"张{n}" for n in range(count)], count)
        measure(folder / f"players-{count}", ["players", "--from", names], f"{count} names")
    for pairs in (8, LARGE_PAIRS):
        measure_event(folder / f"event-{pairs}", pairs)
    measure(empty, ["simulate", "--json", "--deals", 1, "--seed", 1], "1 deal, plain bots")
    measure_recordings(folder, small)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
