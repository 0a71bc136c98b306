"""Whole deals with no press: how they end, their results, and the start of the next."""

from random import Random

import pytest

from controller.rules.moves import Play, TrackingMode
from controller.rules.results import Points
from controller.sim.surface import PIECES
from controller.table import events
from controller.table.commands import Observe, SwitchOff
from controller.tracker.evidence import Corrected, ShuffleSeen
from controller.tracker.experience import Experience
from controller.tracker.fitted import shipped
from controller.tracker.tracker import DealStart, Tracker
from harness.bench import Bench
from harness.guandan_deals import (
    double_win,
    north_out_with_a_card_unseen,
    shed,
    south_out_and_north_nearly,
)
from harness.positions import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    finish,
    guandan_terms,
    random_moves,
    shengji_terms,
)


def test_a_result_is_announced_scored_at_the_shuffle_and_the_next_deal_begins():
    bench = Bench(guandan_terms())
    double_win(bench)
    assert (bench.scene.panel.title, bench.levels) == ("Double win: South-North go up 3", "22")
    bench.shuffle()
    assert (bench.levels, bench.asked, bench.deal.level.code) == ("52", None, "5")
    assert (
        bench.scene.prompt.advice == "Last deal: Double win: South-North go up 3 · East draws first"
    )
    told = [type(event) for event in bench.events if not isinstance(event, events.MoveMade)]
    assert told[-3:] == [events.ResultAnnounced, events.ScoreChanged, events.DealStarted]


def test_last_cards_that_are_spread_at_once_claim_the_rest():
    bench = Bench(guandan_terms())
    south_out_and_north_nearly(bench)
    bench.act("N SA DA BJ")
    bench.shuffle()
    assert (bench.levels, bench.asked) == ("52", None)


def test_a_card_that_was_never_seen_does_not_hold_the_result_up():
    bench = Bench(guandan_terms())
    double_win(bench, hidden=1)
    bench.shuffle()
    assert (bench.levels, bench.asked) == ("52", None)


def test_a_hand_turned_up_at_the_end_does_not_hand_the_last_card_to_a_seat_that_is_out():
    bench = Bench(guandan_terms(), camera=True)
    shed(bench, WEST, "345", hidden=1)
    bench.act("W S2 D2 C2; sweep")
    shed(bench, NORTH, "67")
    bench.act("N S9 S9 D9 D9 C9 C9 H9; sweep")
    shed(bench, EAST, "JQK")
    bench.act("E SA DA; sweep")
    bench.lay(EAST, "HT", seats=(0, 0.6, 0, 0.4), wait=3)
    bench.lay(NORTH, "S8 D8 C8 CA", wait=3)
    best = bench.table._recorder.tracker.conclusion.candidates[0]
    assert best.result.gone_out == (WEST, EAST)


def test_a_shuffle_off_the_pads_shows_in_the_next_deals_old_cards():
    bench = Bench(guandan_terms())
    double_win(bench)
    old = bench.lying[NORTH][:2]
    bench.lift(NORTH, wait=30)
    bench.unused = [piece for piece in PIECES if piece not in old]
    bench.lay(EAST, old, wait=2)
    bench.act("N S3 D3 C3 H3; W S4 D4 C4 H4")
    assert (bench.levels, bench.plays) == ("52", ["E DK SK", "N C3 D3 H3 S3", "W C4 D4 H4 S4"])


@pytest.mark.parametrize("camera", [False, True])
def test_the_last_result_of_the_night_counts_after_a_quiet_minute(camera):
    bench = Bench(guandan_terms(), camera=camera)
    double_win(bench)
    bench.wait(50)
    assert (bench.asked, bench.levels) == ("result", "22")
    bench.wait(12)
    assert bench.levels == "52"


def test_a_result_on_the_screen_counts_when_the_table_is_switched_off():
    bench = Bench(guandan_terms())
    double_win(bench)
    bench.station.send(SwitchOff())
    bench.restart()
    assert bench.levels == "52"


