"""甩牌: whether a throw stands, and what is left of one that fails."""

from collections.abc import Sequence

from controller.rules.cards import Cards
from controller.rules.shengji.options import ShengjiRules
from controller.rules.shengji.order import CardOrder, Unit


def is_throw(order: CardOrder, lead: Cards) -> bool:
    return len(lead) > 1 and len(order.split(lead)) > 1


def _size_and_step(unit: Unit) -> tuple[int, int]:
    return len(unit.cards), unit.step


def beaten_units(order: CardOrder, throw: Cards, others: Sequence[Cards]) -> list[Unit]:
    """The units that another hand beats in the same suit: fewest cards first, then lowest."""
    if not is_throw(order, throw):
        return []
    rivals = [order.of_suit(hand, order.suit[throw[0]]) for hand in others]
    beaten = (
        unit
        for unit in order.split(throw)
        if any(r.step > unit.step for cards in rivals for r in order.units(cards, unit.pairs))
    )
    return sorted(beaten, key=_size_and_step)


def smallest_cards(order: CardOrder, throw: Cards) -> list[Cards]:
    lowest = min(order.step[card] for card in throw)
    return [(card,) for card in dict.fromkeys(throw) if order.step[card] == lowest]


def forced_parts(
    order: CardOrder, rules: ShengjiRules, throw: Cards, beaten: Sequence[Unit], certain: bool
) -> list[Cards]:
    """What the leader may leave of a failed throw, the part to name first.

    Unless every hand is `certain`, an unseen card may beat a cheaper unit than those proved.
    """
    if rules.failed_throw == "smallest_card":
        return smallest_cards(order, throw)
    units = sorted(order.split(throw), key=_size_and_step)
    if not beaten:
        return [unit.cards for unit in units]
    limit = _size_and_step(beaten[0])
    cheaper = [] if certain else [unit for unit in units if _size_and_step(unit) < limit]
    return [unit.cards for unit in (*(u for u in beaten if _size_and_step(u) == limit), *cheaper)]
