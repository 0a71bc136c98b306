"""Everything here is done with the three buttons alone."""

from dataclasses import replace

import pytest

from controller.rules.cards import Suit
from controller.rules.deal import Stage
from controller.rules.games import PRESETS, Game
from controller.rules.moves import Way
from controller.rules.results import Points
from controller.rules.seats import Team
from controller.store.matches import open_log
from controller.table.commands import Tick
from controller.table.events import MovesRetracted
from controller.table.log import LookedBack
from tests.bench import Bench
from tests.helpers import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    cards,
    draws,
    filled,
    finish,
    guandan_terms,
    shengji_terms,
)


def score_only(*choices):
    bench = Bench(has_sensors=False)
    bench.choose(*choices, "start")
    return bench


def go_out(bench, *seats):
    for seat in seats:
        bench.press(seat)
    bench.choose("accept")


def test_the_new_match_screen_shows_the_takeover_rule_on_its_face():
    bench = Bench()
    bench.choose("game", "takeover_gain", "rules", "throws", "done", "start")
    assert bench.match.setup.rules == replace(
        PRESETS[Game.SHENGJI]["standard"], takeover_gain=1, throws=False
    )


def test_a_whole_guandan_match_is_scored_with_no_reader():
    bench = score_only()
    for _ in range(4):
        go_out(bench, SOUTH, NORTH, EAST)
    assert bench.levels == "A2"
    assert bench.scene.panel.lines == ("West pays South · East pays North",)
    for seat in (NORTH, EAST, SOUTH):
        bench.press(seat)
    bench.choose("accept")
    assert (bench.asked, bench.match.winner) == ("match_over", Team.SOUTH_NORTH)


def test_shengji_is_scored_by_band_or_by_exact_points():
    bench = score_only("game")
    bench.choose("1", "40", "accept", "exact", "+20", "+20", "+5", "done", "accept")
    assert [scored.result for scored in bench.match.scored] == [
        Points(EAST, 40, banded=True),
        Points(WEST, 125),
    ]
    assert bench.levels == "33"


def test_mending_an_old_result_adds_the_levels_up_again_and_keeps_later_deals():
    bench = score_only()
    go_out(bench, SOUTH, NORTH, EAST)
    go_out(bench, SOUTH, EAST, WEST)
    bench.menu("mend_result", "0", "1", "3", "0")
    assert bench.levels == "35"
    assert bench.match.scored[1].deal_log.start.terms.level.code == "5"


def test_a_referee_sets_levels_and_whose_deal_it_is():
    bench = Bench(guandan_terms())
    bench.menu("levels", "9", "J", "1")
    assert (bench.levels, bench.deal.level.code) == ("9J", "J")


def test_abandoning_needs_a_confirmation():
    bench = score_only()
    bench.menu("abandon")
    bench.press(SOUTH)
    assert not bench.match.over
    bench.choose("abandon", "yes")
    assert (bench.match.over, bench.match.winner) == (True, None)


def test_a_round_of_fixed_length_goes_to_the_higher_level():
    bench = score_only("length")
    for seats in [(EAST, WEST, SOUTH), *[(SOUTH, EAST, WEST)] * 2]:
        go_out(bench, *seats)
    assert not bench.match.over
    go_out(bench, SOUTH, EAST, WEST)
    assert (bench.match.over, bench.match.winner, bench.levels) == (True, None, "55")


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
    bench.choose("+5", "done", "2")
    assert bench.deal.result.total == 205


def test_a_dead_sensor_does_not_end_the_deal():
    bench = Bench.guandan()
    bench.play("S3")
    bench.offline.update(range(4))
    bench.menu("score_only", "yes")
    for seat in (WEST, SOUTH, EAST):
        bench.press(seat)
    assert bench.deal.result == finish(3, 0, 1, 2)


def test_two_returns_are_shown_together():
    bench = Bench(guandan_terms(previous=finish(0, 2, 1, 3)))
    bench.play("SA", "SK", "S3")
    assert bench.scene.places[SOUTH].cards == ()
    bench.play("S4")
    assert [bench.scene.places[seat].cards[0].rank for seat in (SOUTH, NORTH)] == ["3", "4"]


