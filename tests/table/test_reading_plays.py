"""Cards on the pads and presses of the buttons, as real players make them."""

import pytest

from controller.rules.deal import Stage
from controller.rules.moves import Kind
from controller.table.buttons import Buttons
from controller.table.events import Button, Scan, Sighting
from controller.table.log import Rewrite
from controller.table.tuning import CAMERA
from tests.helpers import EAST, NORTH, SOUTH, WEST, Bench, cards, guandan_terms


@pytest.fixture
def bench():
    return Bench.guandan()


def test_rfid_shows_the_count_but_no_face_before_the_press(bench):
    bench.lay(SOUTH, "S3 D3")
    place = bench.scene.places[SOUTH]
    assert (place.laid, place.laid_cards, place.cards) == (2, (), ())
    bench.press(SOUTH, wait=0)
    assert bench.scene.places[SOUTH].caption == "Pair 3"


def test_a_press_that_comes_early_waits_for_the_cards(bench):
    bench.press(SOUTH, wait=0.5)
    bench.lay(SOUTH, "S3", wait=0.2)
    bench.lay(SOUTH, "D3")
    assert bench.record == ["S D3 S3"]


def test_a_card_within_two_seconds_amends_the_play(bench):
    bench.lay(SOUTH, "S3 D3 C3 H3 S3", hidden=1)
    bench.press(SOUTH)
    bench.spread()
    assert bench.deal.top.reading.size == 5


def test_a_later_card_is_not_part_of_the_play(bench):
    bench.play("S3")
    bench.wait(2)
    bench.lay(SOUTH, "D3")
    assert bench.record == ["S S3"]


def test_spreading_and_pressing_again_amends_it_however_late(bench):
    bench.lay(SOUTH, "S3 D3", hidden=1)
    bench.press(SOUTH, wait=5)
    bench.spread()
    bench.press(SOUTH)
    assert bench.record == ["S D3 S3"]


def test_a_refusal_has_the_play_before_it_looked_at_again(bench):
    bench.lay(SOUTH, "S3 D3", hidden=1)
    bench.press(SOUTH, wait=5)
    bench.play("S4 D4")
    assert bench.scene.prompt.seats == (EAST, SOUTH)
    bench.spread()
    assert bench.record == ["S D3 S3", "E D4 S4"]


def test_leftovers_are_not_new_even_in_another_zone(bench):
    bench.play("S3", "-", "-", "-", "S3")
    bench.lying[EAST] += bench.lying[SOUTH][:1]
    bench.play("S4")
    assert bench.record[-2:] == ["S S3", "E S4"]


def test_a_neighbours_tag_that_strays_now_and_then_is_ignored(bench):
    stray = bench.lay(EAST, "SK")[0]
    bench.lay(SOUTH, "S3")
    for _ in range(4):
        bench.lying[SOUTH].append(stray)
        bench.wait(0.1)
        bench.lying[SOUTH].remove(stray)
        bench.wait(0.2)
    bench.press(SOUTH)
    assert bench.record == ["S S3"]


def test_a_later_seat_implies_the_passes_and_one_press_gives_the_turn_back(bench):
    bench.play("S3")
    bench.lay(WEST, "S9")
    bench.press(WEST)
    assert bench.record == ["S S3", "E -", "N -", "W S9"]
    assert bench.scene.places[EAST].caption == "Taken as a pass"
    bench.press(EAST, wait=2)
    assert (bench.record, bench.deal.turn) == (["S S3"], EAST)


def test_a_belated_pass_is_not_another(bench):
    bench.play("S3")
    bench.lay(NORTH, "S9")
    bench.press(NORTH)
    bench.press(EAST, "pass")
    assert bench.deal.turn is WEST


def test_a_forgotten_press_costs_no_step(bench):
    bench.lay(SOUTH, "S3")
    bench.lay(EAST, "S4")
    bench.press(NORTH, "pass")
    assert bench.record == ["S S3", "E S4", "N -"]


def test_repeated_presses_double_nothing(bench):
    bench.play("S3")
    bench.press(SOUTH)
    bench.press(EAST, "pass")
    bench.press(EAST, "pass", wait=2)
    assert bench.record == ["S S3", "E -"]
    assert bench.scene.prompt.tone == "plain"


def test_fast_presses_behind_a_slow_reading_are_all_kept(bench):
    bench.lay(SOUTH, "S3", wait=0)
    bench.press(SOUTH, wait=0)
    for seat in (EAST, NORTH, WEST):
        bench.press(seat, "pass", wait=0)
    bench.wait()
    assert bench.record == ["S S3", "E -", "N -", "W -"]


def test_an_illegal_play_changes_nothing_and_names_its_fault(bench):
    bench.play("S9")
    before = len(bench.journal)
    bench.play("S4")
    assert bench.scene.prompt.text == "East: that does not beat Single 9"
    assert len(bench.journal) == before


def test_an_offline_zone_is_never_an_empty_one(bench):
    bench.play("S3")
    bench.offline.add(EAST)
    bench.lay(EAST, "S4")
    bench.press(NORTH, "pass", wait=4)
    assert (bench.record, bench.scene.prompt.text) == (["S S3"], "East's reader is offline")
    bench.offline.clear()
    bench.wait()
    assert bench.record == ["S S3", "E S4", "N -"]


