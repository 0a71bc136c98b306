"""What the table tells the players when something needs their eye."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.words.refusals import explain
from controller.words.text import Text


class Topic(StrEnum):
    READING = "reading"
    OFFLINE = "offline"
    UNREADABLE = "unreadable"
    UNSURE = "unsure"
    NO_CARDS = "no_cards"
    REFUSED = "refused"
    CROWDED = "crowded"
    INFO = "info"
    DEVICE = "device"


@dataclass(frozen=True, slots=True)
class Notice:
    topic: Topic
    text: Text
    # Those who can put it right, the likeliest first.
    seats: tuple[Seat, ...] = ()
    advice: Text | None = None


def reading(seat: Seat) -> Notice:
    return Notice(Topic.READING, Text("Reading {seat}'s cards…", seat=seat), (seat,))


def offline(seat: Seat) -> Notice:
    return Notice(
        Topic.OFFLINE,
        Text("{seat}'s reader is offline", seat=seat),
        (seat,),
        Text("Check its cable, or hold Hint to pick cards or keep score only"),
    )


def unreadable(seat: Seat) -> Notice:
    return Notice(
        Topic.UNREADABLE,
        Text("{seat}'s cards cannot be read", seat=seat),
        (seat,),
        Text("Spread them out, or hold Hint to pick them"),
    )


def unsure(seat: Seat) -> Notice:
    return Notice(
        Topic.UNSURE,
        Text("Not sure of {seat}'s cards", seat=seat),
        (seat,),
        Text("Spread them out, or press Play if the screen is right"),
    )


def no_cards(seat: Seat) -> Notice:
    return Notice(
        Topic.NO_CARDS,
        Text("No new cards in {seat}'s zone", seat=seat),
        (seat,),
        Text("Lay them spread out, or hold Hint for the menu"),
    )


def crowded(seat: Seat) -> Notice:
    return Notice(
        Topic.CROWDED, Text("{seat}, please clear away your old cards", seat=seat), (seat,)
    )


def refused(
    seat: Seat, refusal: Refusal, advice: Text | None = None, also: tuple[Seat, ...] = ()
) -> Notice:
    text = Text("{seat}: {why}", seat=seat, why=explain(refusal))
    return Notice(Topic.REFUSED, text, (seat, *also), advice)


def info(text: Text, advice: Text | None = None) -> Notice:
    return Notice(Topic.INFO, text, advice=advice)
