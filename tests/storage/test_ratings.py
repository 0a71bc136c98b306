"""Ratings, seasons and a player's page."""

from contextlib import closing
from datetime import date, datetime

import pytest

from controller.rules.games import Game
from controller.station.scores import ratings as pages
from controller.station.scores.pages import ScorePages
from controller.storage import database
from controller.storage.club_standings import ClubStandings
from controller.storage.log_store import SqliteLogStore
from controller.table.log import Substitute
from controller.tournament.ratings import START, Ratings
from controller.ui.views.ratings import Season, rating_rows, seasons
from harness.bench import Bench
from harness.command import cardtable
from harness.menus import tap_menu
from harness.offline_hall import OfflineHall
from harness.positions import SOUTH
from harness.stored_matches import store_match

NAMES = ("甲", "乙", "丙", "丁")
SOUTH_WINS, EAST_WINS = (0, 2, 1, 3), (1, 3, 0, 2)


@pytest.fixture
def connection():
    return database.in_memory()


def rated(connection, data=None):
    (ratings := Ratings()).follow(ClubStandings(data=data).rated(connection, Game.GUANDAN))
    ratings.advance()
    return ratings.changes


def on(day, connection):
    return SqliteLogStore(connection, lambda: datetime.fromisoformat(f"{day} 12:00").timestamp())


def kiosk(connection):
    bench = Bench(connection=connection)
    bench.station.features.append(ScorePages(bench.station))
    return bench


def test_an_upset_moves_ratings_more_than_an_expected_win(connection):
    for order in (*[SOUTH_WINS] * 4, EAST_WINS):
        store_match(connection, NAMES, [order])
    gains = [each.after - each.before for each in rated(connection)["甲"]]
    assert gains[0] > gains[3] > 0 > gains[4]
    assert -gains[4] > gains[3]


def test_guests_draws_and_substitutes(connection):
    store_match(connection, ("甲", "", "", ""), [EAST_WINS])
    store_match(connection, ("乙", "丙", "", ""), [SOUTH_WINS, EAST_WINS])
    keeper = store_match(connection, NAMES, [SOUTH_WINS] * 3, store := SqliteLogStore(connection))
    keeper.commit(Substitute(SOUTH, "戊", 1))
    store.settle(keeper.match)
    matches = ClubStandings().rated(connection, Game.GUANDAN)
    winners = [m.winner is not None and {*m.sides[m.winner]} for m in matches]
    assert winners == [{""}, False, {"丙", "戊"}]
    assert [sorted(map(max, m.sides)) for m in matches[:2]] == [["", "甲"], ["丙", "乙"]]
    assert "" not in rated(connection)


def test_a_rating_carries_into_the_next_season_and_is_provisional_at_first(connection):
    for day in ["2026-08-31"] * 9 + ["2026-09-01"]:
        store_match(connection, NAMES, [SOUTH_WINS], on(day, connection))
    changes = rated(connection)
    assert [*map(str, seasons(changes, 1)), *map(str, seasons(changes, 9))] == [
        "2026",
        "2026/27",
        "2025/26",
    ]
    old, new = (rating_rows(changes, Season(year, 9))[0] for year in (2025, 2026))
    assert (old.provisional, old.matches, old.change) == (True, 9, old.rating - START)
    assert (new.provisional, new.matches, new.change) == (False, 1, new.rating - old.rating)
    assert Season.of(date(2027, 8, 31), 9) == Season(2026, 9)


def test_a_mended_result_mends_the_ratings_on_the_screen(connection):
    store_match(connection, NAMES, [SOUTH_WINS])
    store_match(connection, ("戊", "己", "庚", "辛"), [SOUTH_WINS])
    table = kiosk(connection)

    def leaders():
        tap_menu(table.station, "ratings")
        return {row[1] for row in table.scene.panel.grid[1:5]} & {*NAMES}

    assert leaders() == {"甲", "丙"}
    tap_menu(table.station, "past", "1", "mend_result", "0", "1", "0", "2")
    assert leaders() == {"乙", "丁"}


def test_a_players_page_has_partners_opponents_and_matches(connection):
    store_match(connection, NAMES, [SOUTH_WINS])
    store_match(connection, NAMES, [SOUTH_WINS])
    store_match(connection, ("甲", "丙", "乙", "戊"), [SOUTH_WINS])
    table = kiosk(connection)
    tap_menu(table.station, "ratings", "player", "0")
    panel = table.scene.panel
    assert (panel.title, panel.tiles[1].value, len(panel.figure.lines[0])) == (
        "甲 · Guandan",
        "3 – 0",
        4,
    )
    tap_menu(table.station, "ratings", "player", "0", "partners")
    assert table.scene.panel.grid[1:] == (("1", "丙", "2", "2", "0"), ("2", "乙", "1", "1", "0"))
    tap_menu(table.station, "ratings", "player", "0", "opponents")
    assert {row[1:3] for row in table.scene.panel.grid[1:]} == {
        ("乙", "2"),
        ("丁", "2"),
        ("丙", "1"),
        ("戊", "1"),
    }
    tap_menu(table.station, "ratings", "player", "0", "matches", "2")
    assert table.scene.panel.key == "sheet"


def test_a_long_history_is_rated_a_little_in_each_pass(connection, monkeypatch):
    monkeypatch.setattr(pages, "MATCHES_A_STEP", 1)
    for _ in range(8):
        store_match(connection, NAMES, [SOUTH_WINS])
    table = kiosk(connection)
    tap_menu(table.station, "ratings")
    assert table.scene.panel.lines == ("Adding up…",)
    table.wait(1)
    assert table.scene.panel.grid[1][4] == "8"


def test_an_event_counts_once_it_is_over(connection, tmp_path):
    night = OfflineHall(tmp_path, "AB", rounds=1)
    night.draw()
    assert rated(connection, tmp_path) == {}
    night.result(1, 1, "5", "3")
    changes = rated(connection, tmp_path)
    assert sorted(own[0].won for own in changes.values()) == [False] * 2 + [True] * 2
    assert changes["A1"][0].after == changes["A2"][0].after != START


def test_the_command_lists_a_season_and_a_player(tmp_path):
    with closing(database.connect(tmp_path / database.FILE_NAME)) as connection:
        store_match(connection, NAMES, [SOUTH_WINS], on("2026-05-01", connection))
    rows = cardtable("ratings", "--json", "--data", tmp_path).lines
    assert [(row["name"], row["season"], row["change"] > 0) for row in rows][1:3] == [
        ("甲", 2026, True),
        ("丁", 2026, False),
    ]
    assert "丙" in cardtable("ratings", "甲", "--data", tmp_path).stdout
    assert cardtable("ratings", "--season", "2020", "--data", tmp_path).exit_code == 2