def test_tribute_may_be_done_by_hand():
    bench = Bench(guandan_terms(previous=finish(0, 1, 2, 3)))
    bench.press(WEST, "pass")
    bench.choose("by_hand", "3")
    assert (bench.deal.stage, bench.deal.turn) == (Stage.PLAY, WEST)


def test_bids_are_shown_or_picked_and_the_banker_closes_them():
    bench = Bench(shengji_terms(banker=None))
    for _ in range(2):
        bench.lay(EAST, "H2")
        bench.press(EAST)
    assert bench.deal.bid.cards == cards("H2 H2")
    bench.press(NORTH, "hint")
    bench.choose("2", "LJLJ")
    bench.wait(3)
    bench.press(NORTH)
    assert (bench.deal.stage, bench.deal.banker, bench.deal.trump) == (Stage.BURYING, NORTH, None)


@pytest.mark.parametrize(
    ("rule", "key", "stage"), [("redeal", "yes", Stage.BIDDING), ("turn_kitty", "D", Stage.BURYING)]
)
def test_nobody_bids(rule, key, stage):
    bench = Bench(shengji_terms(no_bid=rule))
    start = bench.match.deal_log.start
    bench.press(SOUTH, "pass")
    bench.choose(key)
    assert bench.deal.stage is stage
    assert (bench.match.deal_log.start is start) == (rule == "turn_kitty")


def test_dealing_shows_counts_and_a_misdealt_card_can_be_handed_on():
    bench = Bench(guandan_terms(), Way.TRACKED)
    hands = filled(27, "SA", "", "", "")
    bench.decide(*draws(hands)[1:])
    ace = bench.lay(EAST, "SA")
    assert (bench.asked, bench.scene.places[EAST].count, bench.scene.places[EAST].cards) == (
        "misdeal",
        "28/27",
        (),
    )
    bench.lying[EAST], bench.lying[SOUTH] = [], ace
    bench.wait(2)
    assert (bench.asked, bench.deal.stage) == (None, Stage.PLAY)
    assert "SA" in bench.deal.hands[SOUTH].known


def test_a_card_that_two_pads_read_equally_is_dealt_once():
    bench = Bench(guandan_terms(), Way.TRACKED)
    bench.lying[EAST] = bench.lay(SOUTH, "SA", wait=0)
    bench.wait(3)
    assert len(bench.match.steps) == 1


def test_a_hand_with_a_missed_card_becomes_partly_unknown():
    bench = Bench(guandan_terms(), Way.TRACKED)
    bench.decide(*draws(filled(27, "SA", "", "", ""))[1:])
    bench.press(SOUTH)
    bench.choose("play_on")
    assert [hand.complete for hand in bench.deal.hands] == [False, True, True, True]
    bench.play("SA")
    assert bench.record == ["S SA"]


def test_one_dealing_pad_follows_the_turn_order():
    bench = Bench(guandan_terms(leader=NORTH), Way.TRACKED, dealing_pad=True)
    for text in ("S3", "S4", "S5"):
        bench.lay(4, text)
        bench.lift(4)
    assert [hand.known for hand in bench.deal.hands] == [cards("S5"), (), cards("S3"), cards("S4")]


def test_a_bid_can_be_made_during_the_draw():
    bench = Bench(shengji_terms(banker=None), Way.TRACKED)
    bench.lay(WEST, "C2")
    bench.press(WEST)
    assert (bench.deal.stage, bench.deal.trump, bench.deal.hands[WEST].count) == (
        Stage.DEALING,
        Suit.CLUBS,
        1,
    )


def test_a_hint_for_an_unknown_hand_says_what_is_legal():
    bench = Bench.guandan()
    bench.play("S9 D9")
    bench.press(EAST, "hint")
    assert bench.scene.prompt.text == "Pair above 9, any bomb, or pass"


def test_score_only_has_nothing_to_start_and_an_uncontested_result_stands():
    bench = score_only()
    for _ in range(2):
        for seat in (NORTH, EAST, WEST):
            bench.press(seat)
        bench.wait(21)
    assert (bench.levels, bench.asked) == ("42", "go_out")