def test_presses_in_the_rhythm_of_play_change_no_result():
    bench = Bench(guandan_terms())
    double_win(bench)
    for seat in (EAST, WEST, EAST, WEST):
        bench.press(seat, "hint")
        bench.press(seat)
    assert (bench.levels, bench.match.scored[0].deal_log.corrections) == ("52", 0)


def last_cards_laid():
    bench = Bench(guandan_terms())
    south_out_and_north_nearly(bench)
    return bench, bench.lay(NORTH, "SK DK CK", wait=1.5)


def test_a_pass_at_a_result_that_is_shown_too_soon_leaves_no_form_for_later_presses():
    bench, put_down = last_cards_laid()
    bench.press(WEST, "pass", wait=0.1)
    assert bench.asked == "place"
    bench.lift(NORTH)
    bench.lay(NORTH, put_down[:1], wait=2)
    bench.act("W SA; E LJ; sweep; E S2 D2; sweep; E H9")
    assert (bench.asked, bench.match.scored) == (None, ())


def test_the_press_for_the_last_cards_does_not_accept_the_result_that_they_bring():
    bench, _ = last_cards_laid()
    bench.press(NORTH)
    assert (bench.asked, bench.match.scored) == ("result", ())
    bench.press(NORTH)
    assert bench.levels == "52"


def test_a_table_that_is_cleared_for_good_ends_a_deal_although_a_card_was_never_seen():
    bench = Bench(guandan_terms(), camera=True)
    double_win(bench, hidden=1)
    bench.sweep()
    bench.wait(30)
    assert bench.levels == "22"
    bench.wait(95)
    assert bench.levels == "52"


def test_a_break_at_a_cleared_table_ends_no_deal_while_everybody_has_a_few_cards():
    bench = Bench(guandan_terms(), camera=True)
    south_out_and_north_nearly(bench)
    bench.wait(300)
    assert bench.match.scored == ()


def test_a_shuffle_early_in_a_deal_throws_it_in():
    bench = Bench(guandan_terms())
    bench.act("S S3; E S4")
    bench.shuffle()
    assert (bench.match.scored, bench.record) == ((), [])


def test_a_deal_is_thrown_in_after_a_few_long_plays_too():
    bench = Bench(guandan_terms())
    for three, pair in ("34", "56", "78", "9T", "JQ", "KA", "A3"):
        seat = bench.deal.turn
        bench.lay(
            seat, " ".join([*(suit + three for suit in "SCD"), f"H{pair}", f"H{pair}"]), wait=2
        )
    assert len(bench.deal.played) == 35
    bench.shuffle()
    assert (bench.match.scored, bench.record) == ((), [])


def test_a_commotion_in_mid_deal_ends_nothing_if_the_play_goes_on():
    bench = Bench(guandan_terms())
    shed(bench, SOUTH, "345")
    bench.act("S C6; E C7; N S8 D8 C8 H8; sweep; N S9 D9; W SJ DJ")
    bench.station.send(Observe(ShuffleSeen(bench.now, bench.now)))
    bench.wait(5)
    bench.act("E SK DK; N SA DA")
    bench.wait(30)
    assert (bench.match.scored, bench.plays[-1]) == ((), "N DA SA")


def test_a_commotion_in_the_first_tricks_loses_none_of_them():
    bench = Bench(guandan_terms())
    bench.act("S S3; E S4; sweep")
    bench.station.send(Observe(ShuffleSeen(bench.now, bench.now)))
    bench.wait(5)
    bench.act("E SK DK; N SA DA")
    bench.wait(30)
    assert bench.plays == ["S S3", "E S4", "E DK SK", "N DA SA"]


def acted(bench, terms, seed, hide=lambda play: False, stop=None):
    """Act a Shengji deal of plain bots out, and return the deal as it really went."""
    count = 0
    for move, deal in random_moves(terms, Random(seed)):
        after = deal.apply(move)
        if isinstance(move, Play) and not after.failed_throw:
            if count == stop:
                return deal
            if not count:
                bench.choose(deal.trump or "none")
            count += 1
            bench.lay(move.seat, " ".join(move.cards), hidden=hide(move), wait=1.5)
            if not after.trick:
                bench.sweep()
    return after


TERMS = shengji_terms(trump_choice="banker")


