"""Shengji as people play it, on pads. Nobody presses anything unless a test says so."""

import pytest

from controller.rules.cards import Suit
from controller.rules.deal import Stage
from controller.table.events import FoulCalled
from harness.bench import Bench
from harness.positions import EAST, NORTH, SOUTH, WEST, cards, shengji_terms


@pytest.fixture
def bench():
    return Bench.shengji()


def test_a_bid_names_trump_and_the_banker_and_the_kitty_needs_no_press():
    bench = Bench(shengji_terms(banker=None))
    bench.lay(WEST, "C2", wait=8)
    bench.act("sweep; W HA; S H3")
    assert (bench.deal.banker, bench.deal.trump, bench.plays) == (
        WEST,
        Suit.CLUBS,
        ["W HA", "S H3"],
    )
    bench.act("E H4; N H6; sweep")
    assert bench.scene.header.badges[1].value == "♣"


def test_a_bid_is_strengthened_and_overbid_by_jokers_that_answer_one_by_one():
    bench = Bench(shengji_terms(banker=None))
    bench.lay(EAST, "H2", wait=6)
    bench.lay(EAST, "H2", wait=6)
    assert bench.deal.bid.cards == cards("H2 H2")
    bench.lay(NORTH, "BJ BJ", hidden=1)
    bench.spread(wait=6)
    assert (bench.deal.stage, bench.deal.banker, bench.deal.trump) == (Stage.BIDDING, NORTH, None)


def test_a_trump_that_was_bid_unseen_shows_in_who_wins():
    bench = Bench(shengji_terms())
    bench.act("S HA; E D3; N H4; W H5; sweep; E CA; N C3")
    assert (bench.deal.trump, bench.deal.winners) == (Suit.DIAMONDS, (EAST,))


def test_followers_may_lay_in_any_order(bench):
    bench.act("S SA SA; W S7 S8; E S3 S4; N S5 S6")
    assert bench.plays == ["S SA SA", "E S3 S4", "N S5 S6", "W S7 S8"]


def test_a_lead_whose_tag_answers_after_the_follows_is_still_the_lead(bench):
    bench.lay(SOUTH, "SA", hidden=1)
    bench.act("E S3; N S4")
    bench.spread()
    assert bench.plays == ["S SA", "E S3", "N S4"]


def test_a_follow_with_one_card_too_many_is_mended(bench):
    bench.act("S SA")
    extra = bench.lay(EAST, "S3 S4", wait=2)[1:]
    bench.lift(EAST, extra)
    bench.act("N S6")
    assert bench.plays == ["S SA", "E S3", "N S6"]


def test_a_follow_may_be_changed(bench):
    bench.act("S SA; E S3")
    bench.lay(NORTH, "SK", wait=1.2)
    bench.lift(NORTH, wait=0.8)
    bench.act("N S4; W S6")
    assert bench.plays == ["S SA", "E S3", "N S4", "W S6"]


def test_pairs_that_follow_show_the_twin_under_a_lead(bench):
    bench.lay(SOUTH, "SK SK", hidden=1, wait=2)
    bench.act("E S3 S4; N S6 S7; W S8 S9")
    assert bench.plays[0] == "S SK SK"


def test_a_follow_that_nobody_saw_is_a_gap_and_the_next_lead_shows_who_won(bench):
    bench.act("S S9; E SK")
    bench.lay(NORTH, "S4", wait=2)
    bench.lay(WEST, "SA", hidden=1, wait=2)
    bench.act("sweep; W CA; S C3; E C4; N C6")
    assert (bench.plays[3], bench.deal.winners, bench.deal.points) == ("W ?", (WEST, WEST), 10)


def test_a_throw_that_is_refused_aloud_is_cut(bench):
    ace = bench.lay(SOUTH, "SA SJ", wait=3)[:1]
    bench.lift(SOUTH, ace)
    bench.act("E SQ; N S3; W S4; sweep")
    assert (bench.plays[:2], sorted(bench.deal.actions[0].attempted)) == (
        ["S SJ", "E SQ"],
        ["SA", "SJ"],
    )


def test_a_throw_that_is_cut_but_left_on_the_pad_shows_in_the_follows(bench):
    bench.act("S SA SJ; E SQ; N S3; W S4; sweep; E CA; N C3")
    assert (bench.plays[:2], bench.deal.winners) == (["S SJ", "E SQ"], (EAST,))


def test_a_throw_that_is_challenged_by_button_is_cut_and_the_proof_is_no_play(bench):
    king = bench.lay(SOUTH, "SK S4")[:1]
    bench.press(SOUTH)
    bench.press(EAST, "pass")
    assert (bench.deal.stage, bench.scene.prompt.advice) == (Stage.TAKE_BACK, "South's throw fails")
    bench.lay(NORTH, "S9")
    bench.lift(NORTH)
    bench.lift(SOUTH, king)
    bench.act("E S3")
    assert bench.plays == ["S S4", "E S3"]


def test_a_tractor_with_one_card_hidden_is_not_left_as_a_failed_throw():
    bench = Bench.shengji(["SQ SQ SK SK", "SA", "", ""])
    bench.lay(SOUTH, "SQ SQ SK SK", hidden=1)
    bench.press(SOUTH)
    assert bench.scene.prompt.text == "Take back ♠K ♠K and leave ♠Q"
    bench.spread()
    assert bench.record == ["S SK SK SQ SQ"]


