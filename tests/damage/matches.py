"""Damages a club's database, its write-ahead log and its backups at random.

What a copy still holds is judged without the product: a file that was left alone holds all that
it did, and a damaged one whatever SQLite still reads of it just as it was.
"""

import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from random import Random

from controller.rules.results import Points
from controller.storage import backups, database, history
from controller.storage.club_standings import ClubStandings
from controller.storage.corrections import correction_for
from controller.storage.database import FILE_NAME
from controller.storage.history import History
from controller.storage.log_store import SqliteLogStore
from controller.storage.matches import matches_with_lost_results, stored_matches
from controller.storage.roster import add_players, roster
from controller.table.config import TableConfig
from controller.table.log import Accept, NamePlayers, Undo
from controller.table.scorekeeper import Scorekeeper
from controller.words.translation import Language, say
from harness.positions import SOUTH, finish
from harness.stored_matches import begin_match, score_deal
from tests.damage.disks import harm

NAMES = ("甲", "乙", "丙", "丁")
CASES_A_CLUB = 25


def results(connection):
    """By match, as its start names it."""
    return {
        stored.started: [scored.result for scored in stored.match.scored]
        for stored in stored_matches(connection)
        if stored.match and stored.match.scored
    }


def everything(connection):
    matches = [(stored.started, stored.match) for stored in stored_matches(connection)]
    games = {match.setup.game for _, match in matches if match}
    tables = [ClubStandings().standings(connection, game, False, False) for game in sorted(games)]
    return matches, tables, roster(connection)


def _play(live, chance):
    held = History(live)
    add_players(held.connection, list(NAMES))
    store = SqliteLogStore(held.connection, count(1.7e9, 60).__next__)
    for _ in range(chance.randint(1, 5)):
        keeper, shengji = Scorekeeper(TableConfig(lambda: SOUTH), store), chance.random() < 0.4
        begin_match(keeper, NAMES, shengji, deals := chance.randint(1, 4))
        if earlier := store.match_number - 1:
            swapped = NamePlayers((*NAMES[earlier % 3 + 1 :], *NAMES[: earlier % 3 + 1]))
            keeper.commit(correction_for(held.connection, (earlier + 1) // 2, swapped))
        for _ in range(deals):
            points = Points(keeper.match.standing.terms(SOUTH).first_draw, 5 * chance.randrange(30))
            score_deal(keeper, points if shengji else finish(*chance.sample(range(4), 4)))
            if chance.random() < 0.1 and not keeper.match.over:
                keeper.commit(Undo())
                keeper.commit(Accept(keeper.deal.result))
            store.settle(keeper.match)
            if chance.random() < 0.15:
                held.connection.execute(
                    f"PRAGMA wal_checkpoint({chance.choice(['FULL', 'RESTART'])})"
                )
            if chance.random() < 0.7:
                backups.back_up(live)
    return held


def club(folder, chance):
    """A data folder as a clean stop or a power cut left it, and all that it holds."""
    with closing(_play(folder / "live", chance)) as held:
        truth = everything(held.connection)
        if cut := chance.random() < 0.6:
            shutil.copytree(held.data, folder / "club")
    if not cut:
        shutil.copytree(held.data, folder / "club")
    return folder / "club", truth


def _rows(files, scratch):
    """Each row of each table that SQLite can read from a copy of these files."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    for file in filter(Path.exists, files):
        shutil.copy(file, scratch)
    rows = set()
    with closing(sqlite3.connect(scratch / files[0].name)) as connection:
        for table in ("matches", "entries"):
            with suppress(*database.READ_ERRORS, TypeError):
                rows.update((table, row) for row in connection.execute(f"SELECT * FROM {table}"))
    return rows


def _held(original, damaged, names, scratch):
    """The results that one copy still holds, by the rows of it that read as they did."""
    before, after = (_rows([at / name for name in names], scratch) for at in (original, damaged))
    _rows([original / name for name in names], scratch)
    with closing(sqlite3.connect(scratch / Path(names[0]).name)) as connection:
        had = results(connection)
    spoiled = {row[3] if table == "matches" else row[4] for table, row in before - after}
    return {started: found for started, found in had.items() if started not in spoiled}


def trial(original, truth, scratch, chance):
    """Raises AssertionError. Returns how it ended."""
    data = Path(shutil.copytree(original, scratch / "data"))
    files = [path for path in (data / FILE_NAME, data / f"{FILE_NAME}-wal") if path.exists()]
    copies = backups.backups(data)
    victims = chance.choice(
        [[chance.choice(files)], files, files + copies, files + copies[-1:], copies or files]
    )
    harms = [harm(path, chance) for path in victims if len(victims) < 3 or chance.random() < 0.85]
    named = [[FILE_NAME, f"{FILE_NAME}-wal"], *([f"backups/{path.name}"] for path in copies)]
    held = [_held(original, data, names, scratch / "oracle") for names in named]
    bytes_before = {path.read_bytes() for path in (*files, *copies) if path.exists()} - {b""}
    with history.reading(data) as (connection, told):
        read = everything(connection)
    with closing(History(data)) as opened:
        found, report = results(opened.connection), say(opened.report, Language.ENGLISH)
        whole = everything(opened.connection) == truth
        numbers = matches_with_lost_results(opened.connection)
        doubted = {each.started for n in numbers for each in stored_matches(opened.connection, n)}
        assert not opened.unsaved, harms
        assert (read, bool(told)) == (everything(opened.connection), bool(report)), harms
    true = {started: [s.result for s in match.scored] for started, match in truth[0]}
    for started, kept in (each for copy in held for each in copy.items()):
        assert found.get(started, [])[: len(kept)] == kept, f"a result is lost: {harms}"
    for started in found.keys() - doubted:
        assert found[started] == true[started][: len(found[started])], f"a wrong result: {harms}"
    assert len(read[0]) <= len(truth[0]), f"a match is invented: {harms}"
    assert found != true or read[1] == truth[1] or numbers, f"wrong standings: {harms}"
    assert whole or report, f"lost in silence: {harms}"
    assert found == true or "may be missing" in report or "is lost" in report, (report, harms)
    if report:
        now = {path.read_bytes() for path in data.rglob("*.sqlite3*")}
        assert bytes_before <= now, f"a file was overwritten: {harms}"
    with closing(History(data)) as again:
        assert (again.report, results(again.connection)) == ((), found), harms
    return "unharmed" if not report else "mended" if found == true else "lost, and said so"


def run(cases, seed):
    outcomes = Counter()
    for first in range(0, cases, CASES_A_CLUB):
        with tempfile.TemporaryDirectory() as folder:
            original, truth = club(Path(folder), Random(f"club {seed} {first}"))
            for case in range(first, min(cases, first + CASES_A_CLUB)):
                with tempfile.TemporaryDirectory() as scratch:
                    outcomes[trial(original, truth, Path(scratch), Random(f"{seed} {case}"))] += 1
    return outcomes
