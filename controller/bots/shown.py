"""What tribute, bids and failed throws have shown everybody about each hand."""

from collections.abc import Iterator

from controller.rules.cards import BIG_JOKER, FACES, Card, Cards, minus
from controller.rules.deal import Deal
from controller.rules.guandan import tribute
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal


def still_held(deal: Deal) -> tuple[Cards, ...]:
    """Return, by seat, the cards that all saw go into its hand and that it has not played."""
    held: list[Cards] = [()] * len(SEATS)
    for seat, cards, since in _shown(deal):
        # A card that was shown twice may be the same copy.
        held[seat] += minus(minus(cards, deal.played_since(since, seat)), held[seat])
    return tuple(held)


def ruled_out(deal: GuandanDeal) -> tuple[frozenset[Card], ...]:
    """Return, by seat, the faces that it cannot hold, apart from a card that it was handed.

    A payer kept nothing above its tribute (进贡), and those who resisted hold both big jokers.
    """
    faces: list[frozenset[Card]] = [frozenset()] * len(SEATS)
    for each in deal.payments:
        if card := each.card:
            higher = (face for face in FACES if not tribute.may_pay(card, (face,), deal.level))
            faces[each.payer] = frozenset(higher)
    if deal.resisted and deal.terms.previous:
        payers = [each.payer for each in tribute.payments_owed(deal.terms.previous, by_place=True)]
        return tuple(frozenset(() if seat in payers else (BIG_JOKER,)) for seat in SEATS)
    return tuple(faces)


def _shown(deal: Deal) -> Iterator[tuple[Seat, Cards, int]]:
    """Yield the cards that all saw go into a seat's hand, and the moment when they did."""
    if isinstance(deal, GuandanDeal):
        for each in deal.payments:
            if each.card and each.returned:
                yield each.receiver, minus((each.card,), (each.returned,)), 0
                yield each.payer, (each.returned,), 0
    elif isinstance(deal, ShengjiDeal) and deal.bid:
        yield deal.bid.seat, deal.bid.cards, 0
    for moment, action in enumerate(deal.actions):
        if isinstance(action, Play) and action.attempted:
            yield action.seat, action.attempted, moment