def test_cards_that_never_settle_are_unreadable_not_illegal(bench):
    bench.press(SOUTH, wait=0)
    for tenth in range(100):
        bench.table.tick(bench.now + tenth / 10)
        bench.table.scan(
            Scan(SOUTH, bench.now + tenth / 10, (Sighting("1", cards("S3")[0]),), "partial")
        )
    assert bench.scene.prompt.topic == "unreadable"


def test_a_hand_at_rest_is_no_play(bench):
    bench.play("S3")
    bench.lay(EAST, "S4 S5 S6 S7 S8 S9 ST SJ SQ SK SA C4")
    assert bench.scene.places[EAST].laid == 0
    bench.press(NORTH, "pass")
    assert bench.record == ["S S3", "E -", "N -"]


def nearly_out():
    bench = Bench.guandan()
    for rank in "345":
        bench.play(" ".join(f"{suit}{rank}" for suit in "SSDDCCHH"), "-", "-", "-")
        bench.lift(SOUTH)
    bench.play("S6 D6", "S7 D7", "-", "-", "-", "S8", "-", "-")
    return bench


@pytest.mark.parametrize(("answer", "action"), [("yes", "S SA"), ("no", "S -")])
def test_a_whole_hand_without_a_press_is_asked_about_and_not_shown(answer, action):
    bench = nearly_out()
    bench.lay(SOUTH, "SA")
    bench.press(EAST, "pass" if answer == "yes" else "hint")
    if answer == "no":
        bench.lay(EAST, "S9")
        bench.press(EAST)
    assert bench.asked == "whole_hand"
    assert not bench.scene.places[SOUTH].laid_cards
    bench.choose(answer)
    bench.wait()
    assert bench.record[-2] == action


def test_a_resting_hand_that_was_picked_up_just_before_the_press_is_not_played():
    bench = Bench.guandan()
    for text in (
        "S3 S3 D3 D3 C3 C3 H3 H3 H2",
        "S4 S4 D4 D4 C4 C4 H4 H4",
        "S5 S5 D5 D5 C5 C5 H5 H5",
    ):
        bench.play(text, "-", "-", "-")
        bench.lift(SOUTH)
    kept = bench.lay(SOUTH, "SA DA")[1:]
    bench.lift(SOUTH, kept, wait=0)
    bench.press(SOUTH)
    assert bench.record[-1] == "S SA"


def test_hint_cycles_a_wildcards_readings_until_the_next_seat_acts(bench):
    bench.play("S7 D7 S8 D8 H2 H2")
    shown = []
    for _ in range(4):
        shown.append(bench.scene.places[SOUTH].caption)
        bench.press(SOUTH, "hint")
    assert shown == ["Plate to 8", "Tube to 9", "Tube to 8", "Plate to 8"]
    bench.play("-")
    bench.press(SOUTH, "hint")
    assert bench.deal.top.reading.kind is Kind.TUBE


def test_whoever_plays_first_leads_the_first_deal():
    bench = Bench(guandan_terms())
    bench.lay(NORTH, "S3")
    bench.press(NORTH)
    assert bench.record == ["N S3"]


def test_a_shared_panel_acts_for_the_turn_or_for_the_zone_with_new_cards(bench):
    bench.lay(SOUTH, "S3")
    bench.press(None, "pass")
    bench.lay(WEST, "S9")
    bench.press(None)
    assert bench.record == ["S S3", "E -", "N -", "W S9"]


def test_auto_commit_takes_every_play_that_lies_still():
    bench = Bench.guandan(auto_commit=True)
    bench.lay(SOUTH, "S3", wait=1)
    bench.lay(SOUTH, "D3", wait=2)
    bench.lay(NORTH, "S9 D9", wait=2)
    assert bench.record == ["S D3 S3", "E -", "N D9 S9"]


def test_a_restart_resumes_with_the_leftovers_known(bench):
    bench.play("S3", "-", "-", "-")
    bench.restart()
    bench.play("S4")
    assert bench.record[-1] == "S S4"


def test_shengji_follows_need_no_press_nor_does_a_lead_that_is_followed():
    bench = Bench.shengji()
    for seat, text in enumerate(["SA SA", "S3 S4", "S5 S6", "S7 S8"]):
        bench.lay(seat, text)
    assert bench.deal.winners == (SOUTH,)


def test_a_shengji_follow_with_one_card_too_many_is_taken_back_again():
    bench = Bench.shengji()
    bench.play("SA")
    bench.lay(EAST, "S3")
    extra = bench.lay(EAST, "S4", wait=2)
    assert bench.scene.prompt.text == "East: 1 needed, 2 read"
    bench.lift(EAST, extra)
    assert bench.record == ["S SA", "E S3"]


def test_one_of_two_cards_missed_for_a_while_does_not_make_the_other_a_follow():
    bench = Bench.shengji()
    bench.play("SA")
    bench.hidden = set(bench.lay(EAST, "S3 S4", wait=2)[:1])
    bench.wait(0.8)
    bench.spread()
    assert len(bench.desk.match.steps) == 3
    assert not any(isinstance(entry.changes[0], Rewrite) for entry in bench.journal)


