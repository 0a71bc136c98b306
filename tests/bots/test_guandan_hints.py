"""Guandan positions in which good players agree. The level is 2, and South decides."""

from dataclasses import replace
from random import Random

import pytest

from controller.bots.advice import groups, suggestions
from controller.bots.guandan import hints
from controller.bots.guandan.reasons import Reasons
from controller.bots.network import trained
from controller.bots.view import seat_view
from controller.rules.cards import PACK, Card, Rank, minus, parse_cards
from controller.rules.deal import Stage, apply_all
from controller.rules.games import opening_standing
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.guandan.tribute import Payment
from controller.rules.hands import Hand
from controller.rules.moves import (
    Pass,
    PayTribute,
    Play,
    PlayKind,
    Reading,
    Resist,
    ReturnTribute,
    TrackingMode,
)
from controller.rules.seats import SEATS, Seat
from controller.ui.views.hints import with_stake
from controller.words.translation import Language, say

SOUTH, EAST, NORTH, WEST = SEATS
LONG_HAND = "S3 D3 C4 S6 D6 C6 H7 S9 D9 C9 H9 DT SJ CJ HQ SK DK CA SA LJ"
ABOVE_ACE = "BJ BJ LJ LJ S2 S2 H2 H2 C2 C2 D2 D2"


def position(hand, left=(20, 20, 20), lead=None, gone=""):
    """`left` counts East, North and West. `lead` is a seat and its cards, passed round to South."""
    leader, cards = (lead[0], parse_cards(lead[1])) if lead else (SOUTH, ())
    hand, gone = parse_cards(hand), parse_cards(gone)
    rest = minus(PACK, hand + cards + gone)
    played = gone + tuple(Random(0).sample(rest, len(rest) - sum(left)))
    counts = (Hand(n + len(cards) * (s is leader)) for s, n in zip(SEATS[1:], left, strict=True))
    deal = GuandanTerms(GuandanRules(), Rank.TWO, leader).open(TrackingMode.WATCHED)
    deal = replace(deal, hands=(Hand.of(hand), *counts), played=played)
    if lead:
        deal = apply_all(deal, [deal.lay(leader, cards), *map(Pass, SEATS[leader + 1 :])])
    return seat_view(deal, SOUTH, hand)


def best(view):
    """The first hint's ranks, and its reason."""
    found = suggestions(view)[0]
    ranks = " ".join(sorted(card.rank.code for card in getattr(found.move, "cards", ())))
    return ranks, say(found.reason, Language.ENGLISH)


def test_follows_with_a_loose_card_rather_than_break_a_straight():
    view = position("S4 D5 C6 S7 H8 DT SQ CQ SA CA DA HA BJ", lead=(WEST, "C3"))
    assert best(view) == ("T", "Beats it without breaking up your hand")


def test_spares_its_partner():
    view = position(LONG_HAND, lead=(NORTH, "SQ DQ"))
    assert best(view) == ("", "Let your partner's play stand")


def test_feeds_a_partner_who_has_one_card():
    view = position("S3 C5 D5 S8 D8 C8 SJ DJ SK", left=(12, 1, 12))
    assert best(view) == ("3", "Feed your partner, who is down to 1")


def test_leads_no_single_to_an_opponent_who_has_one_card():
    view = position("S3 C5 D5 S8 D8 SJ DJ SK", left=(1, 12, 12))
    assert best(view)[1] == "East is down to 1, too few to follow"


def test_keeps_its_bomb_early_on():
    view = position(LONG_HAND, left=(21, 27, 27), lead=(EAST, "S7 D7 C7 S8 D8 H8"))
    assert best(view) == ("", "Save your bomb for later")


def test_bombs_an_opponent_who_is_about_to_go_out():
    view = position("S5 D5 S9 D9 C9 H9 SK DK CA SA", left=(9, 9, 1), lead=(WEST, "BJ"))
    assert best(view) == ("9 9 9 9", "Bomb West, who is down to 1")


def test_counts_cards_to_find_its_winner():
    view = position("S4 D4 SA DA", left=(2, 6, 2), gone=ABOVE_ACE)
    assert best(view) in {
        ("A A", "Fight for the lead: one more play and you are out"),
        ("A", "Only a bomb can beat this"),
    }


def test_keeps_its_winner_for_last_where_that_is_safe_so_that_its_partner_leads():
    assert best(position("S4 D4 SA DA", left=(6, 6, 6), gone=ABOVE_ACE))[0] == "4 4"


def test_claims_no_winner_while_a_higher_card_is_unseen():
    view = position("S4 D7 LJ", left=(27, 27, 27))
    reasons = {say(each.reason, Language.ENGLISH) for each in suggestions(view)}
    assert reasons == {"Sheds a play and keeps the rest together"}


@pytest.mark.parametrize(
    ("hand", "lead", "reading"),
    [
        ("S5 S6 S7 S8 H2", None, Reading(PlayKind.STRAIGHT_FLUSH, Rank.NINE, 5)),
        ("S6 D6 SK DK H2", (WEST, "S9 D9 C9 S3 D3"), Reading(PlayKind.FULL_HOUSE, Rank.KING, 5)),
        ("S7 D7 S8 D8 H2 H2", (WEST, "S3 D3 C3 S4 D4 C4"), Reading(PlayKind.PLATE, Rank.EIGHT, 6)),
    ],
)
def test_reads_wildcards_so_as_to_go_out(hand, lead, reading):
    assert suggestions(position(hand, lead=lead))[0].move.reading == reading


