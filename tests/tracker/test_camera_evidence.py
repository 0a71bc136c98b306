"""What a camera is unsure of: a card's name, whether it is new, and whose it is."""

import pytest

from controller.rules.seats import SEATS
from controller.table.commands import Observe
from controller.table.events import MoveRefused
from controller.tracker.evidence import Guess, Laid, ShuffleSeen, Sighting
from harness.bench import Bench
from harness.positions import EAST, NORTH, SOUTH, cards


@pytest.fixture
def bench():
    return Bench.guandan(camera=True)


def test_a_camera_shows_faces_at_once(bench):
    bench.lay(SOUTH, "S8 D8", wait=0)
    assert (bench.scene.places[SOUTH].caption, bench.scene.places[SOUTH].laid) == ("Pair 8", 0)


def test_the_rules_choose_between_close_readings(bench):
    bench.lay(SOUTH, "D3 S8", or_else={"S8": "S3"})
    assert bench.plays == ["S D3 S3"]


def test_the_next_play_corrects_a_reading_that_seemed_to_stand(bench):
    bench.lay(SOUTH, "S8", or_else={"S8": "S3"}, wait=2)
    assert bench.plays == ["S S8"]
    bench.act("E S5")
    assert bench.plays == ["S S3", "E S5"]


def test_a_doubtful_card_counts_only_where_the_play_needs_it(bench):
    bench.act("S S3 D3")
    bench.lay(EAST, "S9", wait=0.3)
    bench.lay(EAST, "D9", new=0.3, wait=2)
    bench.lay(NORTH, "SJ DJ", wait=0.3)
    bench.lay(NORTH, "C4", new=0.3, wait=2)
    assert bench.plays == ["S D3 S3", "E D9 S9", "N DJ SJ"]


def test_a_card_that_is_seen_but_unread_is_counted(bench):
    seen = (Sighting("1", (Guess(*cards("S8")),)), Sighting("2", ()))
    bench.station.send(Observe(Laid(bench.now, bench.now, seen, (1, 0, 0, 0), face_up=True)))
    assert (bench.plays, bench.deal.hands[SOUTH].count) == (["S S8 ?"], 25)


def test_whose_turn_it_can_be_settles_a_fan_between_two_seats():
    bench = Bench.shengji(camera=True)
    bench.act("S SA")
    bench.lay(SOUTH, "S3", seats=(0.6, 0.4, 0, 0), wait=2)
    bench.act("N S4; W S6")
    assert bench.plays == ["S SA", "E S3", "N S4", "W S6"]


def test_a_won_card_that_the_attackers_keep_before_them_is_no_play():
    bench = Bench.shengji(camera=True)
    bench.act("S H9; E HA; N HK; W H4")
    kept = bench.lying[NORTH]
    bench.sweep()
    bench.lay(EAST, kept, new=0.1, wait=3)
    bench.act("E CA; N C3")
    assert bench.plays[4:] == ["E CA", "N C3"]


@pytest.mark.parametrize("first", [1, 2, 4])
def test_a_play_that_comes_into_view_in_two_parts_is_one_play_and_is_not_objected_to(bench, first):
    bench.act("S S4; E S9; sweep")
    fan = bench.pieces("C3 D3 H3 C8 D8")
    bench.lay(EAST, fan[:first], wait=0.4)
    bench.lay(EAST, fan[first:], wait=4)
    assert bench.plays[2:] == ["E C3 C8 D3 D8 H3"]
    assert not bench.heard(MoveRefused)


def test_cards_that_still_make_no_play_are_objected_to_after_a_moment(bench):
    bench.act("S S4 D4; E S3 D9")
    assert not bench.heard(MoveRefused)
    bench.wait(2)
    assert [event.seat for event in bench.heard(MoveRefused)] == [EAST]


def test_an_old_card_that_a_play_has_shifted_is_left_out_of_it(bench):
    bench.act("S HQ")
    new, old = (
        Sighting("1", (Guess(*cards("SK")),), 0.8),
        Sighting("2", (Guess(*cards("HQ")),), 0.1),
    )
    bench.station.send(Observe(Laid(bench.now, bench.now, (new, old), (0, 1, 0, 0), face_up=True)))
    bench.wait(2)
    assert bench.plays == ["S HQ", "E SK"]


def test_a_card_that_the_camera_takes_back_and_renames_has_its_second_name(bench):
    fan = bench.lay(SOUTH, "S8 D9 CT HJ DQ")
    bench.lift(SOUTH, fan[-1:], wait=0)
    bench.lay(SOUTH, "SQ", wait=4)
    assert bench.plays == ["S CT D9 HJ S8 SQ"]


def test_cards_that_a_shuffle_turns_up_are_not_the_next_deals_first_trick():
    bench = Bench.shengji(camera=True)
    began = -1
    for seat, card in zip(SEATS, ("D9", "DT", "DQ", "DA"), strict=True):
        bench.lay(seat, card, wait=0.1)
    for _ in range(12):
        bench.wait(0.2)
        bench.station.send(Observe(ShuffleSeen(bench.now, began)))
    bench.sweep()
    bench.act("S SA; E S3; N S4; W S6")
    assert bench.plays == ["S SA", "E S3", "N S4", "W S6"]
