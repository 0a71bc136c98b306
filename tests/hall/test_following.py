"""A table under the hall's orders, with the network left out."""

import pytest

from controller.rules.games import Game
from controller.station.hall_client import orders
from controller.storage.club_standings import ClubStandings
from controller.table.commands import EnterScore, SetClock
from controller.tournament import changes
from controller.tournament.fixtures import order_for, place_of
from harness.bench import Bench
from harness.menus import tap_menu
from harness.offline_hall import OfflineHall
from harness.positions import SOUTH, finish


class Joined(Bench):
    def __init__(self, night, **config):
        super().__init__(**config)
        self.night = night
        night.draw()
        night.devices.close()
        night.hall.listeners.clear()
        night.hall.current.commit(changes.Connect(1, changes.TableLogin("user", "hash")))
        self.obey()

    def obey(self):
        for _ in range(2):
            for command in orders.steps(self.table, order_for(self.night.event, 1, self.night.now)):
                self.station.send(command)
        report = orders.report_of(self.match)
        if report and report.sheet != self.night.sheet():
            self.night.hall.current.commit(changes.SetSheet(place_of(report.fixture), report.sheet))

    def menu(self, key):
        tap_menu(self.station, key, now=self.now)
        return self.scene.prompt.text


@pytest.fixture
def table(tmp_path):
    return Joined(OfflineHall(tmp_path, rounds=2, minutes=50))


def test_it_is_given_its_players_and_has_no_hints_and_no_say_in_its_levels(table):
    assert table.match.setup.players == ("A1", "C1", "A2", "C2")
    table.press(SOUTH, "hint")
    assert (table.scene.prompt.text, table.table.view.hint) == ("Hints are off in this event", None)
    for key in ("levels", "players", "abandon"):
        assert table.menu(key) == "In an event, ask the organiser for that"


def test_it_follows_a_swap_lateness_and_its_undo_and_a_foul(table):
    night = table.night
    night.desk("swap", 1, one="A", other="B")
    night.desk("late", 1, 1, late2="on")
    table.obey()
    assert (table.match.setup.players[0], table.levels, table.deal.level.code) == ("B1", "23", "3")
    night.undo_last()
    table.obey()
    assert table.levels == "22"
    night.desk("foul", 1, 1, who="C")
    table.obey()
    table.obey()
    assert (table.levels, table.deal.payments, night.sheet().levels) == ("52", (), (5, 2))


def test_one_that_joins_in_mid_match_goes_on_from_the_phones_score(tmp_path):
    night = OfflineHall(tmp_path, rounds=2)
    night.draw()
    night.desk("late", 1, 1, late1="on")
    night.tap(night.slip(), 0, 2)
    night.desk("foul", 1, 1, who="A")
    table = Joined(night, has_sensors=False)
    assert (table.levels, len(table.match.scored), night.sheet().levels) == ("56", 2, (5, 6))
    night.desk("foul", 1, 1, who="C")
    called = len(night.hall.current.file.entries) - 1
    table.obey()
    assert night.sheet().levels == (8, 6)
    night.desk("undo", called, action="yes")
    table.obey()
    assert night.sheet().levels == (5, 6)


def test_the_halls_clock_ends_its_match_which_counts_only_in_the_hall(table):
    table.station.send(SetClock(50 * 60))
    table.station.send(EnterScore(finish(0, 2, 1, 3)))
    table.obey()
    assert (table.match.over, table.night.sheet().over) == (True, True)
    assert ClubStandings().standings(table.connection, Game.GUANDAN) == []


def test_a_forfeit_ends_its_match_and_the_undo_of_that_begins_it_again(table):
    table.night.desk("late", 1, 1, late1="on", start="forfeit")
    table.obey()
    assert table.match.abandoned
    table.night.undo_last()
    table.obey()
    assert table.deal


def test_a_round_is_in_play_until_the_next_is_drawn_or_the_event_ends(table):
    night, first = table.night, table.match.setup.fixture

    def in_play(fixture):
        return orders.is_round_in_play(order_for(night.event, 1, night.now), fixture)

    assert in_play(first)
    for number in (1, 2):
        night.result(1, number, "5", "3")
    night.draw()
    table.obey()
    assert (in_play(first), in_play(table.match.setup.fixture)) == (False, True)
    night.send(night.ask("form", "end"), "yes")
    assert not in_play(table.match.setup.fixture)
