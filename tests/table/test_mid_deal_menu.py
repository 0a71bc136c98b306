"""The menu in mid-deal: corrections, undo, claims and fouls."""

from dataclasses import replace

import pytest

from controller.rules.games import PRESETS, Game
from controller.storage.matches import open_log
from controller.table.events import MovesRetracted
from controller.table.log import LookedBack
from controller.ui.forms import Form
from controller.ui.menus.common import CLOSE
from controller.words.text import Text
from harness.bench import Bench
from harness.positions import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    finish,
    guandan_terms,
)


def test_the_new_match_screen_offers_the_takeover_rule_on_its_first_page():
    bench = Bench()
    bench.choose("game", "takeover_gain", "rules", "throws", "done", "start")
    assert bench.match.setup.rules == replace(
        PRESETS[Game.SHENGJI]["standard"], takeover_gain=1, throws=False
    )


def test_a_referee_sets_levels_and_whose_deal_it_is():
    bench = Bench(guandan_terms())
    bench.menu("levels", "9", "J", "1")
    assert (bench.levels, bench.deal.level.code) == ("9J", "J")


def test_one_undo_takes_back_a_play_whose_reading_was_changed():
    bench = Bench.guandan()
    bench.play("S3", "-", "-", "-", "S6 D6 SK DK H2")
    bench.press(SOUTH, "hint")
    bench.press(SOUTH, "hint")
    bench.menu("undo", "yes")
    assert (len(bench.record), bench.deal.turn) == (4, SOUTH)


def test_the_winner_is_worked_out_afresh_after_an_undo():
    bench = Bench.shengji()
    bench.play("S9", "S3", "S4", "SA")
    bench.menu("undo", "yes")
    bench.lift(WEST)
    bench.lay(WEST, "S5")
    assert bench.deal.winners == (SOUTH,)


def test_cards_picked_by_hand_are_not_played_again_when_the_reader_returns():
    bench = Bench.guandan()
    bench.offline.add(SOUTH)
    bench.lay(SOUTH, "SA")
    bench.menu("pick", "0", "add", "A", "S", "done")
    bench.offline.clear()
    bench.play("-", "-", "-", "S3")
    assert bench.record == ["S SA", "E -", "N -", "W -", "S S3"]


def test_mending_an_earlier_play_is_logged_and_keeps_the_later_ones():
    bench = Bench.shengji()
    bench.play("SA", "S3", "S4", "S6", "CA")
    bench.menu("mend_play", "yes", "1", "card:0", "K", "S", "done")
    assert bench.record == ["S SA", "E SK", "N S4", "W S6", "S CA"]
    assert any(entry.changes == (LookedBack(),) for entry in open_log(bench.connection))


def test_plays_that_a_mend_would_lose_are_counted_first_and_undo_brings_them_back():
    bench = Bench.guandan()
    bench.play("S3", "S4", "S5")
    bench.menu("mend_play", "yes", "0", "card:0", "A", "S", "done")
    assert bench.scene.panel.lines[0].endswith(": 2")
    bench.choose("yes")
    assert bench.record == ["S SA"]
    bench.menu("undo", "yes")
    assert len(bench.record) == 3


def test_only_an_opponent_can_confirm_a_claim():
    bench = Bench.shengji()
    bench.menu("claim", "claim:1", seat=EAST)
    bench.press(WEST)
    assert bench.asked == "agree"
    bench.press(NORTH)
    bench.choose("+5", "done", "0")
    assert bench.deal.result.total == 205


def test_a_deal_whose_sensors_go_offline_can_be_finished_as_score_only():
    bench = Bench.guandan()
    bench.play("S3")
    bench.offline.update(range(4))
    bench.menu("score_only", "yes")
    for seat in (WEST, SOUTH, EAST):
        bench.press(seat)
    assert bench.deal.result == finish(3, 0, 1, 2)


def test_a_hint_for_an_unknown_hand_says_what_is_legal():
    bench = Bench.guandan()
    bench.play("S9 D9")
    bench.press(EAST, "hint")
    assert bench.scene.prompt.text == "Pair above 9, any bomb, or pass"


def test_levels_set_in_mid_deal_hold_from_the_next_deal():
    bench = Bench(guandan_terms())
    bench.menu("levels", "9", "2", "0")
    bench.play("S3")
    bench.menu("levels", "A", "2", "0")
    bench.menu("result", "0", "2", "1")
    bench.choose("accept")
    assert (bench.match.scored[0].after.levels[0].code, bench.match.over) == ("Q", False)
    assert (bench.levels, bench.deal.level.code) == ("A2", "A")


