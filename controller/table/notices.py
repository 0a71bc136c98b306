"""Notices: short messages on the shared screen about something that needs the players' eye."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules.deal import Deal
from controller.rules.refusals import Foul, Refusal, ThrowStands
from controller.rules.seats import Seat
from controller.words.refusals import explain
from controller.words.text import Text


class NoticeKind(StrEnum):
    """What a notice is about. This decides how it is drawn and how long it stays."""

    OFFLINE = "offline"
    REFUSED = "refused"
    FOUL = "foul"
    INFO = "info"
    DEVICE = "device"


@dataclass(frozen=True, slots=True)
class Notice:
    """A message for the players, with any advice on what to do about it."""

    topic: NoticeKind
    text: Text
    # The seats that can put the matter right, the likeliest first.
    seats: tuple[Seat, ...] = ()
    advice: Text | None = None


def offline(seat: Seat) -> Notice:
    """Return the notice that a seat's reader is offline."""
    return Notice(
        NoticeKind.OFFLINE,
        Text("Check the cable of {seat}'s reader", seat=seat),
        (seat,),
        Text("It is offline. Meanwhile, hold Hint to pick cards or keep score only"),
    )


def refused(seat: Seat, refusal: Refusal) -> Notice:
    """Return the notice that a seat's cards make no legal move, and why."""
    text = Text("{seat}: {why}", seat=seat, why=explain(refusal))
    remedy = Text("{seat}: spread them, or take them back", seat=seat)
    return Notice(NoticeKind.REFUSED, text, (seat,), remedy)


def foul(deal: Deal, called: Foul) -> Notice:
    """Return the notice that names a foul: who broke which rule, and in which trick."""
    seat = called.seat
    if called.play is None:
        text = Text("{seat} broke a rule in the tribute", seat=seat)
    elif isinstance(called.refusal, ThrowStands):
        text = Text(
            "{seat}'s throw in trick {number} was wrongly challenged",
            seat=seat,
            number=deal.trick_number(called.play),
        )
    else:
        number = deal.trick_number(called.play)
        text = Text("{seat} broke a rule in trick {number}", seat=seat, number=number)
    return Notice(NoticeKind.FOUL, text, (seat,), explain(called.refusal))


def info(text: Text, advice: Text | None = None) -> Notice:
    """Return a plain notice that is meant for no seat in particular."""
    return Notice(NoticeKind.INFO, text, advice=advice)


NOT_NOW = info(Text("That cannot be done now"))
FOR_THE_ORGANISER = info(Text("In an event, ask the organiser for that"))
LOST = Notice(
    NoticeKind.DEVICE,
    Text("The table has lost track of the play"),
    advice=Text("Play on, with each card's corner in view. It will ask if it is unsure"),
)
LAST_DEAL_LOST = Notice(
    NoticeKind.DEVICE,
    Text("The last deal could not be followed, and is not scored"),
    advice=Text("Hold Hint, and enter its result before the next lead"),
)
