"""Moves made with cards that are typed in, on a phone or on the screen."""

from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Bury, ChooseLeader, Play
from controller.rules.refusals import NotNow, Refusal
from controller.rules.seats import Seat
from controller.table.amend import passes_before, play_indexes, state_before
from controller.table.recorder import DealRecorder
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.evidence import Named, Pressed
from controller.words.refusals import explain
from controller.words.text import Text


def enter_cards(
    keeper: Scorekeeper, recorder: DealRecorder, seat: Seat, cards: Cards, hidden: bool
) -> Text | None:
    """Take a seat's word for its cards, or say why not. No cards is 不出.

    A typed play is only evidence, so that the cards really laid can still outrank it. While
    other seats have `hidden` cards on their pads nothing is refused, since that would tell of them.
    """
    match, deal = keeper.match, keeper.deal
    if not (match and deal):
        return explain(NotNow())
    refusal = _check(deal, seat, cards)
    last = play_indexes(deal)[:1]
    if refusal and cards and last and deal.actions[last[0]].seat is seat:
        # The sensor may have got there first, with all of the play or part of it.
        refusal = _check(state_before(match, last[0]), seat, cards) and refusal
    if refusal and not hidden:
        return explain(refusal)
    if not cards:
        recorder.take(Pressed(keeper.now, seat, declines=True))
    elif refusal or deal.stage in (Stage.PLAY, Stage.OVER):
        recorder.take(Named(keeper.now, seat, cards))
    else:
        move = deal.lay(seat, cards)
        assert not isinstance(move, Refusal)
        # Nothing has read a typed burial, so it must not be held against cards that are read later.
        keeper.move(Bury() if isinstance(move, Bury) else move)
    return None


def _check(deal: Deal, seat: Seat, cards: Cards) -> Refusal | None:
    _, deal = passes_before(deal, seat)
    move = deal.lay(seat, cards) if cards else deal.decline(seat)
    if isinstance(move, Play) and not isinstance(led := deal.apply(ChooseLeader(seat)), Refusal):
        deal = led
    after = move if isinstance(move, Refusal) else deal.apply(move)
    return after if isinstance(after, Refusal) else None
