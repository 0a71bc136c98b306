"""亮主 and 反主: showing cards to name trump."""

from controller.rules import refusals
from controller.rules.cards import BIG_JOKER, LITTLE_JOKER, Card, Cards, Rank, Suit
from controller.rules.moves import Bid
from controller.rules.refusals import Refusal


def possible_bids(level: Rank) -> dict[Cards, int]:
    """Every bid at this level, with its strength."""
    shown = {(Card.of(level, suit),) * copies: copies for copies in (1, 2) for suit in Suit}
    return {**shown, (LITTLE_JOKER,) * 2: 3, (BIG_JOKER,) * 2: 4}


def check_bid(bid: Bid, standing: Bid | None, level: Rank) -> Refusal | None:
    strength = possible_bids(level)
    if bid.cards not in strength:
        return refusals.NotABid()
    if standing is None:
        return None
    if strength[bid.cards] <= strength[standing.cards]:
        return refusals.BidTooWeak()
    if bid.seat is standing.seat and bid.cards != standing.cards * 2:
        return refusals.OwnBid()
    return None
