"""A suggestion in words."""

from controller.rules import moves
from controller.rules.cards import BIG_JOKER, Cards
from controller.rules.moves import Move
from controller.words.names import TRUMPS
from controller.words.text import Joined, Text


def cards_of(move: Move) -> Cards:
    """The cards that a player lays to make a move."""
    match move:
        case moves.Play(cards=cards) | moves.Bid(cards=cards) | moves.Bury(cards=cards):
            return cards
        case moves.PayTribute(card=card) | moves.ReturnTribute(card=card):
            return (card,)
        case moves.Resist():
            return (BIG_JOKER, BIG_JOKER)
    return ()


def suggested(move: Move) -> object:
    if isinstance(move, moves.NameTrump):
        return TRUMPS[move.suit]
    if isinstance(move, moves.Play) and move.reading and len(move.cards) > 1:
        return Joined((move.reading, move.cards))
    return cards_of(move) or Text("Pass")
