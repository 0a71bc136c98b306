"""Shengji positions in which good players agree. The level is 2, spades trump; South decides."""

from dataclasses import replace
from random import Random

import pytest

from controller.bots.advice import groups, suggestions
from controller.bots.view import seat_view
from controller.rules.cards import PACK, Rank, Suit, minus, parse_cards
from controller.rules.deal import Stage, apply_all
from controller.rules.hands import Hand
from controller.rules.moves import Bid, Bury, NameTrump, Play, TrackingMode
from controller.rules.seats import SEATS
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiTerms
from controller.rules.shengji.options import PRESETS
from controller.words.translation import Language, say

SOUTH, EAST, NORTH, WEST = SEATS
OTHER_SUITS = "S3 S6 S9 SQ C2 C3 C7 C8 CJ D4 D6 D9 DQ"


def opened(preset="standard", banker=SOUTH, mode=TrackingMode.WATCHED):
    return ShengjiTerms(PRESETS[preset], Rank.TWO, SOUTH, banker).open(mode)


def position(hand, trick=(), gone="", preset="standard", banker=EAST, **changes):
    """`trick` holds the plays before South's. `gone` are surely among the cards played earlier."""
    hand, gone, plays = parse_cards(hand), parse_cards(gone), [parse_cards(c) for c in trick]
    rest = minus(PACK, sum(plays, hand + gone))
    earlier = len(PACK) - KITTY_SIZE - 4 * len(hand) - len(gone)
    seats = SEATS[4 - len(plays) :]
    deal = replace(
        apply_all(opened(preset, banker), [NameTrump(Suit.SPADES, banker), Bury()]),
        hands=(Hand.of(hand), *[Hand(len(hand))] * 3),
        played=gone + tuple(Random(0).sample(rest, earlier)),
        turn=seats[0] if plays else SOUTH,
        **changes,
    )
    return seat_view(apply_all(deal, map(Play, seats, plays)), SOUTH, hand)


def best(view):
    found = suggestions(view)[0]
    return " ".join(sorted(found.move.cards)), say(found.reason, Language.ENGLISH)


def offered(view):
    return [" ".join(sorted(each.move.cards)) for each in suggestions(view)]


def test_feeds_points_to_a_partner_who_has_won():
    view = position(f"H3 H8 HT {OTHER_SUITS}", trick=("H4", "HA", "H6"))
    assert best(view) == ("HT", "Feed 10 points to your partner, who is ahead")


def test_gives_no_points_to_opponents_who_have_won():
    view = position(f"H5 H8 HT {OTHER_SUITS}", trick=("HA", "H4", "H6"))
    assert best(view) == ("H8", "Gives away no points")


def test_ruffs_a_trick_with_points():
    cards, reason = best(position(OTHER_SUITS, trick=("HA", "H4", "HK")))
    assert cards[0] == "S"
    assert reason == "Wins the trick and 10 points"


def test_answers_a_tractor_with_its_tractor():
    view = position(f"H3 H3 H4 H4 H9 H9 HJ {OTHER_SUITS}", trick=("HK HK HA HA",))
    assert offered(view) == ["H3 H3 H4 H4"]


def test_throws_what_nobody_can_beat():
    view = position(f"HA HK HK H4 H7 {OTHER_SUITS} C4 C9 D3 D7 S4 S7 S8")
    assert best(view) == ("HA HK HK", "A safe throw: no hand can beat any part of it in the suit")


def test_throws_only_once_the_higher_cards_are_counted_out():
    hand = f"HA HQ HQ H4 H7 {OTHER_SUITS} C4 C9 D3 D7 S4 S7"
    assert "HA HQ HQ" in offered(position(hand, gone="HK"))
    assert "HA HQ HQ" not in offered(position(f"{hand} S8"))


def test_never_throws_where_the_rules_have_no_throws():
    assert "HA HK HK" not in offered(position(f"HA HK HK {OTHER_SUITS}", preset="basic"))