def test_says_when_nothing_beats_the_play():
    view = position("S3 D4 SK", lead=(WEST, "SA"))
    assert len(suggestions(view)) == 1
    assert best(view) == ("", "Nothing in your hand beats it")


def tribute(hand, stage, payer, receiver):
    view = position(hand)
    deal = replace(view.deal, stage=stage, payments=(Payment(payer, receiver),))
    return [each.move for each in suggestions(replace(view, deal=deal))]


def test_pays_the_ace_that_is_not_in_its_straight_flush():
    moves = tribute("CT CJ CQ CK CA DA H2 S4 D4 C4", Stage.TRIBUTE, SOUTH, EAST)
    assert moves == [PayTribute(SOUTH, Card("DA")), PayTribute(SOUTH, Card("CA"))]


def test_refuses_tribute_with_both_big_jokers():
    assert tribute("BJ BJ S4", Stage.TRIBUTE, SOUTH, EAST) == [Resist()]


def test_returns_a_loose_card():
    moves = tribute("S3 D3 C3 H3 S4 D5 C6 S7 H8 DT SK SK", Stage.RETURN, EAST, SOUTH)
    assert moves[0] == ReturnTribute(Seat.SOUTH, Card("DT"))


@pytest.mark.parametrize(
    "plays",
    [
        ["S3", "D5 C6 S7 H8 D9", "SK DK CK HK"],
        ["S3 D4 C5 S6 H7", "D5 C6 S7 H8 D9", "BJ"],
        ["SJ DJ CJ S4 D4", "SA DA"],
        ["D3", "SK DK CK HK", "S5 S6 S8 S9 H2"],
        ["S9", "S4 D4 C4 H2", "LJ LJ BJ BJ"],
    ],
)
def test_groups_a_hand_into_its_plays_from_weak_to_strong(plays):
    found = groups(position(" ".join(plays)))
    ranks = [sorted(card.rank for card in cards) for cards in (*found, *map(parse_cards, plays))]
    assert ranks[: len(found)] == ranks[len(found) :]


def test_a_straight_that_breaks_a_straight_flush_is_not_said_to_keep_the_rest_together():
    view = position("S7 S8 S9 ST SJ ST C9 D9")
    straight = Play(SOUTH, parse_cards("S7 S8 C9 ST SJ"), Reading(PlayKind.STRAIGHT, Rank.JACK, 5))
    reason = Reasons(view.deal, SOUTH, view.hand, []).of(straight)
    assert say(reason, Language.ENGLISH) == "Split a group to lead this"


def test_bombs_come_after_every_plain_way_to_follow():
    view = position("S3 S4 S5 S6 S7 DQ CK H9 D9 C4 D6 HA", (27, 27, 26), lead=(WEST, "CT"))
    kinds = [getattr(each.move, "reading", None) for each in suggestions(view)]
    bombs = [bool(kind and kind.kind is PlayKind.STRAIGHT_FLUSH) for kind in kinds]
    assert (bombs[-1], sum(bombs), len(bombs)) == (True, 1, 5)


@pytest.mark.parametrize(
    ("hand", "expected"),
    [("S3 C5 D5 S8 SK", "5 5"), ("S3 C6 S8 SK", "K")],
    ids=["a-pair", "its-highest"],
)
def test_does_not_feed_a_last_card_past_an_opponent_who_has_one_too(hand, expected):
    view = position(hand, left=(1, 1, 12))
    assert best(view)[0] == expected
    assert not any("Feed" in each.reason.template for each in suggestions(view))


def test_an_attempt_at_a_is_weighed_by_its_own_network(monkeypatch):
    asked = []
    monkeypatch.setattr(hints, "trained", lambda name: asked.append(name) or trained(name))
    view = position(LONG_HAND)
    for level in (Rank.KING, Rank.ACE):
        assert suggestions(replace(view, deal=replace(view.deal, level=level)))
    assert asked == ["guandan", "guandan-ace"]


def test_returns_no_level_card():
    moves = tribute("S2 S3 D3 C3 H3 SK SK", Stage.RETURN, EAST, SOUTH)
    assert {move.card.rank for move in moves} == {Rank.THREE}


@pytest.mark.parametrize(
    ("levels", "out", "stake"),
    [
        ("A5", (), "To pass A: one of you first, neither last · why"),
        ("A5", (NORTH,), "To pass A, just do not be last · why"),
        ("A5", (EAST,), "why"),
        ("5A", (EAST,), "Keep West last, or they pass A · why"),
        ("K5", (), "why"),
    ],
)
def test_a_hint_says_what_an_attempt_at_a_asks(levels, out, stake):
    ranks = tuple(Card(f"S{code}").rank for code in levels)
    standing = opening_standing(GuandanRules()).reset(ranks, SEATS[ranks.index(max(ranks))])
    deal = replace(position(LONG_HAND).deal, out=out)
    assert say(with_stake("why", standing, deal, SOUTH), Language.ENGLISH) == stake
