"""The notices that tell the players of a fault in a reader, a button, a camera or the disk."""

from controller.rules.cards import Cards
from controller.rules.seats import SEATS
from controller.table.buttons import Chatter
from controller.table.notices import Notice, NoticeKind, info
from controller.words.names import BUTTONS
from controller.words.text import Text
from hardware.events import DeviceFault, FaultCause
from vision.track.reports import Hindrance

CAUTIONS = {
    "glare": Text("There is glare: move or shade the lamp"),
    "blur": Text("The picture is blurred: focus the camera"),
    "small": Text("The camera is too high: lower it"),
    "dark": Text("It is too dark: add light"),
    "tint": Text("The light is too coloured: use a white lamp"),
}


def hindrance_notice(cause: Hindrance) -> Notice:
    """Return the notice for a camera picture in which no card can be read."""
    return Notice(
        NoticeKind.DEVICE, CAUTIONS[cause], advice=Text("The camera cannot read the cards")
    )


def fault_notice(fault: DeviceFault) -> Notice:
    """Return the notice for a fault in a reader or its cable."""
    place = fault.place
    text = {
        FaultCause.PORT_LOST: Text("{place} is unplugged or in use", place=place),
        FaultCause.DAMAGED_FRAME: Text("A damaged message from {place} was ignored", place=place),
        FaultCause.NO_REPLY: Text("The reader on {place} does not answer", place=place),
        FaultCause.READER_ERROR: Text("The reader on {place} reports an error", place=place),
        FaultCause.CHIP_FAILED: Text("Check the wires of the pad on {place}", place=place),
    }[fault.cause]
    return Notice(NoticeKind.DEVICE, text, advice=Text("Cause: {detail}", detail=fault.detail))


def settings_not_saved(error: Exception) -> Notice:
    """Return the notice for a change of settings that could not be written."""
    cause = Text("Cause: {detail}", detail=str(error)[:120])
    return info(Text("The settings could not be saved"), cause)


def chattering(chatter: Chatter) -> Notice:
    """Return the notice for a button that keeps switching by itself."""
    place = Text("Panel") if chatter.seat is None else chatter.seat
    text = Text(
        "{place}: the {button} button is ignored", place=place, button=BUTTONS[chatter.button.value]
    )
    return Notice(
        NoticeKind.DEVICE, text, advice=Text("It keeps switching by itself. Check its wires")
    )


def unknown_tag(tag: str, zone: int) -> Notice:
    """Return the notice for a tag that belongs to none of the table's decks."""
    place = SEATS[zone] if zone < len(SEATS) else Text("Dealing pad")
    return Notice(
        NoticeKind.DEVICE,
        Text("{place}: a tag that is not of this deck was ignored", place=place),
        advice=Text("Tag {tag} is not in the tag map", tag=tag),
    )


def dead_tags(cards: Cards) -> Text | None:
    """Return a warning that names the cards whose tags no longer answer, or None."""
    remedy = Text(
        "Dead tag: {cards}. Stick on a new one, then Set-up → Replace a lost card", cards=cards[:3]
    )
    return remedy if cards else None
