"""The faces in order under one level and trump, so that a hand is a row of counts."""

from functools import cache

import numpy as np

from controller.rules.cards import COPIES, FACES, Cards, Suit
from controller.rules.shengji.order import CardOrder, points_in

# Trumps come last. Their printed suit keeps its number, and has no cards.
SUITS = (*Suit, None)
TRUMP = SUITS.index(None)

Counts = bytearray


class FaceLayout:
    def __init__(self, order: CardOrder) -> None:
        self.order = order
        self.suit = {card: SUITS.index(order.suit[card]) for card in FACES}
        self.points = {card: points_in((card,)) for card in FACES}
        faces = tuple(sorted(FACES, key=lambda card: (self.suit[card], order.step[card], card)))
        self.faces = faces
        self.index = {card: index for index, card in enumerate(faces)}
        self._by_suit = [
            [(self.index[card], ((), (card,), (card, card))) for card in order.of_suit(faces, suit)]
            for suit in SUITS
        ]
        self.suits = np.array([self.suit[card] for card in self.faces])
        self.steps = np.array([order.step[card] for card in self.faces])
        self.point_values = np.array([self.points[card] for card in self.faces], np.float32)
        self.in_suit = np.eye(len(SUITS), dtype=np.float32)[self.suits]
        # above[a, b]: whether face a is higher than face b in the same suit.
        same_suit = np.equal.outer(self.suits, self.suits)
        self.above = (same_suit & np.greater.outer(self.steps, self.steps)).astype(np.float32)

    def counts(self, cards: Cards) -> Counts:
        counts = bytearray(len(FACES))
        for card in cards:
            # A third copy can only be a misreading.
            counts[self.index[card]] += counts[self.index[card]] < COPIES
        return counts

    def cards(self, counts: Counts, suit: int) -> Cards:
        """One suit's cards, lowest first."""
        cards: Cards = ()
        for index, copies in self._by_suit[suit]:
            if counts[index]:
                cards += copies[counts[index]]
        return cards


@cache
def layout_of(order: CardOrder) -> FaceLayout:
    return FaceLayout(order)
