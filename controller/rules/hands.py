"""What the table knows of one hand."""

from dataclasses import dataclass

from controller.rules.cards import Cards, contains, minus


@dataclass(frozen=True, slots=True)
class Hand:
    """A count, the cards surely held, and perhaps the only cards that it could hold."""

    count: int
    known: Cards = ()
    among: Cards | None = None

    @staticmethod
    def of(cards: Cards) -> "Hand":
        return Hand(len(cards), cards)

    @property
    def complete(self) -> bool:
        return len(self.known) == self.count

    def could_hold(self, cards: Cards) -> bool:
        if self.among is not None and not contains(self.among, cards):
            return False
        return len(minus(self.known, cards)) + len(cards) <= self.count

    def without(self, cards: Cards) -> "Hand":
        among = None if self.among is None else minus(self.among, cards)
        return Hand(self.count - len(cards), minus(self.known, cards), among)

    def after(self, cards: Cards, unseen: int) -> "Hand":
        """The hand after a play. If that leaves its known cards in doubt, they are forgotten."""
        if unseen or not self.could_hold(cards):
            return Hand(max(0, self.count - len(cards) - unseen))
        return self.without(cards)

    def plus(self, cards: Cards) -> "Hand":
        return Hand(self.count + len(cards), self.known + cards)

    def showing(self, cards: Cards) -> "Hand":
        """The hand after `cards` were seen in it and stayed there."""
        return Hand(self.count, self.known + minus(cards, self.known), self.among)
