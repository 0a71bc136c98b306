"""All that a bot is shown, and what it answers."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.hands import Hand
from controller.rules.moves import Action, Move
from controller.rules.seats import Seat, put
from controller.rules.shengji.deal import ShengjiDeal
from controller.words.text import Text

if TYPE_CHECKING:
    # The table imports this module, and does not pay for numpy.
    from controller.bots.network import Array

# More decisions than any deal has, as the depth of a playout.
TO_THE_END = 1000


@dataclass(frozen=True, slots=True)
class SeatView:
    """A deal from which every card hidden from `seat` has been removed."""

    seat: Seat
    deal: Deal

    @property
    def hand(self) -> Cards:
        return self.deal.hands[self.seat].known


@dataclass(frozen=True, slots=True)
class Suggestion:
    move: Move
    reason: Text
    # The network's score, where it ranked the move. Only the differences mean anything.
    score: float = field(default=0.0, compare=False)


@dataclass(frozen=True, slots=True)
class Note:
    """The coach's note on the action at a moment of a deal."""

    moment: int
    better: Suggestion
    # The expected cost: levels in Guandan, and points in Shengji.
    loss: float


@dataclass(frozen=True, slots=True)
class Playout:
    """An action to make and play out in each of several sampled deals."""

    view: SeatView
    action: Action
    # The copies by sample, place and face.
    samples: "Array"


def seat_view(deal: Deal, seat: Seat, hand: Cards) -> SeatView:
    counts = tuple(Hand(other.count) for other in deal.hands)
    # Sorted, since the order of the draw is no business of a bot's.
    deal = replace(deal, hands=put(counts, seat, Hand.of(tuple(sorted(hand)))))
    if isinstance(deal, ShengjiDeal) and seat is not deal.banker:
        deal = replace(deal, buried=())
    if isinstance(deal, GuandanDeal) and deal.stage is Stage.RETURN:
        mine = (p if p.receiver is seat else replace(p, returned=None) for p in deal.payments)
        deal = replace(deal, payments=tuple(mine))
    return SeatView(seat, deal)
