from dataclasses import replace

import pytest

from controller.rules import refusals
from controller.rules.cards import PACK, Suit, minus, parse_rank
from controller.rules.deal import Stage, apply_all
from controller.rules.moves import Bid, Challenge, Claim, CloseBidding, TrackingMode
from controller.rules.results import Points
from controller.rules.seats import Team
from controller.rules.shengji.order import order_of
from controller.rules.shengji.standing import ShengjiStanding
from controller.rules.shengji.throws import beaten_units
from controller.rules.shengji.tricks import check_follow, winner
from harness.positions import (
    EAST,
    NORTH,
    SOUTH,
    STANDARD,
    WEST,
    after,
    attempt,
    cards,
    shengji,
    shengji_terms,
)


def order(text):
    level, trump = text.split("/")
    return order_of(parse_rank(level), Suit(trump) if trump else None)


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("H4 H4 H6 H6", 1),
        ("HA HA H2 H2", 2),
        ("SA SA H5 H5 S5 S5 LJ LJ BJ BJ", 1),
        ("SA SA S5 S5", 2),
        ("H5 H5 LJ LJ", 2),
        ("H5 H5 D5 D5", 2),
        ("H5 D5", 2),
    ],
)
def test_tractors_run_over_steps(text, units):
    assert len(order("5/S").split(cards(text))) == units


def test_at_no_trump_level_cards_join_the_little_jokers():
    assert len(order("5/").split(cards("H5 H5 LJ LJ"))) == 1


@pytest.mark.parametrize(
    ("under", "plays", "index"),
    [
        ("2/C", "D8 D8 DJ DQ, C5 C5 CA S2, H3 H4 H5 H6, C6 C6 C2 C2", 3),
        ("5/D", "CA CK, S5 DA, LJ H5, H3 H4", 2),
        ("2/H", "SA SK, HT HT, C3 C4, D3 D4", 1),
        ("2/S", "CK CK CA CQ, SK SK S3 S4, BJ BJ S5 S5, H3 H4 H5 H6", 2),
        ("2/S", "H2, D2, C2, SA", 0),
        ("2/S", "C5 C5, CA CK, S3 S4, DA DA", 0),
        ("2/S", "C5 C4, CA CK, C3 C3, D3 D4", 0),
    ],
)
def test_who_wins_a_trick(under, plays, index):
    assert winner(order(under), [cards(play) for play in plays.split(",")]) == index


@pytest.mark.parametrize(
    ("under", "lead", "hand", "play", "refusal"),
    [
        ("2/S", "C5", "C3 H4", "H4", refusals.MustFollowSuit(Suit.CLUBS)),
        ("2/S", "C5", "C2 H4", "H4", None),
        ("2/S", "C5 C5", "C3 H4 H5", "C3 H4", None),
        ("2/S", "C5 C5", "C3 C3 C4", "C3 C4", refusals.MustPlayPairs()),
        ("2/S", "C5 C5", "C3 C4", "C3", refusals.WrongCount(2, 1)),
        (
            "K/S",
            "S7 S7 S8 S8 S9 S9",
            "SK SK S2 S3 S4 S5 S6 ST",
            "S2 S3 S4 S5 S6 ST",
            refusals.MustPlayPairs(),
        ),
        (
            "2/S",
            "S7 S7 S8 S8 S9 S9",
            "SA SA H2 H2 D2 D2 S2 S2 S4 S4",
            "SA SA H2 H2 S4 S4",
            refusals.MustPlayTractor(),
        ),
        (
            "2/S",
            "C7 C7 C8 C8 C9 C9",
            "C3 C3 C4 C4 CJ CJ CK CK",
            "C3 C3 CJ CJ CK CK",
            refusals.MustPlayTractor(),
        ),
    ],
)
def test_following(under, lead, hand, play, refusal):
    assert check_follow(order(under), cards(lead), cards(hand), cards(play)) == refusal


@pytest.mark.parametrize(
    ("under", "throw", "other", "forced"),
    [
        ("4/H", "SA SK SK SQ SQ", "S2 S2 S3 S3", ""),
        ("2/S", "BJ H2", "D2", ""),
        ("A/S", "BJ CA CA SK SK", "SA SA HA HA", "SK SK CA CA"),
        ("2/H", "SA S3 S3", "S9 S9", "S3 S3"),
        ("2/H", "SK SK S4", "SA SA", "S4"),
    ],
)
def test_what_a_throw_is_cut_to(under, throw, other, forced):
    beaten = beaten_units(order(under), cards(throw), [cards(other)])
    assert (beaten[0].cards if beaten else ()) == cards(forced)


@pytest.mark.parametrize(
    ("first", "seat", "second", "refusal"),
    [
        ("LJ LJ", EAST, "S2 S2", refusals.BidTooWeak()),
        ("S2 S2", EAST, "C2 C2", refusals.BidTooWeak()),
        ("S2", SOUTH, "C2 C2", refusals.OwnBid()),
        ("S2", EAST, "BJ", refusals.NotABid()),
        ("S2", SOUTH, "S2 S2", None),
        ("LJ LJ", EAST, "BJ BJ", None),
    ],
)
def test_bids(first, seat, second, refusal):
    deal = apply_all(
        shengji_terms(banker=None).open(TrackingMode.WATCHED),
        [Bid(SOUTH, cards(first)), Bid(seat, cards(second))],
    )
    if refusal:
        assert deal == refusal
    else:
        assert deal.apply(CloseBidding()).turn is seat


