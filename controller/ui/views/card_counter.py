"""The card counter (记牌器): what the other three hands, and any kitty, still hold between them."""

from controller.bots.view import SeatView
from controller.rules.cards import JOKERS, PACK, Rank, Suit, minus
from controller.rules.guandan.readings import power
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import points_in
from controller.words.text import Text


def counted(view: SeatView) -> list[tuple[object, int]]:
    """Return labels and counts: by rank in Guandan, and mostly by suit in Shengji."""
    deal = view.deal
    buried = deal.buried if isinstance(deal, ShengjiDeal) else ()
    unseen = minus(deal.unplayed(PACK), view.hand + buried)
    ranks = [card.rank for card in unseen]
    if not isinstance(deal, ShengjiDeal):
        by_power = sorted(Rank, key=lambda rank: -power(rank, deal.level))
        return [(rank, ranks.count(rank)) for rank in by_power]
    suits = [deal.suit_of(card) for card in unseen]
    return [
        *((rank, ranks.count(rank)) for rank in (*JOKERS[::-1], deal.level)),
        (Text("trumps"), suits.count(None)),
        *((suit, suits.count(suit)) for suit in Suit if suit is not deal.trump),
        (Text("Point cards"), points_in(unseen)),
    ]
