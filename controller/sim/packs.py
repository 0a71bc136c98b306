"""The cards of a deal that follows the table, so that undo and corrections move them too."""

from random import Random

from controller.bots.view import SeatView, seat_view
from controller.rules.cards import Cards, minus
from controller.rules.deal import Deal, Stage
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.surface import PIECES, PhysicalCard, pieces_for
from controller.sim.truth import shuffled
from controller.station.hints.hand_changes import held_now

_BEFORE_THE_KITTY = (Stage.BIDDING, Stage.NAMING_TRUMP)


class Pack:
    def __init__(self, hand_size: int, rng: Random, stacked: Cards = ()) -> None:
        """Shuffle and deal, or deal `stacked` as it lies: the four hands, and then the kitty."""
        self.dealt, self.kitty = shuffled(hand_size, rng, pieces_for(stacked, PIECES))
        self.buried: Cards = ()

    def hand(self, deal: Deal, seat: Seat) -> Cards:
        cards = self._faces(seat)
        if deal.stage is Stage.DEALING:
            return deal.hands[seat].known
        if (
            isinstance(deal, ShengjiDeal)
            and seat is deal.banker
            and deal.stage not in _BEFORE_THE_KITTY
        ):
            cards += tuple(piece.card for piece in self.kitty)
            unseen = deal.stage is not Stage.BURYING and not deal.buried
            cards = minus(cards, self.buried) if unseen else cards
        return held_now(deal, seat, cards)

    def undealt(self, deal: Deal, seat: Seat) -> list[PhysicalCard]:
        return pieces_for(
            minus(self._faces(seat), deal.hands[seat].known), reversed(self.dealt[seat])
        )

    def _faces(self, seat: Seat) -> Cards:
        return tuple(piece.card for piece in self.dealt[seat])

    def view(self, deal: Deal, seat: Seat) -> SeatView:
        return seat_view(deal, seat, self.hand(deal, seat))
