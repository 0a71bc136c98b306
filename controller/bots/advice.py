"""提示 and 理牌 for either game."""

from itertools import groupby
from random import Random

from controller.bots.plain import plain_move
from controller.bots.view import SeatView, Suggestion
from controller.rules.cards import Cards
from controller.rules.deal import Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Pass, Play
from controller.rules.shengji.deal import ShengjiDeal
from controller.words.text import Text


def suggestions(view: SeatView) -> tuple[Suggestion, ...]:
    """A few legal moves, best first; none where the seat has nothing to say."""
    deal, seat = view.deal, view.seat
    if isinstance(deal, ShengjiDeal) and deal.stage is Stage.TAKE_BACK:
        part = deal.forced_parts(seat, deal.failed_throw)[0]
        return (Suggestion(Play(seat, part, attempted=deal.failed_throw), Text("A legal move")),)
    moves = [plain_move(view, Random(attempt)) for attempt in range(3)]
    if isinstance(deal, GuandanDeal) and deal.top:
        moves.append(Pass(seat))
    return tuple(Suggestion(move, Text("A legal move")) for move in dict.fromkeys(moves) if move)


def groups(view: SeatView) -> tuple[Cards, ...]:
    """理牌: the hand as the plays that the engine would make, weak to strong."""
    hand = sorted(view.hand, key=view.deal.strength)
    return tuple(tuple(cards) for _, cards in groupby(hand, key=lambda card: card.rank))
