"""How Shengji's cards rank under one level and trump, and how they form pairs and tractors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from controller.rules.cards import FACES, JOKERS, LEVELS, Card, Cards, Rank, Suit, minus

_POINTS = {Rank.FIVE: 5, Rank.TEN: 10, Rank.KING: 10}
ALL_POINTS = 200


def points_in(cards: Cards) -> int:
    """Return the points (分) in some cards: 5 for a five, and 10 for a ten or a king."""
    return sum(_POINTS.get(card.rank, 0) for card in cards)


def pairs_in(cards: Cards) -> Cards:
    """Return one card for each pair of identical faces."""
    return tuple(card for card in dict.fromkeys(cards) if cards.count(card) > 1)


@dataclass(frozen=True, slots=True)
class Unit:
    """A single, a pair or a tractor (拖拉机), with the step of its top card."""

    cards: Cards
    step: int

    @property
    def pairs(self) -> int:
        return len(self.cards) // 2


class CardOrder:
    """The suit and step of every face under one level and trump.

    A step is a card's height within its suit. Pairs on neighbouring steps make a tractor.
    """

    def __init__(self, level: Rank, trump: Suit | None) -> None:
        self.level, self.trump = level, trump
        # None stands for the trump suit, which takes in the jokers and every level card.
        self.suit = {c: None if c.rank is level or c.suit is trump else c.suit for c in FACES}
        self.step = {card: self._step(card) for card in FACES}

    def _step(self, card: Card) -> int:
        """Return a card's height: plain ranks, then level cards (trump's last), then jokers."""
        plain = [rank for rank in LEVELS if rank is not self.level]
        if card.rank in plain:
            return plain.index(card.rank)
        top_level_card = len(plain) + (self.trump is not None)
        if card.rank in JOKERS:
            return top_level_card + 1 + JOKERS.index(card.rank)
        return top_level_card if card.suit is self.trump else len(plain)

    def of_suit(self, cards: Cards, suit: Suit | None) -> Cards:
        """Return the cards that count as `suit`, where None is trump."""
        return tuple(card for card in cards if self.suit[card] is suit)

    def one_suit(self, cards: Cards) -> bool:
        """Say whether the cards all count as the same suit."""
        return len({self.suit[card] for card in cards}) == 1

    def units(self, cards: Cards, pairs: int) -> Iterator[Unit]:
        """Yield the units of this many pairs within one suit's cards, highest first.

        With 0 `pairs` they are the singles. The units may overlap.
        """
        faces = pairs_in(cards) if pairs else cards
        if pairs <= 1:
            for card in sorted(set(faces), key=lambda card: (-self.step[card], card)):
                yield Unit((card,) * (pairs + 1), self.step[card])
            return
        by_step = {self.step[card]: card for card in sorted(faces)}
        for top in sorted(by_step, reverse=True):
            steps = range(top - pairs + 1, top + 1)
            if all(step in by_step for step in steps):
                yield Unit(tuple(by_step[step] for step in steps for _ in range(2)), top)

    def split(self, cards: Cards) -> tuple[Unit, ...]:
        """Split one suit's cards into units, by taking the longest that is left again and again."""
        units = []
        for pairs in range(len(pairs_in(cards)), 0, -1):
            while unit := next(self.units(cards, pairs), None):
                units.append(unit)
                cards = minus(cards, unit.cards)
        return (*units, *self.units(cards, 0))


@cache
def order_of(level: Rank, trump: Suit | None) -> CardOrder:
    """Return the one shared `CardOrder` for a level and trump."""
    return CardOrder(level, trump)
