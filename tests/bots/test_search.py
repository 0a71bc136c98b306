"""The search that checks the network's choice."""

from dataclasses import replace

from controller.bots.advice import ranked
from controller.bots.search import can_be_played_out, searched
from controller.bots.view import Suggestion, seat_view
from controller.rules.cards import PACK, Suit, minus
from controller.rules.hands import Hand
from controller.rules.moves import Play
from controller.words.text import Text
from harness.positions import EAST, SOUTH, WEST, after, cards, guandan, shengji


def ending(deal, *plays, kitty=""):
    """Return South's view after these plays, with every card that nobody holds played already."""
    held = sum((hand.known for hand in deal.hands), cards(kitty))
    deal = replace(deal, played=minus(PACK, held), **({"buried": cards(kitty)} if kitty else {}))
    deal = after(deal, *plays)
    return seat_view(deal, SOUTH, deal.hands[SOUTH].known)


def first_choices(view):
    """Return what the search puts first, given the suggestions in either order."""
    advice = tuple(replace(each, score=0) for each in ranked(view))
    found = [searched(view, each) for each in (advice, advice[::-1])]
    assert all(set(each) == set(advice) for each in found)
    return {each[0].move.cards for each in found}


def test_it_takes_the_lead_that_wins_in_guandan():
    view = ending(guandan("BJ S3", "S9", "D4 D5 D6", "C9", leader=WEST), "C9")
    assert first_choices(view) == {cards("BJ")}
    view = ending(guandan("BJ S3", "S9", "D7 D5 D6", "C9"))
    assert first_choices(view) == {cards("BJ")}


def test_it_keeps_the_top_trump_for_a_rich_kitty_in_shengji():
    deal = shengji("BJ H3", "S3 S4", "S6 S7", "S8 S9", trump=Suit.SPADES)
    view = ending(deal, kitty="HK HK HT HT CK CK CT CT")
    assert first_choices(view) == {cards("H3")}


def test_it_takes_a_rich_first_trick_in_shengji():
    hand = "HA HJ H9 H3 H4 H6 H7 H8 C3 C4 C6 C7 C8 C9 D3 D4 D6 D7 D8 S3 S4 S6 S7 S8 S9"
    deal = after(shengji(trump=Suit.SPADES, banker=EAST), "HK", "HT", "HT")
    view = seat_view(deal, SOUTH, cards(hand))
    advice = tuple(Suggestion(Play(SOUTH, cards(each)), Text("")) for each in ("H3", "HA"))
    assert searched(view, advice) == advice[::-1]


def test_it_leaves_alone_a_move_that_the_network_is_sure_of():
    view = ending(guandan("BJ S3", "S9", "D7 D5 D6", "C9"))
    best, worse = searched(view, tuple(replace(each, score=0) for each in ranked(view)))
    advice = (replace(worse, score=20), best)
    assert searched(view, advice) == advice


def test_a_shengji_deal_whose_hands_differ_in_size_is_not_played_out():
    deal = after(shengji("H3 H4", "H6 H7", "H8 H9", "C3 C4", trump=Suit.SPADES), "H3")
    assert can_be_played_out(deal)
    hands = (Hand(3) if seat == EAST else hand for seat, hand in enumerate(deal.hands))
    assert not can_be_played_out(replace(deal, hands=tuple(hands)))