def test_keeps_the_top_trump_for_the_last_trick():
    view = position("BJ H4", captured=60)
    assert best(view) == ("H4", "Keeps the top trump for the last trick")


def burial(others):
    """Return what is kept of these side cards beside 13 trumps and three aces, and the reason."""
    best_cards = "BJ LJ S2 H2 SA SK SQ SJ S9 S9 S7 S4 S3 CA CA DA"
    deal = opened().apply(NameTrump(Suit.SPADES, SOUTH))
    cards, reason = best(seat_view(deal, SOUTH, parse_cards(f"{best_cards} {others}")))
    assert not set(cards.split()) & set(best_cards.split())
    return minus(parse_cards(others), parse_cards(cards)), reason


def test_buries_its_short_suits_and_keeps_its_long_one():
    kept, _ = burial("H3 H7 H9 CK CQ CQ C9 C8 C6 C4 C3 DQ DJ D8 D7 D6 D3")
    assert sum(card.suit is Suit.CLUBS for card in kept) == 8


def test_buries_to_a_void_and_says_so():
    kept, reason = burial("H3 H7 H9 CK CQ CQ CJ C9 C8 C7 C6 C4 C3 D8 D7 D6 D3")
    assert not any(card.suit is Suit.HEARTS for card in kept)
    assert reason.startswith("Empties ♥")


@pytest.mark.parametrize(
    ("hand", "standing", "expected"),
    [
        pytest.param("S2 H2 S4 S7 S9 SK H5 D3", None, "S2", id="its-long-suit"),
        pytest.param("H2 S4 S7 S9 SK C5 D3 D8", None, None, id="not-a-short-suit"),
        pytest.param("S2 S2 S4 S7 S9 H5 D3 C4", (EAST, "H2"), "S2 S2", id="overbids"),
        pytest.param("S2 S2 S4 S7 S9 H5 H8 C4", (NORTH, "H2"), None, id="not-its-partner"),
        pytest.param("S2 S2 H4 H7 H9 HK D3 C4", (EAST, "H2"), None, id="likes-their-suit"),
        pytest.param("S2 S2 H4", (SOUTH, "S2"), "S2 S2", id="adds-the-twin"),
        pytest.param("BJ BJ LJ C2 D2 C4 D7 S8", (EAST, "H2"), "BJ BJ", id="no-trump"),
    ],
)
def test_bidding_during_the_draw(hand, standing, expected):
    deal = opened(mode=TrackingMode.TRACKED)
    if standing:
        seat, cards = standing[0], parse_cards(standing[1])
        deal = replace(deal, hands=(Hand(8),) * 4).apply(Bid(seat, cards))
    found = offered(seat_view(deal, SOUTH, parse_cards(hand)))
    assert next(iter(found), None) == expected


def test_names_its_longest_suit():
    view = seat_view(opened("basic"), SOUTH, parse_cards("D3 D5 D8 D9 DK S4 S6 H7 C8 C2"))
    found = suggestions(view)[0]
    assert found.move == NameTrump(Suit.DIAMONDS, SOUTH)
    assert say(found.reason, Language.ENGLISH) == "♦ Diamonds would give you 6 trumps"


@pytest.mark.parametrize(("preset", "part"), [("standard", "H9 H9"), ("fast", "H9")])
def test_leaves_of_a_failed_throw_what_can_have_been_beaten(preset, part):
    hand, throw = f"HA H9 H9 {OTHER_SUITS} C4 C9 D3 D7 S4 S7 S8 H3 H4", parse_cards("HA H9 H9")
    view = position(hand, preset=preset, stage=Stage.TAKE_BACK, failed_throw=throw)
    assert offered(view) == [part]


def test_groups_units_by_suit_with_trumps_last():
    expected = ["D4", "DK DK", "H3", "H7 H7 H8 H8", "S5", "BJ", "SA SA C2 C2"]
    found = groups(position(" ".join(expected)))
    assert [" ".join(cards) for cards in found] == expected
