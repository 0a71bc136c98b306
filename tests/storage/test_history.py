"""At start the table takes the fullest sound history that its files hold, and says what it did."""

import os
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from controller.rules.games import Game
from controller.storage import (
    backups,
    checksums,
    database,
    folder,
    heads,
    history,
    match_rows,
    merging,
)
from controller.storage.club_standings import ClubStandings
from controller.storage.database import FILE_NAME
from controller.storage.history import History
from controller.storage.lines import UNKNOWN
from controller.storage.log_store import SqliteLogStore
from controller.storage.matches import match_of, stored_matches
from controller.storage.standings import rebuild
from controller.words.translation import Language, say
from harness.stored_matches import spoil, store_match
from tests.damage import matches as damage

NAMES = ("甲", "乙", "丙", "丁")
FIVE = [(0, 1, 3, 2), (1, 0, 2, 3), (2, 3, 1, 0), (3, 2, 0, 1), (0, 3, 1, 2)]
VERSION_1 = Path(__file__).with_name("version-1.sqlite3")


def club(data, *matches):
    with closing(History(data)) as held:
        for results in matches or [FIVE]:
            store_match(held.connection, NAMES, results)


def reopened(data):
    """How many deals each match has, and what the table says."""
    with closing(History(data)) as held:
        matches = (stored.match for stored in stored_matches(held.connection))
        return [len(m.scored) if m else None for m in matches], say(held.report, Language.ENGLISH)


def flip(path, mark, offset=1):
    raw = bytearray(path.read_bytes())
    assert mark in raw
    raw[raw.index(mark) + offset] ^= 2
    path.write_bytes(raw)


def test_random_damage_loses_no_result_that_a_copy_holds_and_nothing_in_silence():
    assert damage.run(25, seed=4).keys() == {"unharmed", "mended", "lost, and said so"}


@pytest.mark.parametrize(
    ("module", "name", "broken"),
    [
        pytest.param(checksums, "checksum", lambda table, values: 0, id="no-checksums"),
        pytest.param(history, "backups", lambda data: [], id="no-backups"),
        pytest.param(merging, "_joined", lambda log, other: log, id="no-merging"),
        pytest.param(heads, "read", lambda path: None, id="no-tip"),
    ],
)
def test_the_damage_trial_fails_a_store_that_lacks_a_part(monkeypatch, module, name, broken):
    monkeypatch.setattr(module, name, broken)
    with pytest.raises((AssertionError, zlib.error)):
        damage.run(100, seed=3)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_missing_database_comes_back_from_the_backups(tmp_path, harm):
    club(tmp_path)
    backups.back_up(tmp_path)
    harm(tmp_path / FILE_NAME)
    assert reopened(tmp_path) == (
        [5],
        "The file of scores was missing or empty Everything was recovered",
    )
    assert reopened(tmp_path) == ([5], "")


def test_a_damaged_database_is_kept_and_the_loss_beyond_the_backup_is_told(tmp_path):
    club(tmp_path)
    backups.back_up(tmp_path)
    club(tmp_path)
    for number, says in enumerate(["The latest play is lost", "Everything was recovered"], 1):
        (tmp_path / FILE_NAME).write_bytes(b"junk" * 999)
        deals, report = reopened(tmp_path)
        assert (deals, says in report, f"table.damaged-{number}" in report) == ([5], True, True)
    assert [p.read_bytes() for p in tmp_path.glob("table.damaged-?.sqlite3")] == [b"junk" * 999] * 2