def test_only_the_first_deals_bank_is_bid_for():
    deal = apply_all(
        shengji_terms(banker=NORTH).open(TrackingMode.WATCHED),
        [Bid(EAST, cards("H2")), CloseBidding()],
    )
    assert (deal.banker, deal.trump) == (NORTH, Suit.HEARTS)


HANDS = "SK SK S4 C3", "SA SA S5 C4", "H3 H4 H5 H6", "D3 D4 D5 D6"


@pytest.mark.parametrize(
    ("rule", "throw", "kept", "other"),
    [("beaten_unit", "SK SK S4", "S4", "SK SK"), ("smallest_card", "SK SK S4", "S4", "SK")],
)
def test_a_failed_throw_is_taken_back_and_costs_its_penalty(rule, throw, kept, other):
    deal = after(shengji(*HANDS, failed_throw=rule, throw_penalty=10), throw)
    assert deal.stage is Stage.TAKE_BACK
    assert attempt(deal, other) == refusals.KeepOneUnit()
    deal = after(deal, kept)
    assert (deal.points, deal.hands[SOUTH].count) == (10, 3)


def test_basic_rules_allow_no_throw():
    assert attempt(shengji(throws=False), "SA SK") == refusals.NoThrows()


def test_an_unseen_throw_stands_until_a_seat_that_has_not_followed_challenges():
    deal = after(shengji(), "SK S4", "S5 S6")
    assert deal.apply(Challenge(EAST)) == refusals.NotNow()
    deal = after(deal.apply(Challenge(WEST)), "S4")
    assert [hand.count for hand in deal.hands] == [24, 25, 25, 25]
    assert deal.played == cards("S4")


def test_later_cards_prove_a_revoke_at_the_play_itself():
    deal = after(shengji(), "SA", "H3", "S3", "S4", "CA")
    assert not deal.fouls()
    assert after(deal, "S9").fouls() == [
        refusals.Foul(EAST, 1, refusals.MustFollowSuit(Suit.SPADES))
    ]


def test_later_cards_prove_that_a_throw_should_have_failed():
    deal = after(shengji(), "SK SQ", "S3 S4", "S5 S6", "S7 S8", "S9", "SA")
    assert [(foul.seat, foul.play) for foul in deal.fouls()] == [(SOUTH, 0)]


def endgame(lead, **options):
    """East leads the last trick and keeps it. The kitty holds 15 points."""
    size = len(cards(lead))
    last = [lead, *(" ".join(f"{suit}{rank}" for rank in "3467"[:size]) for suit in "HCD")]
    kitty = cards("S5 SK H8 H8 C8 C8 D8 D8")
    deal = replace(
        shengji(*[size] * 4, **options),
        turn=EAST,
        played=minus(PACK, kitty + cards(" ".join(last))),
    )
    return after(deal, *last)


@pytest.mark.parametrize(
    ("lead", "rule", "points"),
    [
        ("SA", "cards", 30),
        ("SA SA", "cards", 60),
        ("S3 S3 S4 S4", "longest_unit", 120),
        ("SA SA SQ", "cards", 90),
        ("SA SA SQ", "longest_unit", 60),
    ],
)
def test_attackers_who_win_the_last_trick_multiply_the_kitty(lead, rule, points):
    assert endgame(lead, kitty_multiplier=rule).result.total == points


def test_a_claim_takes_every_point_still_in_play():
    deal = after(shengji(), "SA", "SK", "S5", "S3")
    assert deal.apply(Claim(Team.SOUTH_NORTH)).result.total == 0
    assert deal.apply(Claim(Team.EAST_WEST, kitty_points=10, multiplier=4)).result.total == 175 + 40


@pytest.mark.parametrize(
    ("levels", "points", "options", "expected"),
    [
        ("22", -10, {}, ("52", NORTH)),
        ("22", 35, {}, ("42", NORTH)),
        ("22", 75, {}, ("32", NORTH)),
        ("22", 80, {}, ("22", EAST)),
        ("22", 80, {"takeover_gain": 1}, ("23", EAST)),
        ("22", 120, {}, ("23", EAST)),
        ("22", 195, {"takeover_gain": 1}, ("25", EAST)),
        ("22", 400, {}, ("25", EAST)),
        ("K2", 0, {}, ("A2", NORTH)),
        ("K2", 35, {"skip_ace": True}, Team.SOUTH_NORTH),
        ("A2", 75, {}, Team.SOUTH_NORTH),
        ("2A", 200, {}, ("2A", EAST)),
        ("K9", 80, {"after_king_lost": "restart_at_2"}, ("K2", EAST)),
        ("K9", 80, {"after_king_lost": "start_at_ace"}, ("KA", EAST)),
        ("42", 20, {"must_play": (parse_rank("5"),)}, ("52", NORTH)),
        ("52", 20, {"must_play": (parse_rank("5"),)}, ("72", NORTH)),
        ("25", 160, {"must_play": (parse_rank("5"),)}, ("25", EAST)),
    ],
)
def test_levels(levels, points, options, expected):
    before = ShengjiStanding(
        rules=replace(STANDARD, **options), levels=tuple(map(parse_rank, levels)), banker=SOUTH
    )
    now = before.after(Points(SOUTH, points))
    assert (
        ("".join(level.code for level in now.levels), now.banker)
        if now.winner is None
        else now.winner
    ) == expected
