"""亮主: whether to bid, and which suit to name."""

from controller.bots.view import Suggestion
from controller.rules.cards import PACK, Cards, Rank, Suit, contains
from controller.rules.deal import Stage
from controller.rules.moves import Bid, NameTrump
from controller.rules.seats import Seat
from controller.rules.shengji.bids import check_bid, possible_bids
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import order_of, pairs_in
from controller.words import names
from controller.words.text import Text

# How many cards better than an average hand, or than the standing trump, a bid must be.
_TO_OPEN, _TO_SAVE_A_REDEAL, _OVER_OPPONENT, _OVER_PARTNER = 1.0, -1.0, 1.0, 4.0
# In a first deal the bid also wins the bank.
_FOR_THE_BANK = 1.5
_NO_TRUMP_HANDICAP = 2.5


def _trumps(hand: Cards, level: Rank, suit: Suit | None) -> Cards:
    return order_of(level, suit).of_suit(hand, None)


def _edge(hand: Cards, level: Rank, suit: Suit | None) -> float:
    """How many cards better than average the hand is with this trump."""

    def above_average(trump: Suit | None) -> float:
        share = len(_trumps(PACK, level, trump)) / len(PACK)
        return len(_trumps(hand, level, trump)) - share * len(hand)

    if suit is None:
        return above_average(None) - _NO_TRUMP_HANDICAP
    own = tuple(card for card in hand if card.suit is suit)
    return above_average(suit) - above_average(None) + len(pairs_in(own)) / 3


def _reason(hand: Cards, level: Rank, suit: Suit | None) -> Text:
    count = len(_trumps(hand, level, suit))
    if suit is None:
        return Text("No trump: you hold {count} of the jokers and level cards", count=count)
    return Text("{suit} would give you {count} trumps", suit=names.TRUMPS[suit], count=count)


def _edge_needed(deal: ShengjiDeal, seat: Seat, hand: Cards) -> float:
    eagerness = _FOR_THE_BANK if deal.terms.banker is None else 0
    if deal.bid is None:
        return (_TO_OPEN if deal.stage is Stage.DEALING else _TO_SAVE_A_REDEAL) - eagerness
    margin = _OVER_PARTNER if deal.bid.seat is seat.partner else _OVER_OPPONENT - eagerness
    return _edge(hand, deal.level, deal.trump) + margin


def bids(deal: ShengjiDeal, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    level = deal.level
    held = (Bid(seat, cards) for cards in reversed(possible_bids(level)) if contains(hand, cards))
    legal = [bid for bid in held if not check_bid(bid, deal.bid, level)]
    if deal.bid and deal.bid.seat is seat:
        reason = Text("Add the twin, so that no other suit can overbid")
        return tuple(Suggestion(bid, reason) for bid in legal)
    edge = {bid: _edge(hand, level, bid.cards[0].suit) for bid in legal}
    needed = _edge_needed(deal, seat, hand)
    return tuple(
        Suggestion(bid, _reason(hand, level, bid.cards[0].suit))
        for bid in sorted(legal, key=lambda bid: -edge[bid])
        if edge[bid] >= needed
    )


def trump_names(level: Rank, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    suits = sorted((*Suit, None), key=lambda suit: -_edge(hand, level, suit))
    return tuple(Suggestion(NameTrump(suit, seat), _reason(hand, level, suit)) for suit in suits)
