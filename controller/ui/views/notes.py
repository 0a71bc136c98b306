"""The coach's notes in words."""

from dataclasses import replace

from controller.bots.view import Note
from controller.rules.cards import Cards
from controller.rules.finished import FinishedDeal
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import as_laid
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.ui.views.hints import suggested
from controller.words.text import Joined, Text


def where(deal: FinishedDeal, note: Note) -> Text:
    return Text("Trick {number}", number=deal.last.trick_number(note.moment))


def heading(deal: FinishedDeal, note: Note) -> Joined:
    """Name a note's trick, with that deal's level and trump. The table may show the next deal's."""
    state = deal.states[note.moment]
    parts: list[object] = [where(deal, note), Joined((Text("Level"), state.level), " ")]
    if isinstance(state, ShengjiDeal):
        parts.append(Joined((Text("Trump"), state.trump), " ") if state.trump else Text("No trump"))
    return Joined(tuple(parts))


def answered(deal: FinishedDeal, note: Note) -> list[tuple[Seat, Cards]]:
    """Return the plays that the player faced: the one to beat or follow, and any that took it."""
    state = deal.states[note.moment]
    holder = state.winning if isinstance(state, ShengjiDeal) else None
    plays = (each for each in state.trick if isinstance(each, Play))
    faced = (each for each in plays if each == state.to_beat or each.seat is holder)
    return [(play.seat, _in_order(deal, play, play.cards)) for play in faced]


def instead(deal: FinishedDeal, note: Note) -> Text:
    """Say what would have been better than what."""
    made = deal.actions[note.moment]
    if isinstance(made, Play):
        made = replace(made, cards=_in_order(deal, made, made.attempted or made.cards))
    return Text("{better}, not {made}", better=suggested(note.better.move), made=suggested(made))


def _in_order(deal: FinishedDeal, play: Play, cards: Cards) -> Cards:
    """Return a play's cards in the order that players would lay them."""
    if isinstance(deal.last, GuandanDeal):
        return as_laid(cards, play.reading, deal.last.level)
    return tuple(sorted(cards, key=deal.last.strength, reverse=True))


def worth(deal: FinishedDeal, note: Note) -> Text:
    """Say what a mistake cost, on average over the ways that the unseen cards could have lain."""
    if isinstance(deal.last, GuandanDeal):
        return Text("Worth about {loss} levels on average", loss=f"{note.loss:.1f}")
    return Text("Worth about {loss} points on average", loss=round(note.loss))


def has_every_play(deal: FinishedDeal) -> bool:
    """Return whether the table saw enough of the plays for the coach to judge them all."""
    return not deal.last.gaps and (
        isinstance(deal.last, GuandanDeal)
        or not any(isinstance(each, Play) and each.unseen for each in deal.actions)
    )


def can_judge(deal: FinishedDeal, seat: Seat) -> bool:
    """Return whether the table saw enough for the coach to judge all of a seat's decisions."""
    return has_every_play(deal) and not deal.unknown(0, seat)


def nothing_found(deal: FinishedDeal, seat: Seat) -> Text:
    """Say why a seat has no notes."""
    if not can_judge(deal, seat):
        return Text("The table did not see enough of this hand to judge it")
    return Text("No clear mistake was found")
