"""Scanning the hands, tribute and bids, with the buttons."""

import pytest

from controller.rules.cards import Suit
from controller.rules.deal import Stage
from controller.rules.moves import TrackingMode
from controller.sim.surface import PIECES
from harness.bench import Bench
from harness.positions import (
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


def test_the_first_of_two_returns_is_hidden_until_the_second_is_made():
    bench = Bench(guandan_terms(previous=finish(0, 2, 1, 3)))
    bench.play("SA", "SK", "S3")
    assert bench.scene.places[SOUTH].cards == ()
    bench.play("S4")
    assert [bench.scene.places[seat].cards[0].rank for seat in (SOUTH, NORTH)] == ["3", "4"]


def test_tribute_can_be_paid_off_the_pads_and_the_leader_chosen():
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
def test_when_nobody_bids_the_house_rule_deals_again_or_turns_up_the_kitty(rule, key, stage):
    bench = Bench(shengji_terms(no_bid=rule))
    start = bench.match.deal_log.start
    bench.press(SOUTH, "pass")
    bench.choose(key)
    assert bench.deal.stage is stage
    assert (bench.match.deal_log.start is start) == (rule == "turn_kitty")


@pytest.mark.parametrize("rule", ["redeal", "turn_kitty"])
def test_two_stray_presses_before_a_bid_is_seen_neither_end_the_deal_nor_name_trump(rule):
    bench = Bench(shengji_terms(no_bid=rule))
    before = bench.match
    bench.press(SOUTH, "pass")
    bench.press(SOUTH)
    assert (bench.match is before, bench.scene.panel) == (True, None)


def test_dealing_shows_counts_and_a_misdealt_card_can_be_handed_on():
    bench = Bench(guandan_terms(), TrackingMode.TRACKED)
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
    bench = Bench(guandan_terms(), TrackingMode.TRACKED)
    bench.lying[EAST] = bench.lay(SOUTH, "SA", wait=0)
    bench.wait(3)
    assert len(bench.match.steps) == 1


def test_a_hand_with_a_missed_card_becomes_partly_unknown():
    bench = Bench(guandan_terms(), TrackingMode.TRACKED)
    bench.decide(*draws(filled(27, "SA", "", "", ""))[1:])
    bench.press(SOUTH)
    bench.choose("play_on")
    assert [hand.complete for hand in bench.deal.hands] == [False, True, True, True]
    bench.play("SA")
    assert bench.record == ["S SA"]


def test_the_first_play_is_followed_although_a_third_of_the_cards_were_never_scanned():
    bench = Bench(guandan_terms(), TrackingMode.TRACKED)
    scanned = []
    for ranks in ("3456", "789T"):
        for seat, suit in zip((SOUTH, EAST, NORTH, WEST), "SHDC", strict=True):
            scanned += bench.lay(seat, " ".join(suit + rank for rank in ranks * 2), wait=0)
        bench.wait(1)
        for seat in (SOUTH, EAST, NORTH, WEST):
            bench.lift(seat, wait=0.3)
    bench.wait(4)
    bench.lay(SOUTH, [scanned[0], *bench.pieces("SJ SJ HJ"), scanned[4]], wait=2)
    assert bench.record == ["S HJ S3 S3 SJ SJ"]


def test_one_dealing_pad_follows_the_turn_order():
    bench = Bench(guandan_terms(leader=NORTH), TrackingMode.TRACKED, dealing_pad=True)
    for text in ("S3", "S4", "S5"):
        bench.lay(4, text)
        bench.lift(4)
    assert [hand.known for hand in bench.deal.hands] == [cards("S5"), (), cards("S3"), cards("S4")]


def test_a_bid_can_be_made_during_the_draw():
    bench = Bench(shengji_terms(banker=None), TrackingMode.TRACKED)
    bench.lay(WEST, "C2")
    bench.press(WEST)
    assert (bench.deal.stage, bench.deal.trump, bench.deal.hands[WEST].count) == (
        Stage.DEALING,
        Suit.CLUBS,
        1,
    )


def test_most_of_a_pack_on_one_pad_is_a_shuffle_and_the_hands_are_scanned_after_it():
    bench = Bench(guandan_terms(), TrackingMode.TRACKED)
    for start in range(0, 60, 6):
        bench.lay(SOUTH, list(PIECES[start : start + 6]), wait=0.7)
        bench.lift(SOUTH, wait=0.6)
    bench.wait(12)
    assert (bench.deal.stage, bench.deal.hands[SOUTH].count) == (Stage.DEALING, 0)
