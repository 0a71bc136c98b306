"""Finds out which of a deal's unplayed cards a seat was left with, as after 双下."""

from collections.abc import Callable, Iterable

from controller.rules.cards import Cards, contains, minus
from controller.rules.finished import FinishedDeal
from controller.rules.seats import Seat
from controller.station.hints.hand_changes import held_now
from controller.ui.actions import AnyPage, Menu, Replace
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CLOSE, Choices
from controller.words.text import Text


def from_entered(deal: FinishedDeal, seat: Seat, hands: Iterable[Cards]) -> Cards:
    """Return the seat's unplaced cards by the first of these dealt hands that fits the deal."""
    known = deal.last.hands[seat].known
    found = (minus(held_now(deal.last, seat, hand), known) for hand in hands)
    whole = (each for each in found if len(each) == deal.unseen_at_end(seat))
    return next((each for each in whole if fits(deal, seat, each)), ())


def fits(deal: FinishedDeal, seat: Seat, cards: Cards) -> bool:
    """Return whether the seat may have been left with all these unplaced cards."""
    return len(cards) <= deal.unseen_at_end(seat) and contains(deal.unplaced, cards)


def question(
    deal: FinishedDeal, seat: Seat, picked: Cards, page_for: Callable[[Cards], AnyPage]
) -> Menu:
    """Ask for one more of the seat's cards. `page_for` gives the page once they are so many.

    Each tap adds a copy of a card. Where no copy is left to add, it takes that card away again.
    """
    choices: Choices = {}
    for card in sorted(set(deal.unplaced), key=lambda card: (card.rank, card)):
        adds = picked.count(card) < deal.unplaced.count(card)
        after = (*picked, card) if adds else tuple(each for each in picked if each is not card)
        choices[card] = Choice(card, Replace(page_for(after)), cards=(card,))
    count = Text("Cards still to choose: {count}", count=deal.unseen_at_end(seat) - len(picked))
    return Form(
        Text("Which cards was {seat} left with?", seat=seat),
        choices | CLOSE,
        lines=(count,),
        cards=((seat, picked),) if picked else (),
        deal=deal.last,
        key="leftovers",
        focus=picked[-1] if picked else None,
        lasting=True,
    )