def test_a_shengji_lead_that_went_unread_is_asked_for_before_the_trick_is_swept():
    bench = Bench.shengji()
    bench.lay(SOUTH, "SA", hidden=1)
    bench.lay(EAST, "S3")
    bench.lay(NORTH, "S4")
    assert bench.scene.prompt.text == "No new cards in South's zone"
    bench.spread()
    assert bench.record == ["S SA", "E S3", "N S4"]


def test_a_shengji_play_out_of_turn_changes_nothing():
    bench = Bench.shengji()
    bench.play("SA")
    bench.lay(NORTH, "S3")
    bench.press(NORTH)
    assert (bench.record, bench.scene.prompt.text) == (["S SA"], "North: it is East's turn")


def test_a_tracked_table_refuses_a_revoke_at_once():
    bench = Bench.shengji(["SA", "SK HA", "", ""])
    bench.play("SA")
    bench.lay(EAST, "HA")
    assert bench.scene.prompt.text == "East: ♠ Spades must be followed"


def test_a_challenged_throw_is_cut_and_the_proof_is_no_play():
    bench = Bench.shengji()
    king = bench.lay(SOUTH, "SK S4")[:1]
    bench.press(SOUTH)
    bench.press(EAST, "pass")
    bench.lay(EAST, "S9")
    assert bench.deal.stage is Stage.TAKE_BACK
    bench.lift(SOUTH, king)
    bench.press(SOUTH, wait=3)
    assert bench.record == ["S S4"]


def test_challenging_a_throw_that_was_read_as_one_card_has_it_looked_at_again():
    bench = Bench.shengji()
    bench.lay(SOUTH, "SK S4", hidden=1)
    bench.press(SOUTH, wait=4)
    bench.press(NORTH, "pass")
    assert bench.scene.prompt.seats == (NORTH, SOUTH)
    bench.spread()
    assert sorted(bench.deal.failed_throw) == ["S4", "SK"]


def test_a_tractor_with_one_card_hidden_is_not_left_as_a_failed_throw():
    bench = Bench.shengji(["SQ SQ SK SK", "SA", "", ""])
    bench.lay(SOUTH, "SQ SQ SK SK", hidden=1)
    bench.press(SOUTH)
    assert bench.scene.prompt.advice == "Take back ♠K ♠K, leave ♠Q and press Play"
    bench.spread()
    assert bench.record == ["S SK SK SQ SQ"]


def test_the_rules_choose_between_a_cameras_close_readings():
    bench = Bench.guandan(tuning=CAMERA)
    bench.unsure = {"S8": "S3"}
    bench.play("D3 S8")
    assert bench.record == ["S D3 S3"]


def test_an_unsure_late_card_amends_the_play_only_with_a_press():
    bench = Bench.guandan(tuning=CAMERA)
    bench.unsure = {"S8": "C8"}
    bench.play("D8")
    bench.lay(SOUTH, "S8")
    assert bench.record == ["S D8"]
    bench.press(SOUTH)
    assert bench.record == ["S D8 S8"]


def test_a_doubt_that_cannot_change_a_guandan_play_is_not_asked_about():
    bench = Bench.guandan(tuning=CAMERA)
    bench.unsure = {"S8": "C8"}
    bench.play("S8 D8")
    assert bench.record == ["S D8 S8"]


def test_a_camera_that_is_unsure_asks_and_a_second_press_confirms_the_screen():
    bench = Bench.guandan(tuning=CAMERA)
    bench.unsure = {"S8": "S3"}
    bench.play("S8")
    assert bench.scene.prompt.topic == "unsure"
    assert bench.scene.places[SOUTH].laid_caption == "Single 8"
    bench.press(SOUTH)
    assert bench.record == ["S S8"]


def test_buttons_drop_a_double_press_but_not_the_next_seats():
    buttons = Buttons()
    presses = [
        buttons.edge(seat, Button.PLAY, True, at)
        for seat, at in [(SOUTH, 0), (SOUTH, 0.2), (EAST, 0.25), (EAST, 1)]
    ]
    assert [press is not None for press in presses] == [True, False, True, True]


def test_a_held_button_is_not_also_a_press():
    buttons = Buttons()
    assert buttons.edge(SOUTH, Button.PASS, True, 0) is None
    assert not buttons.holds(0.9)
    assert [press.held for press in buttons.holds(1.1)] == [True]
    assert buttons.edge(SOUTH, Button.PASS, False, 1.2) is None


def test_a_card_just_moved_from_another_zone_is_waited_for(bench):
    bench.lay(WEST, "S3", wait=3)
    bench.lying[SOUTH], bench.lying[WEST] = bench.lying[WEST], []
    bench.lay(SOUTH, "D3", wait=0)
    bench.press(SOUTH, wait=0)
    for _ in range(30):
        bench.wait(0.1)
        assert bench.record in ([], ["S D3 S3"])
    assert bench.record == ["S D3 S3"]
