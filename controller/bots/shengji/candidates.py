"""The legal plays that are worth weighing: every plain unit, and a few ways to fill a trick."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from controller.bots.shengji.layout import SUITS, TRUMP, Counts, FaceLayout
from controller.bots.shengji.position import NO_PAIRS, VOID, Position, pair_count, shape_of
from controller.rules.cards import Card, Cards, minus
from controller.rules.shengji.order import CardOrder, Unit, pairs_in
from controller.rules.shengji.tricks import tractors_owed

# Sorts the cards to part with first to the front.
Preference = Callable[[Card], float]
# What a card's points, and its being half of a pair, add to its step.
_PREFERENCE_WEIGHTS = ((3.0, 14.0), (0.3, 14.0), (-3.0, 14.0), (-3.0, 0.0), (3.0, 0.0))
_TRUMP_WEIGHT = 40


def candidates(position: Position) -> list[Cards]:
    layout, hand = position.layout, position.hands[position.turn]
    if position.to_bury:
        found = _burials(layout, hand)
    elif position.trick:
        found = _follows(layout, position.trick[0], hand)
    else:
        found = _leads(position, hand)
    return list(dict.fromkeys(found))


@lru_cache(maxsize=8192)
def _units_and_leads(order: CardOrder, cards: Cards) -> tuple[tuple[Unit, ...], list[Cards]]:
    """Return how one suit's cards split, and their singles, pairs and tractors as leads."""
    units = order.split(cards)
    leads: list[Cards] = [(card,) for card in dict.fromkeys(cards)]
    leads += ((card, card) for unit in units if unit.pairs for card in unit.cards[::2])
    return units, leads + [unit.cards for unit in units if unit.pairs > 1]


def _leads(position: Position, hand: Counts) -> Iterator[Cards]:
    layout, unseen = position.layout, position.unseen()
    for suit in range(len(SUITS)):
        units, leads = _units_and_leads(layout.order, layout.cards(hand, suit))
        yield from leads
        if position.throws and len(units) > 1:
            rivals = rivals_in(position, unseen, suit)
            safe = [unit for unit in units if is_highest(layout.order, unit, rivals)]
            if len(safe) > 1:
                yield tuple(card for unit in safe for card in unit.cards)


def rivals_in(position: Position, unseen: Counts, suit: int) -> Cards:
    """All that any one other hand might hold of a suit, lowest first."""
    lack = min(position.lack(position.turn + later, suit) for later in (1, 2, 3))
    cards = () if lack == VOID else position.layout.cards(unseen, suit)
    return tuple(dict.fromkeys(cards)) if lack == NO_PAIRS else cards


def is_highest(order: CardOrder, unit: Unit, rivals: Cards) -> bool:
    if not rivals or order.step[rivals[-1]] <= unit.step:
        return True
    return unit.pairs > 0 and all(r.step <= unit.step for r in order.units(rivals, unit.pairs))


def _burials(layout: FaceLayout, hand: Counts) -> Iterator[Cards]:
    """One card at a time. Trumps go only when nothing else is left."""
    sides = [card for suit in range(TRUMP) for card in _lowest_of_each_sort(layout, hand, suit)]
    return ((card,) for card in sides or _lowest_of_each_sort(layout, hand, TRUMP))


def _lowest_of_each_sort(layout: FaceLayout, hand: Counts, suit: int) -> Iterator[Card]:
    """A suit's lowest card of each sort: paired or not, and by its points."""
    sorts = set()
    for card in layout.cards(hand, suit):
        if (sort := (layout.points[card], hand[layout.index[card]])) not in sorts:
            sorts.add(sort)
            yield card


def _follows(layout: FaceLayout, lead: Cards, hand: Counts) -> Iterator[Cards]:
    suit = layout.suit[lead[0]]
    held = layout.cards(hand, suit)
    if len(held) >= len(lead):
        yield from _within_suit(layout, lead, hand, held)
        return
    others = [other for other in range(len(SUITS)) if other != suit]
    yield from (held + cards for cards in _discards(layout, hand, others, len(lead) - len(held)))
    trumps = layout.cards(hand, TRUMP)
    if not held and len(trumps) >= len(lead) and pair_count(trumps) >= pair_count(lead):
        yield from _within_suit(layout, lead, hand, trumps)
        yield from _high_ruffs(layout, lead, hand, trumps)


def _within_suit(layout: FaceLayout, lead: Cards, hand: Counts, held: Cards) -> Iterator[Cards]:
    order = layout.order
    shape = shape_of(order, lead)
    if shape.size == 1:
        yield from ((card,) for card in held)
    elif shape.size == len(held):
        yield held
    elif not shape.is_throw and (units := list(order.units(held, shape.pairs))):
        yield from (unit.cards for unit in units)
    else:
        owed = tractors_owed(order, lead, held) if shape.longest > 1 else ()
        tractors = tuple(card for unit in owed for card in unit.cards)
        for prefer in _preferences(layout, hand):
            yield _filled(layout, lead, tractors, held, prefer)


def _high_ruffs(layout: FaceLayout, lead: Cards, hand: Counts, trumps: Cards) -> Iterator[Cards]:
    """Ruffs of a throw that are hard to overruff: one high unit, and low cards beside it."""
    shape = shape_of(layout.order, lead)
    if shape.is_throw:
        for unit in list(layout.order.units(trumps, shape.longest))[:3]:
            yield _filled(layout, lead, unit.cards, trumps, _preferences(layout, hand)[1])


def _filled(layout: FaceLayout, lead: Cards, core: Cards, held: Cards, prefer: Preference) -> Cards:
    """`core`, then the pairs that the lead calls for, then single cards."""
    rest = tuple(sorted(minus(held, core), key=prefer))
    if pairs_short := pair_count(lead) - pair_count(core):
        pairs = pairs_in(rest)[:pairs_short] * 2
        core, rest = core + pairs, minus(rest, pairs)
    return tuple(sorted((core + rest)[: len(lead)], key=layout.index.__getitem__))


def _discards(layout: FaceLayout, hand: Counts, suits: list[int], count: int) -> Iterator[Cards]:
    if count == 1:
        yield from ((card,) for suit in suits for card in _lowest_of_each_sort(layout, hand, suit))
        return
    by_suit = [cards for suit in suits if (cards := layout.cards(hand, suit))]
    everything = sum(by_suit, ())
    if len(everything) < count:
        return
    preferences = _preferences(layout, hand)
    queues = [tuple(sorted(everything, key=prefer)) for prefer in preferences]
    for cards in by_suit:
        if layout.suit[cards[0]] != TRUMP:
            # Shorten one suit, to ruff it later.
            queues.append((*sorted(cards, key=preferences[0]), *minus(queues[0], cards)))
    yield from (tuple(sorted(queue[:count], key=layout.index.__getitem__)) for queue in queues)


def _preferences(layout: FaceLayout, hand: Counts) -> list[Preference]:
    def preference(per_point: float, for_pair: float) -> Preference:
        return lambda card: (
            layout.order.step[card]
            + per_point * layout.points[card]
            + for_pair * hand[layout.index[card]]
            + _TRUMP_WEIGHT * (layout.suit[card] == TRUMP)
        )

    return [preference(*weights) for weights in _PREFERENCE_WEIGHTS]
