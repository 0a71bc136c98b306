"""The coach's notes in words."""

from controller.bots.view import Note
from controller.rules.finished import FinishedDeal
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.ui.views.hints import suggested
from controller.words.text import Text


def where(deal: FinishedDeal, note: Note) -> Text:
    return Text("Trick {number}", number=deal.last.trick_number(note.moment))


def instead(deal: FinishedDeal, note: Note) -> Text:
    """Say what would have been better than what."""
    made = deal.actions[note.moment]
    laid = made.attempted if isinstance(made, Play) else ()
    return Text(
        "{better}, not {made}", better=suggested(note.better.move), made=laid or suggested(made)
    )


def worth(deal: FinishedDeal, note: Note) -> Text:
    """Say what a mistake cost, on average over the ways that the unseen cards could have lain."""
    if isinstance(deal.last, GuandanDeal):
        return Text("Worth about {loss} levels on average", loss=f"{note.loss:.1f}")
    return Text("Worth about {loss} points on average", loss=round(note.loss))


def can_judge(deal: FinishedDeal, seat: Seat) -> bool:
    """Return whether the table saw enough for the coach to judge all of a seat's decisions."""
    is_whole = not deal.last.gaps and (
        isinstance(deal.last, GuandanDeal)
        or not any(isinstance(each, Play) and each.unseen for each in deal.actions)
    )
    return is_whole and not deal.unknown(0, seat)


def nothing_found(deal: FinishedDeal, seat: Seat) -> Text:
    """Say why a seat has no notes."""
    if not can_judge(deal, seat):
        return Text("The table did not see enough of this hand to judge it")
    return Text("No clear mistake was found")
