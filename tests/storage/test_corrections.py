"""Naming and mending a match after a later one has begun."""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.results import Points
from controller.station.scores.pages import ScorePages
from controller.storage import backups, database, integrity
from controller.storage.club_standings import ClubStandings
from controller.storage.corrections import correction_for
from controller.storage.history import History
from controller.storage.log_store import SqliteLogStore
from controller.storage.matches import stored_matches
from controller.storage.roster import add_players, roster
from controller.table.commands import EnterScore, StartMatch
from controller.table.events import EarlierMatchCorrected
from controller.table.log import MendResult, NewMatch
from controller.words.translation import Language, say
from harness.bench import Bench
from harness.positions import EAST, SOUTH, STANDARD, finish
from harness.stored_matches import spoil, store_match

VERSION_1 = Path(__file__).with_name("version-1.sqlite3")

NAMES = ("甲", "乙", "丙", "丁")
EAST_FIRST = MendResult(0, finish(1, 0, 3, 2))


def winners(connection):
    return {row.names[0] for row in ClubStandings().standings(connection, Game.GUANDAN) if row.wins}


def with_scores(bench):
    bench.station.features.append(ScorePages(bench.station))
    return bench


def test_an_earlier_match_is_named_and_mended_while_the_next_is_watched():
    connection = database.in_memory()
    add_players(connection, ["戊"])
    store_match(connection, ("甲", "乙", "", "丁"), [(0, 2, 1, 3)])
    bench = with_scores(Bench.guandan(connection=connection, roster=lambda: roster(connection)))
    bench.act("S S3")
    bench.menu("standings", "earlier", "1", "players", "2", "name:戊", "done")
    assert (bench.asked, winners(connection)) == ("sheet", {"甲", "戊"})
    bench.choose("mend_result", "0")
    assert [choice.label for choice in bench.scene.panel.choices] == ["甲", "乙", "戊", "丁"]
    bench.choose("1", "3", "0")
    assert (winners(connection), len(bench.heard(EarlierMatchCorrected))) == ({"乙", "丁"}, 2)
    assert bench.scene.panel.grid[1][1].endswith("corrected")
    bench.act("E S5")
    bench.restart()
    assert (bench.plays, bench.levels, integrity.is_whole(connection)) == (
        ["S S3", "E S5"],
        "22",
        True,
    )


def test_an_earlier_match_is_mended_by_its_own_game_and_rules():
    bench = with_scores(Bench(has_sensors=False))
    rules, mode = replace(STANDARD, jack_hook=True, level_step=20), bench.config.modes[0]
    bench.station.send(StartMatch(NewMatch(Game.SHENGJI, rules, mode), (Rank.JACK, Rank.FIVE)))
    bench.station.send(EnterScore(Points(SOUTH, 40)))
    bench.station.send(StartMatch(NewMatch(Game.GUANDAN, bench.config.usual_rules(Game.GUANDAN))))
    bench.menu("standings", "earlier", "1", "mend_result", "0", "100", "True")
    standing = next(stored_matches(bench.connection)).match.standing
    assert (standing.levels, standing.banker) == ((Rank.TWO, Rank.SIX), EAST)


def test_the_sheet_of_the_match_on_the_table_corrects_that_match():
    store_match(connection := database.in_memory(), NAMES, [(0, 2, 1, 3)])
    bench = with_scores(Bench(connection=connection, has_sensors=False))
    bench.menu("sheet", "mend_result", "0", "1", "3", "0")
    assert (bench.levels, bench.asked, winners(connection)) == ("25", "sheet", {"乙", "丁"})


def test_a_match_of_version_1_can_be_mended(tmp_path):
    shutil.copy(VERSION_1, tmp_path / database.FILE_NAME)
    with closing(History(tmp_path)) as held:
        keeper = store_match(held.connection, NAMES, [(0, 2, 1, 3)])
        before = next(stored_matches(held.connection)).match
        assert correction_for(held.connection, 1, MendResult(99, EAST_FIRST.result)) is None
        keeper.commit(correction_for(held.connection, 1, EAST_FIRST))
        after = next(stored_matches(held.connection)).match
    assert before.scored[0].result != after.scored[0].result == EAST_FIRST.result
    assert before.scored[0].deal_log.steps == after.scored[0].deal_log.steps


@pytest.fixture
def corrected(tmp_path):
    """The only backup is from before the correction."""
    with closing(History(tmp_path)) as held:
        store = SqliteLogStore(held.connection)
        store_match(held.connection, NAMES, [(0, 2, 1, 3)], store)
        keeper = store_match(held.connection, ("",) * 4, [(0, 2, 1, 3)], store)
        backups.back_up(tmp_path)
        keeper.commit(correction_for(held.connection, 1, EAST_FIRST))
    return tmp_path


def reopened(data):
    with closing(History(data)) as held:
        return winners(held.connection), say(held.report, Language.ENGLISH)


def test_a_match_that_comes_back_from_an_older_backup_is_corrected_again(corrected):
    spoil(corrected, "matches", "spare_matches", where="id = 1")
    names, report = reopened(corrected)
    assert (names, "Everything was recovered" in report) == ({"乙", "丁"}, True)


@pytest.mark.parametrize(
    ("backed_up", "names", "says"),
    [(True, {"乙", "丁"}, "Everything was recovered"), (False, {"甲", "丙"}, "play is lost")],
)
def test_a_correction_is_backed_up_and_its_loss_is_told(corrected, backed_up, names, says):
    if backed_up:
        backups.back_up(corrected)
    (corrected / database.FILE_NAME).unlink()
    found, report = reopened(corrected)
    assert (found, says in report) == (names, True)
