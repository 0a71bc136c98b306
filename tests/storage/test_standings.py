import pytest

from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.rules.results import Points
from controller.station.hints.advisor import InlineAdvisor
from controller.station.scores.pages import IDLE_SECONDS, ScorePages
from controller.station.station import Station
from controller.station.system.clock_jumps import ClockJumpDetector
from controller.storage import database
from controller.storage.club_standings import ClubStandings
from controller.storage.log_store import SqliteLogStore
from controller.storage.matches import stored_matches
from controller.storage.roster import add_players, roster
from controller.storage.standings import MatchPoints, rebuild
from controller.table.commands import EnterScore, StartMatch
from controller.table.config import TableConfig
from controller.table.log import NewMatch
from controller.words.translation import Language
from display.inputs import Choose, PushButton, Typed
from harness.menus import tap_menu
from harness.positions import EAST, HOME, SOUTH, finish
from harness.stored_matches import store_match

NAMES = ("甲", "乙", "丙", "丁")


@pytest.fixture
def connection():
    return database.in_memory()


def table(connection, game=Game.GUANDAN, tonight=False, pairs=False, worth=(2, 1, 0)):
    return {
        "".join(row.names): row
        for row in ClubStandings(MatchPoints(*worth)).standings(connection, game, tonight, pairs)
    }


def test_players_and_pairs_add_up(connection):
    store_match(connection, NAMES, [(0, 2, 1, 3), (2, 1, 3, 0)])
    store_match(connection, ("丙", "乙", "甲", ""), [(1, 0, 2, 3), (0, 1, 3, 2)])
    first = table(connection, worth=(3, 1, -1))["甲"]
    assert (first.matches, first.wins, first.match_points, first.level_difference) == (2, 1, 4, 4)
    assert (first.first_rate, first.double_rate) == (0.25, 0.25)
    assert table(connection, worth=(3, 1, -1))["丁"].match_points == -1
    pairs = table(connection, pairs=True)
    assert list(pairs) == ["丙甲", "丁乙"]
    assert (pairs["丙甲"].matches, pairs["丙甲"].first_rate, pairs["丁乙"].level_difference) == (
        2,
        0.75,
        -4,
    )


def test_points_as_attackers_leave_out_deals_known_only_by_band(connection):
    store_match(
        connection, NAMES, [Points(SOUTH, 60), Points(SOUTH, 80, banded=True), Points(EAST, 25)]
    )
    rows = table(connection, Game.SHENGJI)
    assert (rows["乙"].attack_points, rows["甲"].attack_points, rows["甲"].first_rate) == (
        60,
        25,
        None,
    )


@pytest.mark.parametrize(
    ("hours", "restart", "tonight"),
    [(1, True, 2), (24, True, 1), (-9999, True, 1), (9999, False, 2)],
)
def test_tonight_outlasts_a_restart_and_a_jump_of_the_clock(connection, hours, restart, tonight):
    now = [1e9]
    store = SqliteLogStore(connection, lambda: now[0])
    store_match(connection, NAMES, [(0, 2, 1, 3)], store)
    now[0] += hours * 3600
    store_match(
        connection,
        NAMES,
        [(0, 2, 1, 3)],
        SqliteLogStore(connection, lambda: now[0]) if restart else store,
    )
    assert (table(connection, tonight=True)["甲"].matches, table(connection)["甲"].matches) == (
        tonight,
        2,
    )


@pytest.mark.parametrize("asleep", [False, True])
def test_a_match_left_for_a_week_is_no_part_of_tonight(connection, asleep):
    now = [1e9]

    def opened():
        return SqliteLogStore(connection, lambda: now[0], lambda: now[0])

    store_match(connection, NAMES, [(0, 2, 1, 3)], store := opened())
    station = kiosk(connection, store=store)
    tap(station, "new", "start")
    now[0] += 7 * 24 * 3600
    station = station if asleep else kiosk(connection, store=opened())
    tap_menu(station, "abandon", "yes")
    store_match(connection, NAMES, [(0, 2, 1, 3)], station.store)
    assert (table(connection, tonight=True)["甲"].matches, table(connection)["甲"].matches) == (
        1,
        2,
    )


