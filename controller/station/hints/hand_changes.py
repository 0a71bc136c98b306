"""How a hand has changed since it was dealt, by the moves that the table has recorded."""

from controller.rules.cards import Cards, minus
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.tribute import payments_owed
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal


def _changes(deal: Deal, seat: Seat) -> tuple[Cards, Cards]:
    """Return the cards that a seat has received, the kitty aside, and those it has given up."""
    got: Cards = ()
    gone = deal.played_since(0, seat)
    if isinstance(deal, ShengjiDeal) and seat is deal.banker:
        gone += deal.buried
    if isinstance(deal, GuandanDeal) and deal.stage is not Stage.TRIBUTE:
        gifts = [(p.payer, p.receiver, p.card) for p in deal.payments]
        gifts += [
            (p.receiver, p.payer, p.returned)
            for p in deal.payments
            if deal.stage is not Stage.RETURN
        ]
        got = tuple(card for _, taker, card in gifts if card and taker is seat)
        gone += tuple(card for giver, _, card in gifts if card and giver is seat)
    return got, gone


def given_up(deal: Deal, seat: Seat) -> Cards:
    """Return the cards that a seat has played, buried, paid as tribute or returned."""
    return _changes(deal, seat)[1]


def swapped_unseen(deal: Deal, seat: Seat) -> bool:
    """Return whether a seat owed or was owed tribute (进贡) that the table did not see."""
    if (
        not (isinstance(deal, GuandanDeal) and deal.terms.previous)
        or deal.payments
        or deal.resisted
    ):
        return False
    owed = payments_owed(deal.terms.previous, by_place=True)
    return any(seat in (payment.payer, payment.receiver) for payment in owed)


def held_now(deal: Deal, seat: Seat, dealt: Cards) -> Cards:
    """Return the cards that a seat holds now, given those that it was dealt."""
    got, gone = _changes(deal, seat)
    return minus(dealt + got, gone)


def as_dealt(deal: Deal, seat: Seat, held: Cards) -> Cards:
    """Return the cards that a seat was dealt, given those that it holds now."""
    got, gone = _changes(deal, seat)
    return minus(held + gone, got)
