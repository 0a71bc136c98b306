import pickle

import pytest

from controller.rules.cards import PACK, Card, parse_card
from controller.rules.hands import Hand
from harness.positions import cards


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("sa", "SA"),
        ("H10", "HT"),
        ("♠A", "SA"),
        ("♥️10", "HT"),
        ("黑桃A", "SA"),
        ("红桃10", "HT"),
        ("方块j", "DJ"),
        ("大王", "BJ"),
        ("小王", "LJ"),
        (" Ｃ９ ", "C9"),
    ],
)
def test_cards_are_read_as_people_type_them(typed, code):
    assert parse_card(typed) is Card(code)


@pytest.mark.parametrize("typed", ["", "S1", "A", "XA", "SBJ", "S11"])
def test_anything_else_is_no_card(typed):
    with pytest.raises(ValueError, match="is not a card"):
        parse_card(typed)


def test_a_card_is_the_same_object_in_another_process():
    assert all(pickle.loads(pickle.dumps(card)) is card for card in PACK)


def test_a_partly_known_hand_has_room_only_for_its_unknown_cards():
    hand = Hand(3, cards("SA SK"))
    assert hand.could_hold(cards("SA SK H2"))
    assert not hand.could_hold(cards("H2 H3"))


def test_a_bankers_hand_is_some_of_the_cards_that_it_was():
    hand = Hand(2, among=cards("SA SK SQ")).without(cards("SA"))
    assert hand.could_hold(cards("SQ"))
    assert not hand.could_hold(cards("SA"))
