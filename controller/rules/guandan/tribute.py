"""Tribute (进贡) and its return (还贡): who pays whom, with which cards, and who leads then.

Refusing tribute (抗贡) is decided by `GuandanDeal._resist`.
"""

from dataclasses import dataclass, replace

from controller.rules.cards import Card, Cards, Rank
from controller.rules.guandan.options import GuandanRules
from controller.rules.guandan.readings import is_wild, power
from controller.rules.results import Finish
from controller.rules.seats import Seat


@dataclass(frozen=True, slots=True)
class Payment:
    """One seat's tribute to another. The two cards are None until they have been laid."""

    payer: Seat
    receiver: Seat
    card: Card | None = None
    returned: Card | None = None


def payments_owed(previous: Finish, by_place: bool) -> tuple[Payment, ...]:
    """Return who owes tribute to whom, with the payment to the first player out (头游) first.

    Unless `by_place`, the pairing holds only for cards of equal rank: see `paired_by_card`.
    """
    first, second, third, last = previous.order
    if not previous.double:
        return (Payment(last, first),)
    to_first = last if by_place else first.next
    return Payment(to_first, first), Payment(third if to_first is last else last, second)


def _card_power(payment: Payment, level: Rank) -> int:
    return power(payment.card.rank, level) if payment.card else 0


def paired_by_card(payments: tuple[Payment, ...], level: Rank) -> tuple[Payment, ...]:
    """Return a double tribute (双贡) paired so that the higher card goes to 头游."""
    ranked = sorted(payments, key=lambda payment: -_card_power(payment, level))
    return tuple(replace(a, receiver=b.receiver) for a, b in zip(ranked, payments, strict=True))


def leader_after(payments: tuple[Payment, ...], level: Rank) -> Seat:
    """Return who leads: the payer of the higher card or, on equal ranks, whoever paid 头游."""
    return max(payments, key=lambda payment: _card_power(payment, level)).payer


def tribute_due(held: Cards, level: Rank) -> Card:
    """Return a hand's highest card other than a wildcard."""
    return max((c for c in held if not is_wild(c, level)), key=lambda c: power(c.rank, level))


def may_pay(card: Card, held: Cards, level: Rank) -> bool:
    """Say whether `card` will do as tribute (进贡) from a hand that holds `held`."""
    return not is_wild(card, level) and tribute_due((card, *held), level).rank is card.rank


def may_return(card: Card, held: Cards, level: Rank, rules: GuandanRules, seats: Payment) -> bool:
    """Say whether `card` will do as the return (还贡) from a hand that holds `held`.

    It must have a face from 2 to 10, unless `rules` say otherwise, or be the hand's lowest card.
    """
    if rules.tribute_return == "any_to_opponent" and seats.payer is not seats.receiver.partner:
        return True
    barred = rules.tribute_return == "no_level_cards" and card.rank is level
    lowest = all(power(other.rank, level) >= power(card.rank, level) for other in held)
    return (card.rank <= Rank.TEN and not barred) or lowest
