"""What tribute, bids and failed throws have shown, and how it changes the engine's counting."""

from dataclasses import replace

import numpy as np
import pytest

from controller.bots.guandan.deal_batch import batch_of
from controller.bots.guandan.odds import COLUMN, chances_beaten
from controller.bots.guandan.shapes import SHAPE_OF, by_slot
from controller.bots.shengji.features import Decisions
from controller.bots.shengji.odds import TrickState
from controller.bots.shengji.position import position_of
from controller.bots.shown import still_held
from controller.rules.cards import BIG_JOKER, Card, Suit
from controller.rules.deal import apply_all
from controller.rules.guandan.readings import readings
from controller.rules.guandan.tribute import Payment
from controller.rules.moves import Bid, Play
from harness.positions import EAST, NORTH, SOUTH, WEST, after, cards, finish, guandan, shengji


def beats_in_guandan(deal, play, hand):
    """Return the chances that East, North and West can beat South's play."""
    batch = batch_of(deal, SOUTH, cards(hand))
    unseen = batch.unplayed - by_slot(batch.hands[:, 0])
    others = (each[:, 1:] for each in (batch.left, batch.shown, batch.may_hold))
    shape = SHAPE_OF[readings(cards(play), deal.level)[0]]
    return list(chances_beaten(batch.ranking, unseen, *others)[0, :, COLUMN[shape]])


def beats_in_shengji(deal, card, hand):
    """Return the chances that East, North and West have a higher card in the suit."""
    decisions = Decisions([position_of(deal, SOUTH, cards(hand))])
    layout, face = decisions.layout, Card(card)
    lead = TrickState(*np.array([layout.suit[face], 1, 0, 0, 0, layout.index[face]])[:, None])
    return list(decisions.odds.threats(decisions.deals, lead)[0][0])


def near(*chances):
    return pytest.approx(chances, abs=0.03)


def test_a_joker_that_was_paid_is_with_its_receiver_until_it_is_played():
    assert beats_in_guandan(guandan(), "LJ", "LJ BJ") == near(1 / 3, 1 / 3, 1 / 3)
    paid = replace(guandan(), payments=(Payment(WEST, EAST, BIG_JOKER, Card("S3")),))
    assert beats_in_guandan(paid, "LJ", "LJ BJ") == near(1, 0, 0)
    assert still_held(paid) == ((), (BIG_JOKER,), (), cards("S3"))
    assert still_held(after(paid, "S4", "BJ")) == ((), (), (), cards("S3"))


def test_a_payer_has_nothing_above_its_tribute():
    paid = replace(guandan(), payments=(Payment(WEST, EAST, Card("LJ"), Card("S3")),))
    assert beats_in_guandan(paid, "LJ", "LJ BJ") == near(0.5, 0.5, 0)


def test_only_those_who_resisted_may_have_a_big_joker():
    deal = guandan()
    deal = replace(deal, terms=replace(deal.terms, previous=finish(0, 1, 2, 3)), resisted=True)
    assert beats_in_guandan(deal, "LJ", "LJ") == near(0, 0, 1)


def test_a_bid_places_the_level_card():
    deal, hand = shengji(trump=Suit.SPADES), "BJ BJ LJ LJ S2 H2"
    assert max(beats_in_shengji(deal, "H2", hand)) < 0.4
    bid = replace(deal, bid=Bid(NORTH, cards("S2")))
    assert beats_in_shengji(bid, "H2", hand) == near(0, 1, 0)


def test_a_failed_throw_places_the_cards_that_were_taken_back():
    deal = shengji(trump=Suit.SPADES, banker=WEST)
    deal = apply_all(deal, [Play(WEST, cards("H3"), attempted=cards("HA H3"))])
    assert beats_in_shengji(deal, "HK", "HA HK") == near(0, 0, 1)
