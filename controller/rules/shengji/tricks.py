"""Following a lead (跟牌), and who wins the trick."""

from collections.abc import Sequence
from functools import lru_cache

from controller.rules import refusals
from controller.rules.cards import Cards, minus
from controller.rules.refusals import Refusal
from controller.rules.shengji.order import CardOrder, Unit, pairs_in


def check_follow(order: CardOrder, lead: Cards, hand: Cards, play: Cards) -> Refusal | None:
    """Say why `play` does not follow `lead` (跟牌), or return None if it does.

    A seat must follow suit, then tractors, then pairs. Holding more cards never excuses a bad
    follow, so `hand` may be only the known part of the hand. It must include the play.
    """
    if len(play) != len(lead):
        return refusals.WrongCount(needed=len(lead), laid=len(play))
    suit = order.suit[lead[0]]
    held, laid = order.of_suit(hand, suit), order.of_suit(play, suit)
    if len(laid) < min(len(lead), len(held)):
        return refusals.MustFollowSuit(suit)
    pairs_led = len(pairs_in(lead))
    if not pairs_led or len(laid) == len(held):
        return None
    if _lengths(tractors_owed(order, lead, laid)) < _lengths(tractors_owed(order, lead, held)):
        return refusals.MustPlayTractor()
    if len(pairs_in(laid)) < min(pairs_led, len(pairs_in(held))):
        return refusals.MustPlayPairs()
    return None


def tractors_owed(order: CardOrder, lead: Cards, cards: Cards) -> tuple[Unit, ...]:
    """Return the tractors within one suit's `cards` that best match the lead's tractors."""
    wanted = tuple(unit.pairs for unit in order.split(lead) if unit.pairs > 1)
    return _best_tractors(order, wanted, cards) if wanted else ()


def _lengths(units: Sequence[Unit]) -> tuple[int, ...]:
    return tuple(unit.pairs for unit in units)


@lru_cache(maxsize=1024)
def _best_tractors(order: CardOrder, wanted: tuple[int, ...], cards: Cards) -> tuple[Unit, ...]:
    """Return a tractor for each `wanted` length in turn, each as long as the cards allow."""
    for pairs in range(wanted[0] if wanted else 0, 1, -1):
        answers = [
            (unit, *_best_tractors(order, wanted[1:], minus(cards, unit.cards)))
            for unit in order.units(cards, pairs)
        ]
        if answers:
            return max(reversed(answers), key=_lengths)
    return ()


def _top_step(order: CardOrder, shape: tuple[int, ...], cards: Cards) -> int | None:
    """Return the highest step that `cards` can give the first unit of `shape`.

    `shape` is the number of pairs in each unit. The answer is None if the cards do not fit it.
    """
    for unit in order.units(cards, shape[0]):
        rest = minus(cards, unit.cards)
        if len(shape) == 1 or not shape[1] or _top_step(order, shape[1:], rest) is not None:
            return unit.step
    return None


def winner(order: CardOrder, plays: Sequence[Cards]) -> int:
    """Return the index of the play that is winning the trick, where the lead is 0.

    A follow wins by matching the lead's shape with higher cards of its suit, or with trumps (毙).
    """
    units, led = order.split(plays[0]), order.suit[plays[0][0]]
    shape = _lengths(units)
    best, best_height = 0, (led is None, units[0].step)
    for index, cards in enumerate(plays[1:], 1):
        suit = order.suit[cards[0]]
        # A throw that stood falls only to a ruff.
        competes = len(units) == 1 if suit is led else suit is None
        if competes and order.one_suit(cards):
            step = _top_step(order, shape, cards)
            if step is not None and (suit is None, step) > best_height:
                best, best_height = index, (suit is None, step)
    return best
