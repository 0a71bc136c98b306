"""A Guandan result that is in doubt: when the table asks, and how the next deal settles it."""

from collections import Counter

import pytest

from controller.rules.cards import Rank
from controller.table import events
from controller.table.commands import ChooseLevels
from controller.tracker.explanations import Explainer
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
)


def in_doubt():
    """South is out. The cards are shuffled with two unaccounted for at North, and one at East."""
    bench = Bench(guandan_terms())
    south_out_and_north_nearly(bench)
    bench.act("N C2")
    shed(bench, EAST, "TJK")
    bench.act("E C9 D9; sweep")
    bench.shuffle()
    return bench


def test_the_table_asks_once_when_the_accounts_differ_and_its_guess_stands_meanwhile():
    bench = in_doubt()
    (question,) = bench.heard(events.QuestionAsked)
    assert {result.gone_out for result in question.results} >= {(SOUTH, NORTH)}
    assert bench.scene.panel.title == "Who was 2nd?"
    assert bench.scene.header.badges[0].value.endswith("?")
    assert bench.match.scored[0].deal_log.unconfirmed
    assert bench.match.scored[0].result == question.results[0]


@pytest.mark.parametrize(("second", "levels"), [(NORTH, "52"), (EAST, "42")])
def test_an_answer_sets_the_result_and_the_next_deals_level(second, levels):
    bench = in_doubt()
    (question,) = bench.heard(events.QuestionAsked)
    bench.choose(str([result.order[1] for result in question.results].index(second)))
    assert (bench.asked, bench.match.scored[0].deal_log.unconfirmed) == (None, False)
    assert (bench.levels, bench.deal.level.code) == (levels, levels[0])


def test_a_deal_that_is_given_up_with_many_cards_left_is_asked_about():
    bench = Bench(guandan_terms())
    shed(bench, SOUTH, "345")
    bench.act("S SQ DQ CQ; sweep")
    shed(bench, NORTH, "67")
    bench.shuffle()
    assert bench.asked == "question"


def test_a_last_card_that_never_answers_low_singles_puts_the_result_in_doubt():
    bench = Bench(guandan_terms())
    north_out_with_a_card_unseen(bench)
    shed(bench, WEST, "TJQ")
    bench.act("W SK DK CK; sweep")
    shed(bench, EAST, "45A")
    bench.act("E S3; sweep; E D3; sweep; E C3")
    bench.shuffle()
    assert bench.asked == "question"


def test_unanswered_the_next_deals_tribute_and_lead_settle_the_result():
    bench = in_doubt()
    assert bench.match.scored[0].result.gone_out == (SOUTH, NORTH)
    # West alone pays and then leads, as after South, East and North.
    bench.act("W BJ; sweep; S S3; sweep")
    bench.act("W H5 D5; S ST DT; sweep; S C3; E C8; sweep; E D6")
    assert (bench.match.scored[0].result, bench.levels) == (finish(0, 1, 2, 3), "42")
    assert (bench.deal.level.code, bench.plays[0]) == ("4", "W D5 H5")
    assert bench.asked is None


def test_a_double_tribute_with_no_return_seen_is_not_taken_for_a_single_one():
    bench = Bench(guandan_terms())
    shed(bench, WEST, "TJ9")
    bench.act("W SA DA; sweep")
    double_win(bench)
    bench.shuffle()
    # Were West first and East last, East's joker would be the tribute and the king its return.
    bench.act("E LJ; W CK; sweep")
    bench.wait(15)
    bench.act("E S3; N S8; sweep; N C4 D4; W C9 D9; sweep; W H6; S HT; sweep; S D3; E DQ; sweep")
    assert bench.match.scored[0].result.gone_out == (SOUTH, NORTH)


@pytest.mark.parametrize(("taker", "other"), [(SOUTH, NORTH), (NORTH, SOUTH)])
def test_the_seat_that_is_handed_the_higher_tribute_was_first(taker, other):
    bench = Bench(guandan_terms())
    shed(bench, SOUTH, "345")
    bench.act("S SQ DQ; sweep")
    shed(bench, NORTH, "678")
    bench.act("N SK DK CK")
    bench.shuffle()
    high, low = bench.lay(EAST, "BJ", wait=2), bench.lay(WEST, "LJ", wait=2)
    for payer, seat, paid in ((EAST, taker, high), (WEST, other, low)):
        bench.lift(payer)
        bench.lay(seat, paid, wait=2)
        bench.lift(seat, wait=4)
    bench.act("E S3; N S8; sweep; N C4 D4; W C9 D9; sweep; W H6; S HT; sweep; S D3; E DQ; sweep")
    bench.act("E C5; N C7; sweep; N D7")
    assert bench.match.scored[0].result.gone_out == (taker, other)


@pytest.mark.parametrize(("level", "asked"), [(Rank.KING, None), (Rank.ACE, "question")])
def test_a_slight_doubt_is_asked_about_only_where_the_match_hangs_on_it(level, asked):
    bench = Bench(guandan_terms())
    bench.station.send(ChooseLevels((level, Rank.TWO), SOUTH))
    # West's last card may have been played unseen.
    shed(bench, WEST, "TJ9")
    bench.act("W S2 D2; sweep")
    south_out_and_north_nearly(bench)
    bench.act("N C2 C2; sweep; N HQ")
    bench.shuffle()
    assert bench.asked == asked


def doubtful_first_card():
    """West is out only if a doubtful first card was a play. Many slighter doubts follow it."""
    bench = Bench(guandan_terms(leader=WEST), camera=True)
    bench.lay(WEST, "S2", new=0.6, wait=3)
    bench.sweep()
    shed(bench, WEST, "TJ9")
    bench.act("W D2 C2; E LJ LJ")
    for suit in "SDCSDCHH":
        bench.sweep()
        bench.lay(EAST, suit + "A", new=0.05, wait=3)
    bench.act("sweep; E H2")
    double_win(bench)
    return bench


def test_a_doubt_from_early_in_the_deal_is_still_a_rival_at_its_end():
    bench = doubtful_first_card()
    bench.stir()
    rival = bench.match.scored[0].deal_log.accepted.rivals[0]
    assert (rival.result.gone_out, rival.chance > 0.03) == ((SOUTH, NORTH), True)


def test_a_deal_is_explained_again_a_little_at_a_time(monkeypatch):
    bench, explained, advance = doubtful_first_card(), Counter(), Explainer.advance
    monkeypatch.setattr(
        Explainer, "advance", lambda *given: explained.update([bench.now]) or advance(*given)
    )
    bench.stir()
    assert max(explained.values()) < 10 < explained.total() / 2


def test_a_high_card_is_taken_for_the_return_where_the_house_rule_allows_it():
    terms = guandan_terms(previous=finish(0, 1, 2, 3), tribute_return="any_to_opponent")
    bench = Bench(terms, camera=True)
    bench.act("W BJ; sweep; S SK; sweep; W H5 D5; S ST DT; sweep; S C3")
    assert [(each.card, each.returned) for each in bench.deal.payments] == [("BJ", "SK")]
