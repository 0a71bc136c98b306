"""A deal that is over, with what its whole record shows of each hand at each moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from controller.rules.cards import PACK, Cards, minus
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Action, Bid
from controller.rules.seats import SEATS, Seat, put
from controller.rules.shengji.deal import ShengjiDeal


@dataclass(frozen=True)
class FinishedDeal:
    """The deal before each of its actions, and after the last. A moment is a count of actions."""

    states: tuple[Deal, ...]
    # Shengji's bids (亮主 and 反主), in order.
    bids: tuple[Bid, ...] = ()

    @staticmethod
    def of(states: Sequence[Deal], moves: Sequence[object] = ()) -> "FinishedDeal | None":
        """Pick the moments out of all the states that `moves` led to. None if nobody played."""
        # A later state replaces an earlier, as after a gap or a challenged throw.
        by_moment = {len(each.actions): each for each in states if each.stage is Stage.PLAY}
        before = tuple(by_moment[moment] for moment in range(len(states[-1].actions)))
        bids = tuple(move for move in moves if isinstance(move, Bid))
        return FinishedDeal((*before, states[-1]), bids) if before else None

    @property
    def last(self) -> Deal:
        return self.states[-1]

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.last.actions

    @property
    def kitty(self) -> Cards:
        """Shengji's kitty (底牌), if it was seen or can be worked out."""
        last = self.last
        return last.kitty or last.buried if isinstance(last, ShengjiDeal) else ()

    def hand(self, moment: int, seat: Seat) -> Cards:
        """Return the cards that a seat is known to have held at a moment."""
        has_the_rest = self.unseen_at_end(seat) == len(self.unplaced)
        return self.last.held_before(moment, seat) + (self.unplaced if has_the_rest else ())

    def unknown(self, moment: int, seat: Seat) -> int:
        """Return how many more cards the seat held then, which the table never saw."""
        return max(self.states[moment].hands[seat].count - len(self.hand(moment, seat)), 0)

    def unseen_at_end(self, seat: Seat) -> int:
        """Return how many of the seat's cards at the end were never seen."""
        return self.last.hands[seat].count - len(self.last.hands[seat].known)

    @cached_property
    def unplaced(self) -> Cards:
        """The unseen cards that the hands hold among them at the end, if the counts prove which."""
        placed = sum((each.known for each in self.last.hands), self.kitty)
        rest = minus(self.last.unplayed(PACK), placed)
        return rest if len(rest) == sum(map(self.unseen_at_end, SEATS)) else ()

    def is_undecided(self, seat: Seat) -> bool:
        """Return whether the seat shares the unplaced cards with another seat."""
        return 0 < self.unseen_at_end(seat) < len(self.unplaced)

    def with_leftovers(self, seat: Seat, cards: Cards) -> "FinishedDeal":
        """Return the deal, given that the seat was left with these of the unplaced cards."""
        hands = self.last.hands
        hand = replace(hands[seat], known=hands[seat].known + cards)
        last = replace(self.last, hands=put(hands, seat, hand))
        return replace(self, states=(*self.states[:-1], last))