def test_an_open_menu_keeps_its_entries_while_the_table_goes_on_following_the_play():
    bench = Bench.guandan()
    bench.press(SOUTH, "hint", held=True)
    first = [choice.label for choice in bench.scene.panel.choices]
    bench.act("S S3; E S4; sweep; E D5")
    assert (bench.asked, bench.plays) == ("menu", ["S S3", "E S4", "E D5"])
    assert [choice.label for choice in bench.scene.panel.choices] == first
    bench.press(SOUTH, "hint", held=True)
    now = [choice.label for choice in bench.scene.panel.choices]
    assert now == [
        "This deal's result is…",
        "A new trick: who leads?",
        "Mend the last play",
        "More",
    ]


def test_a_forgotten_menu_closes_when_play_goes_on_but_a_warning_stays_open():
    bench = Bench.guandan()
    bench.press(SOUTH, "hint", held=True)
    bench.wait(61)
    assert bench.asked == "menu"
    bench.act("S S3; E S4; sweep; E D5")
    assert not bench.asked
    bench.station.menus.follow(Form(Text("The saved scores were damaged"), CLOSE, key="damaged"))
    bench.wait(61)
    bench.act("N D9; sweep; N C3")
    assert bench.asked == "damaged"


def test_a_dialog_about_one_deal_closes_when_the_next_begins():
    bench = Bench.guandan()
    bench.act("S S3; E S5; N S9")
    bench.menu("claim")
    bench.shuffle()
    assert bench.asked == "group:deal"


@pytest.mark.parametrize("game", ["guandan", "shengji"])
def test_the_players_say_who_leads_a_new_trick(game):
    bench = getattr(Bench, game)()
    bench.act("S SK; E SA")
    bench.menu("lead", "3")
    bench.act("sweep; W C3; S C4")
    assert bench.plays[-2:] == ["W C3", "S C4"]
    assert len(bench.deal.trick) == 2


def test_undo_names_the_play_and_its_cards_are_ignored_until_confirmed():
    bench = Bench.shengji()
    bench.play("S9", "SA")
    bench.press(EAST, "pass", held=True)
    assert bench.scene.panel.lines == ("East  ♠A",)
    bench.press(EAST, wait=3)
    assert (bench.record, bench.heard(MovesRetracted)) == (["S S9"], [MovesRetracted(1, True)])
    bench.press(EAST)
    assert bench.record == ["S S9", "E SA"]


def test_each_undo_takes_back_one_play_however_often_the_table_amended_it():
    bench = Bench.guandan()
    bench.act("S S3 D3; E S4; E D4; W S9 D9")
    for left in (2, 1, 0):
        bench.menu("undo", "yes")
        assert len(bench.plays) == left


def test_a_button_held_by_mistake_does_not_swallow_the_next_seats_press():
    bench = Bench.guandan()
    bench.play("S3")
    bench.press(EAST, "pass", held=True)
    bench.lay(NORTH, "S9")
    bench.press(NORTH)
    assert (bench.record, bench.asked) == (["S S3", "E -", "N S9"], None)


def test_a_mended_play_survives_later_plays_and_a_restart():
    bench = Bench.guandan(camera=True)
    bench.act("S S8")
    bench.menu("mend_last", "card:0", "3", "D", "done")
    bench.act("E S5")
    bench.restart()
    assert (bench.record, bench.asked) == (["S D3", "E S5"], None)


def test_a_player_can_be_declared_out_whatever_the_table_has_counted():
    bench = Bench.guandan()
    bench.play("S3", "S4")
    bench.menu("out", "0")
    assert bench.scene.panel.title == "South is out, and 1st?"
    bench.choose("yes")
    assert bench.deal.out == (SOUTH,)


def after_a_revoke():
    """Return a bench at which East did not follow spades, and has now played one."""
    bench = Bench.shengji()
    bench.play("SA", "H3", "S3", "S4")
    bench.sweep()
    bench.play("CA", "S9")
    return bench


def test_a_foul_can_be_settled_by_adjusting_the_points():
    bench = after_a_revoke()
    bench.menu("foul")
    assert bench.scene.panel.title == "East broke a rule in trick 1"
    bench.choose("adjust", "-20", "done")
    assert (bench.asked, bench.deal.points, bench.deal.turn) == (None, -20, NORTH)


def test_the_players_may_go_back_to_a_foul_and_the_cards_lying_there_are_not_replayed():
    bench = after_a_revoke()
    bench.menu("foul", "go_back", "yes")
    bench.wait(3)
    assert bench.record == ["S SA"]


@pytest.mark.parametrize(
    "body", ["'junk'", "replace(body, 'S4', 'C2')"], ids=["unreadable", "illegal"]
)
def test_a_log_that_does_not_replay_resumes_from_the_last_good_move(body):
    bench = Bench.guandan(camera=True)
    bench.act("S S3; E S4; N S5")
    last = "(SELECT max(id) FROM entries)"
    bench.connection.execute(f"UPDATE entries SET body = {body} WHERE id = {last} - 1")
    bench.restart()
    assert bench.asked == "cannot_replay"
    bench.choose("resume")
    bench.restart()
    assert (bench.record, bench.asked) == (["S S3"], None)
