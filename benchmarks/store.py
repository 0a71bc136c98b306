"""Start-up and standings with 10,000 stored matches."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.table import start_to_first_frame, trial
from controller.rules.games import Game
from controller.sim.rig import Build, Rig
from controller.store import database, matches
from controller.store.roster import add_players
from controller.store.standings import MatchPoints, replace_shares, standings

MATCHES = 10_000
PLAYERS = [f"玩家{number}" for number in range(200)]


def fill(connection):
    """One simulated match, stored over and over under other names, and left open once more."""
    rig, chance = Rig(Build(), connection), Random(1)
    list(trial(rig, Game.GUANDAN).deals(None))
    match, log = rig.station.table.match, matches.pack(matches.open_bodies(connection))
    rig.close()
    add_players(connection, PLAYERS)
    with connection:
        connection.execute("DELETE FROM matches")
        for number in range(1, MATCHES + 1):
            row = number, number // 5, time.time(), log if number < MATCHES else None
            connection.execute("INSERT INTO matches VALUES (?, ?, ?, ?)", row)
            setup = replace(match.setup, players=tuple(chance.sample(PLAYERS, 4)))
            replace_shares(
                connection,
                number,
                number // 5,
                replace(match, setup=setup),
            )
    return len(match.scored)


def main(folder):
    path = folder / database.FILE_NAME
    connection = database.connect(path)
    deals = fill(connection)
    connection.close()
    print(f"{MATCHES} matches of {deals} deals: {path.stat().st_size / 1e6:.0f} MB")
    slowest = max(start_to_first_frame(folder) for _ in range(3))
    print(f"start to first frame, slowest of 3: {slowest:.2f} s")
    connection = database.connect(path)
    for name, pairs in (("players", False), ("pairs", True)):
        started = time.perf_counter()
        rows = standings(connection, Game.GUANDAN, False, pairs, MatchPoints())
        taken = 1000 * (time.perf_counter() - started)
        print(f"all-time standings of {len(rows)} {name}: {taken:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
