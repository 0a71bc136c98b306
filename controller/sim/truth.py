"""What the simulated players really hold and do. The table never sees it."""

from collections.abc import Callable, Sequence
from random import Random

from controller.bots.plain import plain_move
from controller.bots.view import SeatView, seat_view
from controller.rules.deal import Deal, Stage, apply_all
from controller.rules.games import Terms
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Draw, Move, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS, Seat
from controller.sim.surface import PIECES, PhysicalCard, pieces_for
from controller.ui.views.hints import cards_of

Bot = Callable[[SeatView], Move | None]


def plain_bot(rng: Random) -> Bot:
    return lambda view: plain_move(view, rng)


def strong_bot(view: SeatView) -> Move | None:
    """Return the network's first choice. A search would only slow the simulation down."""
    from controller.bots.advice import ranked

    return next((suggestion.move for suggestion in ranked(view)), None)


def shuffled(
    size: int, rng: Random, stacked: Sequence[PhysicalCard] = ()
) -> tuple[list[list[PhysicalCard]], list[PhysicalCard]]:
    """Return four hands, and whatever is left for the kitty."""
    pack = list(stacked) or rng.sample(PIECES, len(PIECES))
    return [pack[seat * size : (seat + 1) * size] for seat in SEATS], pack[4 * size :]


class TrueDeal:
    def __init__(
        self, terms: Terms, hands: Sequence[Sequence[PhysicalCard]], kitty: Sequence[PhysicalCard]
    ) -> None:
        self.hands, self.kitty = [list(hand) for hand in hands], list(kitty)
        self.deal: Deal = terms.open(TrackingMode.TRACKED)
        self.advance(*(Draw(seat, piece.card) for seat in SEATS for piece in hands[seat]))

    def view(self, seat: Seat) -> SeatView:
        return seat_view(self.deal, seat, self.deal.hands[seat].known)

    def pieces(self, seat: Seat, move: Move) -> list[PhysicalCard]:
        return pieces_for(cards_of(move), self.hands[seat])

    def advance(self, *moves: Move) -> None:
        before, after = self.deal, apply_all(self.deal, moves)
        assert not isinstance(after, Refusal), (moves, after)
        self.deal = after
        if after.stage is Stage.BURYING:
            self.hands[after.turn] += self.kitty
            self.kitty = []
        if isinstance(after, GuandanDeal) and before.stage is not after.stage:
            self._hand_over(before.stage, after)

    def give_up(self, seat: Seat, cards: Sequence[PhysicalCard]) -> None:
        self.hands[seat] = [piece for piece in self.hands[seat] if piece not in cards]

    def _hand_over(self, ended: Stage, deal: GuandanDeal) -> None:
        for p in deal.payments:
            gifts = {
                Stage.TRIBUTE: (p.payer, p.receiver, p.card),
                Stage.RETURN: (p.receiver, p.payer, p.returned),
            }
            giver, taker, card = gifts.get(ended, (p.payer, p.receiver, None))
            if card:
                cards = pieces_for((card,), self.hands[giver])
                self.give_up(giver, cards)
                self.hands[taker] += cards
