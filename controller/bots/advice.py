"""提示 and 理牌 for either game, as pure functions of one seat's view."""

from controller.bots.guandan import groups as guandan_groups
from controller.bots.guandan import hints as guandan
from controller.bots.search import searched
from controller.bots.shengji import hints as shengji
from controller.bots.view import SeatView, Suggestion
from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.shengji.deal import ShengjiDeal


def suggestions(view: SeatView) -> tuple[Suggestion, ...]:
    """Return a few legal moves, best first; none if the seat has no move, or should not bid."""
    return searched(view, ranked(view))


def ranked(view: SeatView) -> tuple[Suggestion, ...]:
    """Return the suggestions as the network ranks them, with no search. This takes a few ms."""
    if not _record_is_complete(view.deal):
        return ()
    if isinstance(view.deal, GuandanDeal):
        return guandan.suggest(view.deal, view.seat, view.hand)
    assert isinstance(view.deal, ShengjiDeal)
    return shengji.suggest(view.deal, view.seat, view.hand)


def _record_is_complete(deal: Deal) -> bool:
    """Whether the record has all that the engine needs: the top play, or in Shengji every trick."""
    if isinstance(deal, GuandanDeal):
        return deal.top is None or deal.top.reading is not None
    plays = (action for action in deal.actions if isinstance(action, Play))
    return not (deal.gaps or any(play.unseen for play in plays))


def groups(view: SeatView) -> tuple[Cards, ...]:
    """理牌: the hand as the plays that the engine would make, weak to strong."""
    if isinstance(view.deal, ShengjiDeal):
        return shengji.grouped(view.deal, view.hand)
    return guandan_groups.grouped(view.hand, view.deal.level)
