"""Start-up and standings with 10,000 stored matches, and an undo in a very long one."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.table import start_to_first_frame, trial
from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.moves import EnterResult, GoOut, TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.storage import backups, database, heads, match_rows
from controller.storage.checksums import put
from controller.storage.club_standings import ClubStandings
from controller.storage.match_heads import head_of
from controller.storage.roster import add_players
from controller.storage.standings import replace_player_results
from controller.table.log import Accept, SetLevels
from controller.tournament.ratings import Ratings
from harness.bench import Bench
from harness.positions import SOUTH, finish, guandan_terms

MATCHES = 10_000
PLAYERS = [f"玩家{number}" for number in range(200)]


def fill(connection):
    """One simulated match, stored over and over under other names, and left open once more."""
    rig, chance = SimulatedTable(SimulationOptions(), connection), Random(1)
    list(trial(rig, Game.GUANDAN).deals(None))
    match, log = rig.station.table.match, match_rows.latest(connection)
    rig.close()
    add_players(connection, PLAYERS)
    with connection:
        match_rows.write(connection, replace(log, written=None))
        packed = {
            table: connection.execute(
                f"SELECT log FROM {table} WHERE id = ?", (log.number,)
            ).fetchone()
            for table in ("matches", "spare_matches")
        }
        for number in range(1, MATCHES + 1):
            log = replace(log, number=number, match_id=str(number), evening=number // 5)
            setup = replace(match.setup, players=tuple(chance.sample(PLAYERS, 4)))
            replace_player_results(connection, log, replace(match, setup=setup))
            for table, (lines,) in packed.items():
                put(connection, table, number, log.match_id, log.evening, log.started, 0, 4, lines)
        match_rows.write(connection, log)
    return len(match.scored)


def undo_milliseconds(deals):
    """After so many score-only deals, with the levels set back so that nobody wins."""
    bench = Bench(guandan_terms(), TrackingMode.SCORE_ONLY)
    keeper = bench.table._keeper
    for _ in range(deals):
        keeper.move(EnterResult(finish(0, 1, 2, 3)))
        keeper.commit(Accept(finish(0, 1, 2, 3)))
        keeper.commit(SetLevels((Rank.TWO, Rank.TWO), SOUTH))
        keeper.start_deal()
    assert len(bench.match.scored) == deals
    keeper.move(GoOut(SOUTH))
    bench.press(SOUTH, "pass", held=True)
    started = time.perf_counter()
    bench.station.menus.choose("yes")
    taken = time.perf_counter() - started
    assert not bench.match.steps
    return 1000 * taken


def main(folder):
    print(
        f"undo after 3 and 300 deals: {undo_milliseconds(3):.1f}, {undo_milliseconds(300):.1f} ms"
    )
    path = folder / database.FILE_NAME
    connection = database.connect(path)
    deals = fill(connection)
    heads.write(path, head_of(match_rows.latest(connection)))
    connection.close()
    print(f"{MATCHES} matches of {deals} deals: {path.stat().st_size / 1e6:.0f} MB")
    backups.back_up(folder)
    (first,) = backups.backups(folder)
    for number in range(2, backups.LAST_KEPT + backups.DAYS_KEPT):
        first.with_name(f"table-{number:06}.sqlite3").hardlink_to(first)
    slowest = max(start_to_first_frame(folder) for _ in range(3))
    print(f"start to first frame, slowest of 3: {slowest:.2f} s")
    path.write_bytes(b"")
    print(f"the same when all must come from the backups: {start_to_first_frame(folder):.1f} s")
    connection = database.connect(path)
    for name, pairs in (("players", False), ("pairs", True)):
        started = time.perf_counter()
        rows = ClubStandings().standings(connection, Game.GUANDAN, False, pairs)
        taken = 1000 * (time.perf_counter() - started)
        print(f"all-time standings of {len(rows)} {name}: {taken:.0f} ms")
    started, ratings = time.perf_counter(), Ratings()
    ratings.follow(ClubStandings().rated(connection, Game.GUANDAN))
    read = time.perf_counter() - started
    ratings.advance()
    print(f"ratings: read in {read:.2f} s, and all rated in {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