@pytest.mark.parametrize("backed_up", [True, False])
def test_a_flipped_bit_in_the_write_ahead_log_is_noticed(tmp_path, backed_up):
    with closing(History(tmp_path / "live")) as held:
        store_match(held.connection, NAMES, FIVE)
        if backed_up:
            backups.back_up(held.data)
        data = shutil.copytree(held.data, tmp_path / "cut")
    log = data / f"{FILE_NAME}-wal"
    flip(log, b"", log.stat().st_size // 2)
    (deals,), report = reopened(data)
    assert (deals == 5, "The latest play is lost" in report) == (backed_up, not backed_up)


@pytest.mark.parametrize("mark", [b"new_match", b"start_deal", b"enter_result", b'"accept"'])
def test_with_no_backup_a_flipped_bit_in_the_first_deal_costs_no_result(tmp_path, mark):
    club(tmp_path)
    flip(tmp_path / FILE_NAME, mark)
    deals, report = reopened(tmp_path)
    assert (deals, "may be missing" in report, "was damaged" in report) == ([5], False, True)


@pytest.mark.parametrize("table", ["matches", "spare_matches"])
def test_with_no_backup_a_damaged_past_match_keeps_its_results(tmp_path, table):
    club(tmp_path, FIVE, FIVE[:1])
    spoil(tmp_path, table, where="id = 1")
    assert reopened(tmp_path)[0] == [5, 1]


def test_a_flipped_bit_in_a_matchs_origin_does_not_count_it_twice(tmp_path):
    club(tmp_path, FIVE, FIVE[:1])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE matches SET origin = '1@3' WHERE id = 1")
    assert reopened(tmp_path)[0] == [5, 1]


def test_the_spare_rows_do_not_pass_for_the_full_ones(tmp_path):
    club(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("INSERT OR REPLACE INTO entries SELECT * FROM spare_entries")
    deals, report = reopened(tmp_path)
    assert (deals, "Some moves are lost" in report) == ([5], True)


def test_a_result_of_which_no_copy_is_left_is_worked_out_from_its_moves(tmp_path):
    club(tmp_path)
    with closing(database.reader(tmp_path / FILE_NAME)) as connection:
        log = match_rows.latest(connection)
    for lost in range(len(log.lines) - 1):
        lines = (*log.lines[:lost], UNKNOWN, *log.lines[lost + 1 :])
        match = match_of(match_rows.StoredLog(1, "", 1, 0, lines))
        assert [s.result.order for s in match.scored] == FIVE, lost


def test_rebuild_keeps_the_shares_of_a_match_that_it_cannot_check(tmp_path):
    club(tmp_path, FIVE, FIVE[:1])
    spoil(tmp_path, "matches", "spare_matches", where="id = 1")
    with closing(History(tmp_path)) as held:
        assert "Results may be missing or wrong in #1" in say(held.report, Language.ENGLISH)
        rebuild(held.connection)
        rows = ClubStandings().standings(held.connection, Game.GUANDAN, False, False)
    assert [(row.matches, row.deals) for row in rows] == [(2, 6)] * 4


def test_a_flipped_figure_in_the_standings_is_worked_out_again(tmp_path):
    club(tmp_path, FIVE, FIVE[:1])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE shares SET deals = 7 WHERE match = 1 AND name = '甲'")
    with history.reading(tmp_path) as (connection, report):
        rows = ClubStandings().standings(connection, Game.GUANDAN, False, False)
    assert ([row.deals for row in rows], bool(report)) == ([6] * 4, True)


def test_a_history_that_was_begun_afresh_is_joined_to_the_one_in_the_backups(tmp_path):
    club(tmp_path / "old", FIVE, FIVE[:2])
    backups.back_up(tmp_path / "old")
    club(tmp_path / "new", FIVE[:3])
    (tmp_path / "old" / "backups").rename(tmp_path / "new" / "backups")
    assert reopened(tmp_path / "new")[0] == [5, 2, 3]
    assert reopened(tmp_path / "new") == ([5, 2, 3], "")


def test_a_backup_that_tells_a_match_otherwise_is_set_aside_and_not_mixed_in(tmp_path):
    with closing(History(tmp_path / "one")) as held:
        store_match(held.connection, NAMES, FIVE, SqliteLogStore(held.connection, lambda: 5))
    with closing(History(tmp_path / "two")) as held:
        other = FIVE[::-1][:2]
        store_match(held.connection, NAMES, other, SqliteLogStore(held.connection, lambda: 5))
    backups.back_up(tmp_path / "one")
    kept = backups.backups(tmp_path / "one")[0].read_bytes()
    (tmp_path / "one" / "backups").rename(tmp_path / "two" / "backups")
    assert reopened(tmp_path / "two")[0] == [2]
    assert kept in [path.read_bytes() for path in folder.databases_set_aside(tmp_path / "two")]
    assert reopened(tmp_path / "two") == ([2], "")


def test_version_1_is_upgraded_without_a_word_and_its_file_is_kept(tmp_path):
    shutil.copy(VERSION_1, tmp_path / FILE_NAME)
    assert reopened(tmp_path) == ([4, 2, 1, 0, 0], "")
    assert (tmp_path / "table.earlier-1.sqlite3").read_bytes() == VERSION_1.read_bytes()


def test_version_3_is_upgraded_with_its_standings_and_the_match_in_play(tmp_path):
    shutil.copy(VERSION_1.with_name("version-3.sqlite3"), tmp_path / FILE_NAME)
    assert reopened(tmp_path) == ([2, 1, 1], "")
    with closing(History(tmp_path)) as held:
        first = ClubStandings().standings(held.connection, Game.GUANDAN)[0]
    assert (first.matches, first.wins, first.deals, first.double_rate) == (1, 1, 2, 0.5)


@pytest.mark.parametrize(("mark", "offset"), [(b"\x78\x9c", 40), (b'"NewMatch"', 1)])
def test_a_flipped_bit_in_version_1_is_mended_from_its_backup(tmp_path, mark, offset):
    (tmp_path / "backups").mkdir()
    for name in (FILE_NAME, "backups/table-000001.sqlite3"):
        shutil.copy(VERSION_1, tmp_path / name)
    raw = bytearray(VERSION_1.read_bytes())
    raw[raw.rindex(mark) + offset] ^= 2
    (tmp_path / FILE_NAME).write_bytes(raw)
    deals, report = reopened(tmp_path)
    assert (deals, "was damaged" in report) == ([4, 2, 1, 0, 0], True)


def numbers(data):
    return [int(path.stem[-6:]) for path in backups.backups(data)]


def test_backups_roll_and_keep_the_last_of_each_recent_day(tmp_path):
    for number in range(1, 14):
        club(tmp_path, FIVE[:1])
        backups.back_up(tmp_path)
        backups.back_up(tmp_path)
        day = 86400 * (1 + min(number, 5) // 2)
        os.utime(backups.backups(tmp_path)[-1], (day, day + number))
    assert numbers(tmp_path) == [1, 3, *range(7, 14)]


def test_no_backup_goes_that_holds_more_than_the_database(tmp_path):
    club(tmp_path / "old")
    backups.back_up(tmp_path / "old")
    with closing(History(tmp_path)) as held:
        (tmp_path / "old" / "backups").rename(tmp_path / "backups")
        for _ in range(backups.LAST_KEPT + 2):
            store_match(held.connection, NAMES, FIVE[:1])
            backups.back_up(tmp_path)
    assert numbers(tmp_path) == [1, *range(4, 11)]


def test_no_backup_goes_while_the_database_is_damaged(tmp_path):
    club(tmp_path, FIVE, FIVE)
    with closing(History(tmp_path)) as held:
        backups.back_up(tmp_path)
        spoil(tmp_path, "matches", where="id = 1")
        for _ in range(backups.LAST_KEPT + 1):
            store_match(held.connection, NAMES, FIVE[:1])
            assert not backups.back_up(tmp_path)
    assert numbers(tmp_path)[0] == 1


def test_a_newer_schema_is_refused_untouched_and_play_is_in_memory(tmp_path):
    club(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / FILE_NAME).read_bytes()
    with closing(History(tmp_path)) as held:
        store_match(held.connection, NAMES, FIVE)
        assert "newer cardtable" in say(held.unsaved, Language.ENGLISH)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_flipped_bit_in_the_version_is_damage_and_no_newer_schema(tmp_path):
    club(tmp_path)
    flip(tmp_path / FILE_NAME, b"SQLite", 62)
    deals, report = reopened(tmp_path)
    assert (deals, "was damaged" in report) == ([5], True)


def test_what_is_played_while_the_folder_cannot_be_made_is_saved_once_it_can(tmp_path):
    (tmp_path / "in the way").touch()
    data = tmp_path / "in the way" / "data"
    with closing(History(data)) as held:
        assert "cannot be written" in say(held.unsaved, Language.ENGLISH)
        store_match(held.connection, NAMES, FIVE)
        data.parent.unlink()
    assert reopened(data) == ([5], "")
