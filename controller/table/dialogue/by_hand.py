"""Moves made with cards that no sensor read."""

from functools import partial

from controller.rules.cards import Cards, minus
from controller.rules.deal import Deal, Stage
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.table.amend import passes_before
from controller.table.desk import Desk
from controller.table.dialogue.dialog import Dialog, choose_seat
from controller.table.dialogue.picker import Picker
from controller.table.events import Mark, Sighting
from controller.table.log import Step
from controller.table.reading import faces
from controller.words.refusals import explain
from controller.words.text import Text


def marks_for(cards: Cards, lying: tuple[Sighting, ...]) -> tuple[Mark, ...]:
    """The physical cards in a zone that the picked ones stand for."""
    found = []
    for sighting in lying:
        if sighting.card in cards:
            cards = minus(cards, (sighting.card,))
            found.append(sighting.mark)
    return tuple(found)


def lay_by_hand(desk: Desk, seat: Seat, cards: Cards) -> Text | None:
    """Make a move of cards that no sensor read, or say why not. No cards is 不出."""
    assert desk.deal
    passes, deal = passes_before(desk.deal, seat)
    move = deal.lay(seat, cards) if cards else deal.decline(seat)
    if isinstance(move, Refusal):
        return explain(move)
    if isinstance(after := deal.apply(move), Refusal):
        return explain(after)
    laid = desk.zones[seat]
    lying = laid.new + laid.undone + laid.shown
    desk.commit(*passes, Step(move, marks_for(cards, lying)))
    desk.zones.set_all_aside(seat, unseen_too=True)
    desk.zones.expect(seat, minus(cards, faces(lying)))
    return None


def pick_for(desk: Desk, seat: Seat) -> Dialog:
    seen = () if desk.zones.tuning.reads_backs else faces(desk.zones[seat].new)
    title = Text("{seat}'s cards", seat=seat)
    return Picker(title, lambda cards: lay_by_hand(desk, seat, cards)).start(seen)


def pick_by_hand(desk: Desk, deal: Deal) -> Dialog:
    first = (*deal.waiting_for, deal.turn)[0]
    seats = (
        deal.waiting_for
        if deal.stage is not Stage.PLAY or not deal.may_pass
        else (first, *first.others)
    )
    if len(seats) == 1:
        return pick_for(desk, seats[0])
    return choose_seat(
        "whose_cards",
        Text("Whose cards?"),
        partial(pick_for, desk),
        [s for s in seats if deal.hands[s].count],
    )
