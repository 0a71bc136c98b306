"""Plays, bids and tribute whose cards are typed in, on a phone or on the shared screen."""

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
    keeper: Scorekeeper, recorder: DealRecorder, seat: Seat, cards: Cards, others_hidden: bool
) -> Text | None:
    """Take the cards that a seat has typed as its move, or return why they are refused.

    No cards means a pass (不出). A typed play is only evidence, so that the cards really laid can
    still outrank it. While another seat has unpressed cards on its pad (`others_hidden`), nothing
    is refused, since a refusal would give those cards away.
    """
    match, deal = keeper.match, keeper.deal
    if not (match and deal):
        return explain(NotNow())
    refusal = _check(deal, seat, cards)
    last = play_indexes(deal)[:1]
    if refusal and cards and last and deal.actions[last[0]].seat is seat:
        # A sensor may already have recorded this play, or part of it. Try it as a replacement.
        refusal = _check(state_before(match, last[0]), seat, cards) and refusal
    if refusal and not others_hidden:
        return explain(refusal)
    if not cards:
        recorder.take(Pressed(keeper.now, seat, declines=True))
    elif refusal or deal.stage in (Stage.PLAY, Stage.OVER):
        recorder.take(Named(keeper.now, seat, cards))
    else:
        move = deal.lay(seat, cards)
        assert not isinstance(move, Refusal)
        # A typed kitty (底牌) may be mistyped. Logging no cards keeps it from making later,
        # truly read cards look like a foul.
        keeper.move(Bury() if isinstance(move, Bury) else move)
    return None


def _check(deal: Deal, seat: Seat, cards: Cards) -> Refusal | None:
    """Return why `seat` cannot lay these cards, even after spoken passes or as the first leader."""
    _, deal = passes_before(deal, seat)
    move = deal.lay(seat, cards) if cards else deal.decline(seat)
    if isinstance(move, Play) and not isinstance(led := deal.apply(ChooseLeader(seat)), Refusal):
        deal = led
    after = move if isinstance(move, Refusal) else deal.apply(move)
    return after if isinstance(after, Refusal) else None