def test_the_minutes_run_on_while_the_table_is_off(connection):
    now = [1e9]
    station = kiosk(connection, store=SqliteLogStore(connection, lambda: now[0]))
    station.send(
        StartMatch(NewMatch(Game.GUANDAN, HOME, TrackingMode.SCORE_ONLY, NAMES, minutes=30))
    )
    now[0] += 31 * 60
    station = kiosk(connection, store=SqliteLogStore(connection, lambda: now[0]))
    station.step(0)
    station.send(EnterScore(finish(0, 2, 1, 3)))
    assert station.view.match.over


def test_a_name_in_other_capitals_is_the_same_player(connection):
    add_players(connection, ["Amy"])
    tap(kiosk(connection), "players", "0", Typed("amy"), "done", "start")
    assert (roster(connection), next(stored_matches(connection)).match.players[0]) == (
        ["Amy"],
        "Amy",
    )


def test_the_standings_can_be_rebuilt_from_the_logs(connection):
    for order in [(0, 2, 1, 3), (1, 0, 2, 3), (3, 1, 0, 2)]:
        store_match(connection, NAMES, [order])
    before = table(connection)
    with connection:
        connection.execute("DELETE FROM shares")
    rebuild(connection)
    assert table(connection) == before != {}


def kiosk(connection, pictures=None, store=None):
    config = TableConfig(
        lambda: SOUTH,
        roster=lambda: roster(connection),
    )
    store = store or SqliteLogStore(connection)
    station = Station(store, config, Language.ENGLISH, InlineAdvisor())
    station.features.append(ScorePages(station, pictures=pictures))
    return station


def tap(station, *keys):
    for key in keys:
        station.handle_input(Choose(key) if isinstance(key, str) else key, 0)
        station.step(0)


def test_a_correction_and_an_undo_flow_through_to_the_standings(connection):
    store_match(connection, NAMES, [(0, 2, 1, 3)])
    station = kiosk(connection)
    tap(station, "menu", "mend_result", "0", "1", "0", "2")
    assert [name for name, row in table(connection).items() if row.wins] == ["丁", "乙"]
    tap(station, PushButton("pass", held=True), "yes", PushButton("pass", held=True), "yes")
    assert table(connection) == {}


def test_an_undo_just_before_the_plug_is_pulled_still_leaves_the_standings(connection):
    store_match(connection, NAMES, [(0, 2, 1, 3)])
    station = kiosk(connection)
    station.handle_input(PushButton("pass", held=True), 0)
    station.handle_input(Choose("yes"), 0)
    kiosk(connection).step(0)
    assert table(connection) == {}


def test_names_are_picked_or_typed_for_each_seat(connection):
    add_players(connection, ["甲"])
    station = kiosk(connection)
    tap(
        station, "players", "0", "name:甲", "1", Typed(" 𠀀  x "), "2", Typed("甲"), "done", "start"
    )
    assert next(stored_matches(connection)).match.setup.players == ("", "𠀀 x", "甲", "")


def test_an_idle_kiosk_shows_the_standings_until_a_press(connection):
    store_match(connection, NAMES, [(0, 2, 1, 3)])
    station = kiosk(connection)
    for now in (0, IDLE_SECONDS + 1):
        station.step(now)
    assert station.scene().panel.title == "Guandan · Tonight · Players"
    station.handle_input(PushButton("play"), IDLE_SECONDS + 5)
    assert station.scene().panel.key == "match_over"


def test_a_result_picture_is_saved(connection, tmp_path):
    store_match(connection, NAMES, [(0, 2, 1, 3)])
    tap(kiosk(connection, tmp_path / "pictures"), "menu", "sheet", "picture")
    assert (tmp_path / "pictures" / "result-1.png").read_bytes().startswith(b"\x89PNG")


def test_a_clock_that_jumps_is_told_of(connection):
    station, wall = kiosk(connection), [1e9]
    station.features.append(ClockJumpDetector(station, lambda: wall[0]))
    station.step(0)
    assert station.scene().prompt.text == ""
    wall[0] += 86400
    station.step(1)
    assert station.scene().prompt.text == "The clock has changed"
