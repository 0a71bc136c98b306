"""The cards of a deal that follows the table, so that undo and corrections move them too."""

from random import Random

from controller.bots.view import SeatView, seat_view
from controller.rules.cards import Cards, minus
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.truth import shuffled

_BEFORE_THE_KITTY = (Stage.BIDDING, Stage.NAMING_TRUMP)


class Pack:
    def __init__(self, hand_size: int, chance: Random) -> None:
        self.dealt, self.kitty = shuffled(hand_size, chance)
        self.buried: Cards = ()

    def hand(self, deal: Deal, seat: Seat) -> Cards:
        cards = tuple(piece.card for piece in self.dealt[seat])
        if deal.stage is Stage.DEALING:
            return cards[: deal.hands[seat].count]
        if isinstance(deal, GuandanDeal):
            cards = _after_tribute(deal, seat, cards)
        elif (
            isinstance(deal, ShengjiDeal)
            and seat is deal.banker
            and deal.stage not in _BEFORE_THE_KITTY
        ):
            cards += tuple(piece.card for piece in self.kitty)
            cards = cards if deal.stage is Stage.BURYING else minus(cards, self.buried)
        plays = (a for a in deal.actions if isinstance(a, Play) and a.seat is seat)
        return minus(cards, (card for play in plays for card in play.cards))

    def view(self, deal: Deal, seat: Seat) -> SeatView:
        return seat_view(deal, seat, self.hand(deal, seat))


def _after_tribute(deal: GuandanDeal, seat: Seat, cards: Cards) -> Cards:
    gifts = [
        (p.payer, p.receiver, p.card) for p in deal.payments if deal.stage is not Stage.TRIBUTE
    ]
    if deal.stage is not Stage.RETURN:
        gifts += [(p.receiver, p.payer, p.returned) for p in deal.payments]
    for giver, taker, card in gifts:
        if card and seat in (giver, taker):
            cards = minus(cards, (card,)) if seat is giver else (*cards, card)
    return cards