def test_a_seat_that_moves_the_highlight_chooses_what_it_is_on():
    bench = score_only()
    bench.choose("2")
    assert bench.deal.out == (NORTH,)
    bench.press(EAST)
    assert bench.deal.out == (NORTH, EAST)


def test_levels_set_in_mid_deal_hold_from_the_next_deal():
    bench = Bench(guandan_terms())
    bench.menu("levels", "9", "2", "0")
    bench.play("S3")
    bench.menu("levels", "A", "2", "0")
    bench.menu("result", "0", "2", "1")
    bench.choose("accept")
    assert (bench.match.scored[0].after.levels[0].code, bench.match.over) == ("Q", False)
    assert (bench.levels, bench.deal.level.code) == ("A2", "A")


def test_the_time_limit_is_kept_across_a_restart_and_the_deal_is_finished():
    bench = score_only("preset")
    bench.press(EAST)
    for second in range(0, 69 * 60 + 8, 4):
        bench.station.send(Tick(bench.now + second))
    bench.now += 69 * 60 + 8
    bench.press(SOUTH)
    bench.restart()
    assert "1 min left" in bench.scene.header.subtitle
    bench.wait(70)
    bench.press(WEST)
    bench.choose("accept")
    assert bench.match.winner is Team.EAST_WEST


def test_the_menu_keeps_its_places_and_never_stops_the_watching():
    bench = Bench.guandan()
    bench.press(SOUTH, "hint", held=True)
    first = [choice.label for choice in bench.scene.panel.choices]
    assert first[:2] == ["This deal's result is…", "A new trick: who leads?"]
    bench.act("S S3; E S4; sweep; E D5")
    assert (bench.asked, bench.plays) == ("menu", ["S S3", "E S4", "E D5"])
    bench.press(SOUTH, "hint", held=True)
    assert [choice.label for choice in bench.scene.panel.choices] == first


def test_a_dialog_about_one_deal_closes_when_the_next_begins():
    bench = Bench.guandan()
    bench.act("S S3")
    bench.menu("claim")
    bench.shuffle()
    assert bench.asked == "menu"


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


def test_undo_takes_back_a_result_although_the_next_deal_has_begun():
    bench = score_only()
    go_out(bench, SOUTH, EAST, WEST)
    bench.menu("undo", "yes")
    assert (bench.levels, bench.asked) == ("22", "result")


def test_a_button_held_by_mistake_does_not_swallow_the_next_seats_press():
    bench = Bench.guandan()
    bench.play("S3")
    bench.press(EAST, "pass", held=True)
    bench.lay(NORTH, "S9")
    bench.press(NORTH)
    assert (bench.record, bench.asked) == (["S S3", "E -", "N S9"], None)


def test_a_mended_play_stays_mended():
    bench = Bench.guandan(camera=True)
    bench.act("S S8")
    bench.menu("mend_last", "card:0", "3", "D", "done")
    bench.act("E S5")
    bench.restart()
    assert (bench.record, bench.asked) == (["S D3", "E S5"], None)


def test_a_player_who_is_out_is_believed():
    bench = Bench.guandan()
    bench.play("S3", "S4")
    bench.menu("out", "0")
    assert bench.scene.panel.title == "South is out, and 1st?"
    bench.choose("yes")
    assert bench.deal.out == (SOUTH,)


def revoked():
    bench = Bench.shengji()
    bench.play("SA", "H3", "S3", "S4")
    bench.sweep()
    bench.play("CA", "S9")
    return bench


def test_a_foul_that_was_called_can_be_paid_for():
    bench = revoked()
    bench.menu("foul")
    assert bench.scene.panel.title == "East broke a rule in trick 1"
    bench.choose("adjust", "-20", "done")
    assert (bench.asked, bench.deal.points, bench.deal.turn) == (None, -20, NORTH)


def test_the_players_may_go_back_to_a_foul_and_the_cards_lying_there_are_not_replayed():
    bench = revoked()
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
