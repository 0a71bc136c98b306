"""One seat's own view: its hand, 理牌, and hints that nobody else sees."""

from itertools import groupby
from operator import attrgetter

from controller.bots.view import SeatView, Suggestion
from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.games import Standing
from controller.rules.guandan.deal import GuandanDeal
from controller.station.hints.advisor import Advisor, usable
from controller.ui.views.hints import suggested, with_stake
from controller.words.text import Text


def positions(cards: Cards, shown: Cards) -> frozenset[int]:
    """Return the indexes of `cards` within `shown`, one for each copy."""
    left, found = list(cards), set()
    for index, card in enumerate(shown):
        if card in left:
            left.remove(card)
            found.add(index)
    return frozenset(found)


class PrivateHand:
    """How one player's hand is sorted, and which hint that player has asked for."""

    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor
        self.grouped = False
        self._hinted: SeatView | None = None
        self._deal: Deal | None = None
        self._presses = 0

    def groups(self, view: SeatView) -> tuple[Cards, ...]:
        """Return the hand in groups, strongest first.

        The groups are ranks or suits, or with `grouped` (理牌) the plays that the hint engine would
        make.
        """
        deal = view.deal
        if self.grouped:
            from controller.bots.advice import groups

            return groups(view)[::-1]
        cards = sorted(view.hand, key=deal.strength, reverse=True)
        by = attrgetter("rank") if isinstance(deal, GuandanDeal) else deal.suit_of
        return tuple(tuple(run) for _, run in groupby(cards, by))

    def ask(self, view: SeatView, deal: Deal) -> None:
        """Note a press of Hint.

        Each further press in the same position gives the next best move.
        """
        self._presses = self._presses + 1 if view == self._hinted else 0
        self._hinted, self._deal = view, deal

    def thinking(self, view: SeatView) -> bool:
        """Return whether a hint was asked for in this position and is not ready yet."""
        return view == self._hinted and self._advisor.advise(view) is None

    def suggestion(self, view: SeatView) -> Suggestion | None:
        """Return the move to suggest in this position, if one was asked for and is ready."""
        advice = self._advisor.advise(view) if view == self._hinted else None
        advice = usable(advice, self._deal) if advice and self._deal else None
        return advice[self._presses % len(advice)] if advice else None

    def hint(self, view: SeatView, standing: Standing) -> tuple[object, object] | None:
        """Return a hint's text and its reason, or None if none was asked for in this position."""
        if view != self._hinted:
            return None
        if suggestion := self.suggestion(view):
            return suggested(suggestion.move), with_stake(
                suggestion.reason, standing, view.deal, view.seat
            )
        if self.thinking(view):
            return Text("Thinking…"), ""
        if view.deal.takes_bids:
            return Text("Do not bid now"), Text("You hold no bid that is worth making")
        return Text("Nothing to do now"), ""
