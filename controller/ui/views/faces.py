"""Cards as the display draws them."""

from collections.abc import Iterable

from controller.rules.cards import Card, Rank
from controller.rules.deal import Deal
from display.scene import CardFace, Faces


def face(card: Card, marked: bool = False) -> CardFace:
    return CardFace("10" if card.rank is Rank.TEN else card.rank.code, card.suit or "", marked)


def faces(cards: Iterable[Card], deal: Deal | None = None) -> Faces:
    """Return cards as the display draws them. With `deal`, its wildcards or trumps are marked."""
    return tuple(face(card, deal is not None and deal.is_special(card)) for card in cards)
