"""Explains to the players why the rules refuse a move."""

from controller.rules import refusals as r
from controller.words import names
from controller.words.text import Text

_PLAIN: dict[type[r.Refusal], Text] = {
    r.NotNow: Text("that cannot be done now"),
    r.DealOver: Text("the deal is over"),
    r.MustPlay: Text("you must play"),
    r.NotHeld: Text("those cards were not in this hand"),
    r.NotAPlay: Text("these cards make no play"),
    r.WrongReading: Text("the cards are not the play declared"),
    r.ShortTribute: Text("tribute is the highest card, wildcards aside"),
    r.BadReturn: Text("return a card from 2 to 10"),
    r.CannotResist: Text("refusing tribute takes both big jokers"),
    r.NotABid: Text("bid with a level card or a pair of jokers"),
    r.BidTooWeak: Text("a bid must beat the standing one"),
    r.OwnBid: Text("you may only add the twin of your own bid"),
    r.MixedLead: Text("a lead is of one suit"),
    r.NoThrows: Text("this table plays without throws"),
    r.ThrowStands: Text("nobody could beat that throw"),
    r.KeepOneUnit: Text("leave only the beaten part of the throw"),
    r.MustPlayPairs: Text("pairs of the suit must be played"),
    r.MustPlayTractor: Text("a tractor of the suit must be played"),
}


def explain(refusal: r.Refusal) -> Text:
    """Return a refusal in the players' words, as the one thing to put right."""
    match refusal:
        case r.OutOfTurn(expected):
            return Text("it is {seat}'s turn", seat=expected)
        case r.ThirdCopy(card):
            return Text("both {card} have been seen already", card=card)
        case r.WrongCount(needed, laid):
            return Text("{needed} needed, {laid} read", needed=needed, laid=laid)
        case r.DoesNotBeat(top):
            return Text("that does not beat {top}", top=top)
        case r.ThrowFails(forced):
            return Text("the throw could be beaten at {cards}", cards=forced)
        case r.MustFollowSuit(None):
            return Text("trumps must be followed")
        case r.MustFollowSuit(suit):
            return Text("{suit} must be followed", suit=names.TRUMPS[suit])
    return _PLAIN[type(refusal)]
