"""Bidding: showing cards to name trump (亮主) or to overbid (反主)."""

from controller.rules import refusals
from controller.rules.cards import BIG_JOKER, LITTLE_JOKER, Card, Cards, Rank, Suit
from controller.rules.moves import Bid
from controller.rules.refusals import Refusal


def possible_bids(level: Rank) -> dict[Cards, int]:
    """Return every bid at this level, with its strength."""
    shown = {(Card.of(level, suit),) * copies: copies for copies in (1, 2) for suit in Suit}
    return {**shown, (LITTLE_JOKER,) * 2: 3, (BIG_JOKER,) * 2: 4}


def check_bid(bid: Bid, standing: Bid | None, level: Rank) -> Refusal | None:
    """Say why `bid` may not follow the `standing` bid, or return None if it may.

    A bid must be stronger (反主). The standing bidder may only add the twin of its card (加固).
    """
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
