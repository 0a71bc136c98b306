"""Throws (甩牌): whether a throw stands, and what is left of a throw that fails."""

from collections.abc import Sequence

from controller.rules.cards import Cards
from controller.rules.shengji.options import ShengjiRules
from controller.rules.shengji.order import CardOrder, Unit


def is_throw(order: CardOrder, lead: Cards) -> bool:
    """Say whether a lead is a throw (甩牌): several singles, pairs or tractors at once."""
    return len(lead) > 1 and len(order.split(lead)) > 1


def _size_and_step(unit: Unit) -> tuple[int, int]:
    return len(unit.cards), unit.step


def beaten_units(order: CardOrder, throw: Cards, others: Sequence[Cards]) -> list[Unit]:
    """Return the units of a throw that one of the `others` beats in the same suit.

    The throw fails (甩牌失败) if there is any. The shortest come first, and then the lowest.
    """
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
    """Return each of a throw's lowest cards, as a play of its own."""
    lowest = min(order.step[card] for card in throw)
    return [(card,) for card in dict.fromkeys(throw) if order.step[card] == lowest]


def forced_parts(
    order: CardOrder, rules: ShengjiRules, throw: Cards, beaten: Sequence[Unit], certain: bool
) -> list[Cards]:
    """Return each part that the leader may leave of a failed throw, the one to suggest first.

    Unless the other hands are `certain`, an unseen card may beat a smaller unit than those in
    `beaten`, so the smaller units are allowed too.
    """
    if rules.failed_throw == "smallest_card":
        return smallest_cards(order, throw)
    units = sorted(order.split(throw), key=_size_and_step)
    if not beaten:
        return [unit.cards for unit in units]
    limit = _size_and_step(beaten[0])
    cheaper = [] if certain else [unit for unit in units if _size_and_step(unit) < limit]
    return [unit.cards for unit in (*(u for u in beaten if _size_and_step(u) == limit), *cheaper)]