def test_with_the_hands_known_a_revoke_that_is_pressed_for_is_refused_at_once():
    bench = Bench.shengji(["SA", "SK HA", "", ""])
    bench.play("SA", "HA")
    assert bench.scene.prompt.advice == "East: ♠ Spades must be followed"


@pytest.mark.parametrize("pressed", [False, True])
def test_a_revoke_is_called_once_later_cards_prove_it(bench, pressed):
    for trick in (["SA", "H3", "S3", "S4"], ["SK", "S9", "S6", "S7"]):
        assert not bench.heard(FoulCalled)
        for seat, text in enumerate(trick):
            bench.lay(seat, text)
            bench.press(seat) if pressed else bench.wait()
        bench.sweep()
    (called,) = bench.heard(FoulCalled)
    assert (called.foul.seat, called.foul.play, bench.asked) == (EAST, 1, None)
    assert bench.scene.prompt.text == "East broke a rule in trick 1"


def test_a_kitty_on_the_bankers_pad_is_neither_shown_nor_played():
    bench = Bench(shengji_terms())
    bench.lay(SOUTH, "S2", wait=8)
    bench.lift(SOUTH, wait=8)
    bench.lay(SOUTH, "H3 H4 H6 H7 H8 H9 CJ CQ", hidden=2, wait=6)
    bench.act("S DA; E D3; N D4")
    assert (bench.plays, bench.deal.trump) == (["S DA", "E D3", "N D4"], Suit.SPADES)


def test_the_bankers_presses_take_the_kitty_and_bury_it_but_a_later_bid_still_counts():
    bench = Bench(shengji_terms(banker=NORTH))
    bench.lay(EAST, "C2", wait=5)
    bench.press(NORTH, wait=4)
    assert bench.deal.stage is Stage.BURYING
    bench.lay(WEST, "H2 H2", wait=5)
    assert (bench.deal.stage, bench.deal.trump) == (Stage.BIDDING, Suit.HEARTS)
    bench.press(NORTH, wait=4)
    bench.press(NORTH)
    assert (bench.deal.stage, bench.deal.trump) == (Stage.PLAY, Suit.HEARTS)


def test_hands_put_down_for_a_break_are_no_trick(bench):
    bench.act("S CA; E C3; N C9; W C4; sweep")
    hands = [
        bench.lay(seat, text) for seat, text in enumerate(["DA DK", "D3 D4", "D7 D8", "D9 DJ"])
    ]
    bench.wait(40)
    bench.sweep()
    bench.wait(5)
    for seat, hand in enumerate(hands):
        bench.lay(seat, hand[:1], wait=2)
    assert bench.plays[4:] == ["S DA", "E D3", "N D7", "W D9"]


@pytest.mark.parametrize("restarts", [0, 1, 8])
def test_a_bankers_press_that_overtakes_a_bid_makes_only_that_bid(restarts):
    bench = Bench(shengji_terms(banker=NORTH))
    bench.lay(EAST, "C2")
    bench.press(EAST)
    bench.lay(NORTH, "S2 S2", wait=0.1)
    bench.press(NORTH, wait=0)
    for _ in range(restarts):
        bench.restart()
        bench.wait(0.1)
    bench.wait(3)
    assert (bench.deal.stage, bench.deal.bid.cards) == (Stage.BIDDING, cards("S2 S2"))


def test_a_pressed_lead_that_looked_like_a_bid_is_a_lead_once_it_is_followed():
    bench = Bench(shengji_terms(banker=NORTH))
    bench.lay(EAST, "C2")
    bench.press(EAST)
    bench.lying[EAST].clear()
    bench.wait(30)
    for seat, text in ((NORTH, "S2 S2"), (WEST, "C3 C4"), (SOUTH, "C6 C7"), (EAST, "C8 C9")):
        bench.lay(seat, text)
        bench.press(seat)
    assert (bench.deal.trump, bench.plays[0]) == (Suit.CLUBS, "N S2 S2")


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("bids", "trump", "trick"),
    [
        ({NORTH: "S2 S2"}, Suit.SPADES, ["S2", "S3", "S4", "S6"]),
        ({WEST: "C2", NORTH: "BJ BJ"}, None, ["BJ", "H2", "D2", "S2"]),
    ],
)
def test_a_bid_stands_when_one_of_its_cards_is_played(bids, trump, trick, restart):
    bench = Bench(shengji_terms(banker=NORTH))
    for seat, text in bids.items():
        shown = bench.lay(seat, text, wait=0.1)
        bench.press(seat, wait=0.3)
    bench.unused[:0] = shown
    for texts in (["HA", "H5", "H8", "HJ"], ["DA", "D5", "D8", "DJ"], trick):
        bench.lying[:4] = [[], [], [], []]
        bench.wait(0.8)
        for seat, text in zip((NORTH, WEST, SOUTH, EAST), texts, strict=True):
            bench.lay(seat, text, wait=0.1)
            bench.press(seat, wait=0.3)
    if restart:
        bench.restart()
    bench.wait(5)
    assert (bench.deal.trump, bench.deal.bid.cards) == (trump, cards(bids[NORTH]))
    assert len(bench.plays) == 12
