"""Nothing lost while the table plays: writes that fail or are torn, and files of version 1."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from controller.rules.games import Game
from controller.rules.moves import Pass
from controller.station.hints.advisor import InlineAdvisor
from controller.station.main_loop import run_once
from controller.station.station import Station
from controller.storage import database, folder
from controller.storage.club_standings import ClubStandings
from controller.storage.database import FILE_NAME, StoreError
from controller.storage.history import History
from controller.storage.log_store import SqliteLogStore
from controller.storage.matches import open_log, stored_matches
from controller.table.config import TableConfig
from controller.table.match_log import replay
from controller.words.translation import Language
from display import inputs
from harness.bench import Bench
from harness.positions import NORTH, SOUTH, guandan_terms

NAMES = ("甲", "乙", "丙", "丁")
# Two matches, so that the first is packed away.
EVENING = ["length", "start", *["0", "2", "1", "accept"] * 4, "new", "start", "1"]


class Failing(sqlite3.Connection):
    """Its `fails_at`th write or commit fails, as on a full disk."""

    writes, fails_at = 0, None

    def _count(self):
        self.writes += 1
        if self.writes == self.fails_at:
            raise sqlite3.OperationalError("disk I/O error")

    def execute(self, sql, *values):
        if not sql.lstrip().startswith(("SELECT", "PRAGMA")):
            self._count()
        return super().execute(sql, *values)

    def __exit__(self, kind, *rest):
        try:
            if kind is None:
                self._count()
        except sqlite3.Error:
            self.rollback()
            raise
        return super().__exit__(kind, *rest)


def station_on(connection):
    return Station(
        SqliteLogStore(connection),
        TableConfig(lambda: SOUTH, has_sensors=False),
        Language.ENGLISH,
        InlineAdvisor(),
    )


def play_evening(fails_at, answer):
    connection = sqlite3.connect(":memory:", factory=Failing)
    database.in_memory().backup(connection)
    connection.fails_at, station = fails_at, station_on(connection)
    for second, key in enumerate(EVENING):
        before = station.table.match
        station.menus.choose(key)
        if station.scene().panel.key == "cannot_save":
            assert station.table.match is before, "what was not saved is not shown"
            station.menus.choose(answer)
        station.step(11.0 * second)
    assert not station.store.behind
    return connection.writes, [stored.match for stored in stored_matches(connection)]


@pytest.mark.parametrize("answer", ["retry", "play_on"])
def test_each_write_failing_in_turn_loses_nothing(answer):
    writes, expected = play_evening(None, answer)
    assert (writes > 40, len(expected)) == (True, 2)
    for fails_at in range(1, writes + 1):
        assert play_evening(fails_at, answer)[1] == expected


def test_a_full_disk_is_named_and_play_goes_on_in_memory_until_there_is_room(tmp_path):
    connection = database.connect(tmp_path / FILE_NAME)
    bench = Bench(guandan_terms(), connection=connection)
    connection.execute("PRAGMA max_page_count = 1")
    for rank in "3456789TJQKA":
        bench.play(f"S{rank}", "-", "-", "-")
    assert len(bench.record) == 48, "nobody has to answer anything"
    assert bench.scene.warning == "Play is not being saved"
    bench.menu("levels", "5", "5", "0")
    assert bench.asked is None
    assert bench.station.store.behind
    connection.execute("PRAGMA max_page_count = 1000")
    bench.station.store.catch_up()
    assert replay(open_log(connection)) == bench.log


def test_the_commit_comes_before_the_screen(tmp_path):
    connection, happened = database.connect(tmp_path / FILE_NAME), []

    class Screen:
        def poll(self, now):
            return [inputs.Choose("start")]

        def show(self, scene):
            happened.append(scene.panel.key)

    station = station_on(connection)
    connection.set_trace_callback(happened.append)
    run_once(station, Screen(), 0)
    assert [each for each in happened if "PRAGMA" not in each][-2:] == ["COMMIT", "go_out"]
    assert [
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("journal_mode", "synchronous")
    ] == ["wal", 2]


def test_a_torn_end_of_the_write_ahead_log_loses_only_the_action_being_written(tmp_path):
    live = tmp_path / "live" / FILE_NAME
    bench = Bench(guandan_terms(), connection=database.connect(live))
    bench.play("S3", "S4")
    bench.wait(2)
    before, whole_before = bench.log, Path(f"{live}-wal").stat().st_size
    bench.decide(Pass(NORTH))
    log = Path(f"{live}-wal").read_bytes()
    tears = [log[:cut] for cut in range(whole_before, len(log), 509)] + [
        log[:-300] + bytes(range(100)) * 3
    ]
    for number, torn in enumerate([*tears, log]):
        data = tmp_path / str(number)
        data.mkdir()
        shutil.copy(live, data)
        (data / f"{FILE_NAME}-wal").write_bytes(torn)
        opened = History(data)
        assert not opened.report
        assert replay(open_log(opened.connection)) == (bench.log if torn is log else before)


def test_the_lock_is_free_again_once_closed(tmp_path):
    with closing(folder.lock(tmp_path)), pytest.raises(StoreError, match="already running"):
        folder.lock(tmp_path)
    folder.lock(tmp_path).close()


def test_a_database_of_version_1_opens_whole(tmp_path):
    """Never regenerate the fixture: it stands for what users have stored."""
    shutil.copy(Path(__file__).with_name("version-1.sqlite3"), tmp_path / FILE_NAME)
    connection = History(tmp_path).connection
    matches = [stored.match for stored in stored_matches(connection)]
    found = [
        (
            m.setup.game,
            m.setup.mode,
            len(m.scored),
            m.over,
            "".join(level.code for level in m.standing.levels),
        )
        for m in matches
    ]
    assert found == [
        ("guandan", "tracked", 4, True, "KJ"),
        ("shengji", "tracked", 2, True, "35"),
        ("shengji", "score_only", 1, True, "32"),
        ("guandan", "watched", 0, True, "22"),
        ("guandan", "watched", 0, False, "22"),
    ]
    assert all(
        len(s.deal_log.states()) == len(s.deal_log.steps) + 1 for m in matches for s in m.scored
    )
    assert (matches[-1].deal.turn, len(matches[-1].deal.actions)) == (3, 3)
    assert [
        row.matches for row in ClubStandings().standings(connection, Game.SHENGJI, False, False)
    ] == [2] * 4
