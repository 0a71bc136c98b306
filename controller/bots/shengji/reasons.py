"""Why a Shengji move is worth making. Each reason states a fact that is checked here."""

from controller.bots.shengji.candidates import is_highest, rivals_in
from controller.bots.shengji.layout import SUITS, TRUMP
from controller.bots.shengji.position import VOID, Position
from controller.rules.cards import Cards, Suit, minus
from controller.rules.shengji.order import CardOrder, Unit, points_in
from controller.words.text import Text

_ENDGAME = 3


def of_burial(order: CardOrder, hand: Cards, cards: Cards) -> Text:
    kept, points = minus(hand, cards), points_in(cards)
    emptied = tuple(s for s in Suit if order.of_suit(cards, s) and not order.of_suit(kept, s))
    if emptied and order.of_suit(kept, None):
        return Text(
            "Empties {suits} for ruffing; {points} points buried", suits=emptied, points=points
        )
    return Text("Buries the cards that you will miss least; {points} points", points=points)


def of_play(position: Position, hand: Cards, cards: Cards) -> Text:
    kept = minus(hand, cards)
    if not kept:
        return Text("Your last cards")
    if position.trick and _is_forced(position, hand):
        return Text("You have no other way to follow")
    if len(kept) <= _ENDGAME and _keeps_top_trump(position, cards, kept):
        return Text("Keeps the top trump for the last trick")
    return _of_follow(position, cards) if position.trick else _of_lead(position, cards, kept)


def _is_forced(position: Position, hand: Cards) -> bool:
    order, lead = position.layout.order, position.trick[0]
    held = order.of_suit(hand, order.suit[lead[0]])
    return len(held) == len(lead) or (len(held) > len(lead) and len(set(held)) == 1)


def _is_top(position: Position, unit: Unit) -> bool:
    rivals = rivals_in(position, position.unseen(), position.layout.suit[unit.cards[0]])
    return is_highest(position.layout.order, unit, rivals)


def _keeps_top_trump(position: Position, cards: Cards, kept: Cards) -> bool:
    order = position.layout.order
    top = next(order.units(order.of_suit(kept, None), 0), None)
    spent = max((order.step[card] for card in order.of_suit(cards, None)), default=-1)
    return top is not None and top.step > spent and _is_top(position, top)


def _of_lead(position: Position, cards: Cards, kept: Cards) -> Text:
    order, suit = position.layout.order, position.layout.suit[cards[0]]
    unit, *more = order.split(cards)
    if more:
        return Text("A safe throw: no hand can beat any part of it in the suit")
    if _is_top(position, unit):
        return Text("Nobody has a higher one in this suit")
    if unit.pairs:
        return Text("Draws out the others' pairs")
    if suit == TRUMP:
        return Text("Draws trumps")
    partner = position.turn + 2
    if position.lack(partner, suit) == VOID and position.lack(partner, TRUMP) != VOID:
        return Text("Your partner is out of {suit} and may ruff", suit=SUITS[suit])
    if not order.of_suit(kept, SUITS[suit]) and order.of_suit(kept, None):
        return Text("Empties {suit}, so that you can ruff it later", suit=SUITS[suit])
    return Text("Try {suit}, and keep the rest for later", suit=SUITS[suit])


def _of_follow(position: Position, cards: Cards) -> Text:
    if position.takes(cards):
        return _of_taking(position, cards)
    points = points_in(cards)
    if position.holder == (position.turn + 2) % 4:
        if points:
            return Text("Feed {points} points to your partner, who is ahead", points=points)
        return Text("Your partner is ahead: no need to beat it")
    if not points:
        return Text("Gives away no points")
    if len(position.trick) == 1:
        return Text("Stake {points} points on your partner, who plays last", points=points)
    return Text("Give up {points} points to keep your other cards", points=points)


def _of_taking(position: Position, cards: Cards) -> Text:
    suit, trick_points = position.layout.suit, position.trick_points + points_in(cards)
    if len(position.trick) == 3:
        if trick_points:
            return Text("Wins the trick and {points} points", points=trick_points)
        return Text("Wins the trick and the lead")
    if suit[cards[0]] != suit[position.trick[0][0]]:
        if trick_points:
            return Text("Ruff to fight for {points} points", points=trick_points)
        return Text("Ruff to fight for the lead")
    if trick_points:
        return Text("Play higher to fight for {points} points", points=trick_points)
    return Text("Play higher, so that the trick is not won cheaply")