def test_shengji_is_scored_and_the_kitty_waits_for_a_press():
    bench = Bench(TERMS)
    real = acted(bench, TERMS, 1)
    assert (bench.table.announced, bench.scene.panel.cards) == (real.result, ())
    bench.wait()
    bench.choose("kitty")
    assert len(bench.scene.panel.cards[0][1]) == 8


def test_a_hidden_point_card_is_named_by_the_kitty_that_is_turned_up():
    bench, hidden = Bench(TERMS), []

    def hide(play):
        scores = len(play.cards) > 1 and play.cards[0].rank.code in "TK" != play.cards[1]
        hidden.extend([play] * (scores and play.seat is not SOUTH and not hidden))
        return bool(hidden) and hidden[0] is play

    real = acted(bench, TERMS, 3, hide)
    bench.lay(SOUTH, " ".join(real.kitty), wait=3)
    bench.shuffle()
    assert hidden
    assert bench.match.scored[0].result.total == real.result.total


def test_four_hands_put_down_in_mid_deal_end_nothing_and_show_nothing():
    bench = Bench(TERMS)
    real = acted(bench, TERMS, 1, stop=48)
    before = bench.record, bench.scene.header
    for seat, hand in enumerate(real.hands):
        bench.lay(seat, " ".join(hand.known), wait=0.5)
    bench.wait(90)
    bench.sweep()
    assert ((bench.record, bench.scene.header), bench.asked) == (before, None)


