"""What the table knows of one hand."""

from dataclasses import dataclass

from controller.rules.cards import Cards, contains, minus


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand that is known wholly, in part, or only by its count."""

    count: int
    # The cards that it surely holds.
    known: Cards = ()
    # If known, the only cards that it could hold: a banker's, after an unseen burial.
    among: Cards | None = None

    @staticmethod
    def of(cards: Cards) -> "Hand":
        """Return a hand in which every card is known."""
        return Hand(len(cards), cards)

    @property
    def complete(self) -> bool:
        """Whether every card is known."""
        return len(self.known) == self.count

    def could_hold(self, cards: Cards) -> bool:
        """Say whether holding all of `cards` agrees with what is known."""
        if self.among is not None and not contains(self.among, cards):
            return False
        return len(minus(self.known, cards)) + len(cards) <= self.count

    def without(self, cards: Cards) -> "Hand":
        """Return the hand less `cards`, which it must be able to hold."""
        among = None if self.among is None else minus(self.among, cards)
        return Hand(self.count - len(cards), minus(self.known, cards), among)

    def after(self, cards: Cards, unseen: int) -> "Hand":
        """Return the hand after it played `cards` and `unseen` more.

        If the play puts the known cards in doubt, they are forgotten.
        """
        if unseen or not self.could_hold(cards):
            return Hand(max(0, self.count - len(cards) - unseen))
        return self.without(cards)

    def plus(self, cards: Cards) -> "Hand":
        """Return the hand after it was given `cards`."""
        return Hand(self.count + len(cards), self.known + cards)

    def showing(self, cards: Cards) -> "Hand":
        """Return the hand after `cards` were seen in it and stayed there."""
        return Hand(self.count, self.known + minus(cards, self.known), self.among)
