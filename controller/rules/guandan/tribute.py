"""进贡 and 还贡: who pays whom, which cards will do, and who leads afterwards."""

from dataclasses import dataclass, replace

from controller.rules.cards import Card, Cards, Rank
from controller.rules.guandan.options import GuandanRules
from controller.rules.guandan.readings import is_wild, power
from controller.rules.results import Finish
from controller.rules.seats import Seat


@dataclass(frozen=True, slots=True)
class Payment:
    payer: Seat
    receiver: Seat
    card: Card | None = None
    returned: Card | None = None


def payments_owed(previous: Finish, by_place: bool) -> tuple[Payment, ...]:
    """The payment to 头游 comes first. By card, this is the pairing for equal ranks."""
    first, second, third, last = previous.order
    if not previous.double:
        return (Payment(last, first),)
    to_first = last if by_place else first.next
    return Payment(to_first, first), Payment(third if to_first is last else last, second)


def _card_power(payment: Payment, level: Rank) -> int:
    return power(payment.card.rank, level) if payment.card else 0


def paired_by_card(payments: tuple[Payment, ...], level: Rank) -> tuple[Payment, ...]:
    """Send the higher card to 头游."""
    ranked = sorted(payments, key=lambda payment: -_card_power(payment, level))
    return tuple(replace(a, receiver=b.receiver) for a, b in zip(ranked, payments, strict=True))


def leader_after(payments: tuple[Payment, ...], level: Rank) -> Seat:
    """The payer of the higher card; on equal ranks, whoever paid 头游."""
    return max(payments, key=lambda payment: _card_power(payment, level)).payer


def tribute_due(held: Cards, level: Rank) -> Card:
    return max((c for c in held if not is_wild(c, level)), key=lambda c: power(c.rank, level))


def may_pay(card: Card, held: Cards, level: Rank) -> bool:
    return not is_wild(card, level) and tribute_due((card, *held), level).rank is card.rank


def may_return(card: Card, held: Cards, level: Rank, rules: GuandanRules, seats: Payment) -> bool:
    """A face from 2 to 10 unless `rules` say otherwise, or the lowest card of the hand."""
    if rules.tribute_return == "any_to_opponent" and seats.payer is not seats.receiver.partner:
        return True
    barred = rules.tribute_return == "no_level_cards" and card.rank is level
    lowest = all(power(other.rank, level) >= power(card.rank, level) for other in held)
    return (card.rank <= Rank.TEN and not barred) or lowest
