"""One seat's own view: its hand, 理牌, and hints that nobody else sees."""

from itertools import count, groupby
from operator import attrgetter

from controller.bots.view import SeatView, Suggestion, seat_view
from controller.rules.cards import Cards, minus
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
        # The groups that the player has made, in the order that they were made.
        self.own_groups: list[Cards] = []
        self._hinted: SeatView | None = None
        self._deal: Deal | None = None
        self._presses = 0

    def groups(self, view: SeatView) -> tuple[Cards, ...]:
        """Return the player's own groups, and then the rest of the hand, strongest first.

        The rest is grouped by rank or suit, or with `grouped` (理牌) as the plays that the hint
        engine would make.
        """
        own = self._own_in(view)
        rest = seat_view(view.deal, view.seat, minus(view.hand, sum(own, ())))
        return (*own, *(self._sorted(rest) if rest.hand else ()))

    def regroup(self, view: SeatView, chosen: frozenset[int]) -> None:
        """Make a group of the cards at these places of `groups`. If they are one, undo it."""
        shown, before = sum(self.groups(view), ()), self._own_in(view)
        cards = tuple(shown[place] for place in sorted(chosen))
        self.take_out(view, chosen)
        if cards and not (cards in before and len(self.own_groups) == len(before) - 1):
            self.own_groups.append(cards)

    def take_out(self, view: SeatView, chosen: frozenset[int]) -> None:
        """Take the cards at these places of `groups` out of the player's own groups."""
        places = count()
        kept = (tuple(c for c in own if next(places) not in chosen) for own in self._own_in(view))
        self.own_groups = list(filter(None, kept))

    def _own_in(self, view: SeatView) -> list[Cards]:
        """Return what the hand still holds of each of the player's own groups."""
        rest, found = view.hand, []
        for group in self.own_groups:
            if held := minus(group, minus(group, rest)):
                found.append(held)
                rest = minus(rest, held)
        return found

    def _sorted(self, view: SeatView) -> tuple[Cards, ...]:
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