@pytest.mark.parametrize(("left", "pause"), [(2, 10), (4, 1), (9, 10)])
def test_last_hands_that_rest_through_a_break_are_played_on(left, pause):
    bench = Bench.shengji()
    for size in (*[4] * ((25 - left) // 4), *[1] * ((25 - left) % 4)):
        for seat, suit in enumerate("SHCD"):
            mine = [piece for piece in bench.unused if piece.card.suit == suit]
            bench.unused = [piece for piece in bench.unused if piece not in mine[-size:]]
            bench.lay(seat, mine[-size:], wait=1.5)
        bench.sweep()
    hands = [[p for p in bench.unused if p.card.suit == suit][-left:] for suit in "SHCD"]
    for seat, hand in enumerate(hands):
        bench.lay(seat, hand, wait=1)
    bench.wait(120)
    bench.sweep()
    assert left == 2 or not bench.heard(events.ResultAnnounced)
    bench.wait(pause)
    for trick in range(1, played := min(left, 3)):
        for seat, hand in enumerate(hands):
            bench.lay(seat, [hand[-trick]], wait=2)
        bench.sweep()
    assert (bench.match.scored, bench.deal.hands[SOUTH].count) == ((), left - played + 1)
    assert "?" not in "".join(bench.plays)


def test_a_player_who_always_pressed_pass_and_stops_is_out_although_a_card_went_unseen():
    bench = Bench(guandan_terms())
    for rank in "TJ":
        bench.lay(WEST, " ".join(suit + rank for suit in "SSDDCCHH"), wait=3)
        bench.press(NORTH, "pass")
        bench.sweep()
    for card in ("S3", "D3", "C3", "H3"):
        bench.lay(SOUTH, card, wait=2)
        bench.press(NORTH, "pass")
        bench.sweep()
    north_out_with_a_card_unseen(bench)
    shed(bench, WEST, "Q")
    bench.act("W SK DK CK; sweep")
    shed(bench, EAST, "45A")
    bench.act("E S2 D2 C2")
    bench.shuffle()
    assert bench.match.scored[0].result.order[0] is NORTH


def test_a_trick_laid_while_the_readers_were_out_counts_although_it_is_soon_gathered():
    bench = Bench.shengji()
    bench.act("S HA; E H3; N H6; W H4; sweep")
    bench.offline = {0, 1, 2, 3}
    bench.act("S SA; E S3; N SK; W S4")
    bench.offline = set()
    bench.wait(1)
    bench.lying[:4] = [], [], [], []
    bench.wait(2)
    assert bench.plays[4:] == ["S SA", "E S3", "N SK", "W S4"]


def test_a_deal_that_is_conceded_by_shuffling_is_asked_about():
    bench = Bench(TERMS)
    acted(bench, TERMS, 1, stop=48)
    bench.shuffle()
    assert bench.scene.panel.title == "How many points did the attackers take?"
    bench.choose("other", "0")
    assert (bench.match.scored[0].result, bench.deal.level.code) == (Points(SOUTH, 0), "5")
    assert not bench.match.scored[0].deal_log.unconfirmed


def test_a_last_hand_that_was_pressed_for_stands_when_its_seat_presses_pass_no_more():
    bench = Bench(guandan_terms())
    for ranks in "345":
        bench.lay(SOUTH, " ".join(suit + ranks for suit in "SSDDCCHH"), wait=2)
        for seat, button in ((SOUTH, "play"), (EAST, "pass"), (NORTH, "pass"), (WEST, "pass")):
            bench.press(seat, button)
        bench.sweep()
    bench.act("S SQ; E SA; sweep")
    shed(bench, EAST, "67")
    bench.act("E S8 S8 D8 D8 C8 C8 H8 H8; N S9 S9 D9 D9 C9 C9 H9 H9; sweep; N DQ CQ")
    bench.lay(EAST, "SK DK")
    bench.press(EAST)
    bench.act("N DA CA")
    bench.lift(NORTH, wait=3)
    bench.lift(EAST, wait=3)
    shed(bench, NORTH, "T")
    bench.act("N SJ SJ DJ DJ CJ CJ HJ; sweep; S CK HK")
    best = bench.table._recorder.tracker.conclusion.candidates[0]
    assert (best.result.order[0], best.chance > 0.995) == (EAST, True)


def test_cards_that_are_dealt_again_after_the_scan_are_followed_as_unknown_hands():
    bench = Bench.guandan(["S3 D3 C3 H3", "S4 D4 C4 H4", "S9 D9 C9 H9", "SK DK CK HK"])
    assert all(hand.complete for hand in bench.deal.hands)
    for trick in range(2):
        for seat, rank in ((SOUTH, "4"), (EAST, "9"), (NORTH, "K")):
            bench.lay(seat, "SD"[trick] + rank, wait=2)
        bench.lay(SOUTH, ["LJ", "BJ"][trick], wait=2)
        bench.sweep()
    assert (bench.deal.mode, len(bench.plays), bench.deal.fouls()) == (TrackingMode.WATCHED, 8, [])


def test_a_trick_that_has_been_cleared_stays_on_the_screen_as_backs_until_the_next_lead():
    bench = Bench.shengji()
    bench.act("S S9; E SA; N SK; W ST; sweep")
    assert [(place.laid, place.past) for place in bench.scene.places] == [(1, True)] * 4
    bench.act("E H3 H3")
    assert [place.laid for place in bench.scene.places] == [0, 2, 0, 0]


def test_the_tribute_card_shows_as_a_back_like_any_other_when_it_is_played():
    bench = Bench(guandan_terms(previous=finish(0, 1, 2, 3)))
    bench.act("W BJ; sweep; S S3; sweep")
    paid = next(piece for piece in PIECES if piece.card == "BJ" and piece not in bench.unused)
    bench.wait(10)
    bench.act("W H5 D5; S ST DT; sweep; S C3; E C8; sweep; E D6; N D9")
    assert bench.deal.payments[0].card == "BJ"
    bench.lay(SOUTH, [paid], wait=1.5)
    assert [place.laid for place in bench.scene.places] == [1, 1, 1, 0]


def test_a_shuffle_is_forgotten_although_the_corrections_before_it_bear_later_times():
    """So it is when scanned cards are counted from what was seen before the deal began."""
    bench = Bench(guandan_terms())
    bench.shuffle()
    bench.lay(SOUTH, "S3")
    seen = bench.table._recorder.tracker.evidence
    evidence = [Corrected(bench.now, 0, 0)] * 2 * len(seen) + seen
    starts = [DealStart(guandan_terms().open(TrackingMode.WATCHED))]
    tracker = Tracker(shipped(), False, starts, Experience(), evidence)
    assert [step.move.cards for step in tracker.verdict.steps if step.card_ids] == [("S3",)]
