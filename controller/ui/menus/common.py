"""Reusable questions: to confirm, to choose a seat, and to step a number up and down."""

from collections.abc import Iterable
from enum import StrEnum

from controller.rules.seats import SEATS, Seat
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Back, Menu, Page, Replace, Then
from controller.ui.forms import Choice, Form, Tile
from controller.words.text import Text

Choices = dict[str, Choice[Action]]

DONE, MORE = Text("Done"), Text("More")
CANCEL: Choices = {"cancel": Choice(Text("Cancel"), Back())}
CLOSE: Choices = {"close": Choice(Text("Close"), Back())}
KEEP: Choices = {"cancel": Choice(Text("Keep it"), Back())}


class FormKey(StrEnum):
    """The keys of the forms that other parts of the program need to recognise."""

    NEW_MATCH = "new_match"
    MATCH_OVER = "match_over"
    RESULT = "result"
    QUESTION = "question"
    FOUL = "foul"
    MISDEAL = "misdeal"
    PLAYERS = "players"
    PLAYER = "player"


def confirm(key: str, title: object, yes: object, action: Action, *lines: object) -> Menu:
    """Return a yes-or-cancel question, with the highlight on yes."""
    return Form(title, {"yes": Choice(yes, action), **CANCEL}, lines=lines, key=key)


def confirm_with_care(key: str, title: object, yes: object, action: Action, *lines: object) -> Menu:
    """Return a yes-or-cancel question, with the highlight on Cancel, so a stray press is safe."""
    return Form(title, {**CANCEL, "yes": Choice(yes, action)}, lines=lines, key=key)


def choose_seat(key: str, title: object, actions: Iterable[tuple[Seat, Action]]) -> Menu:
    """Return a menu of some seats, each with its own action."""
    choices = {str(seat.value): Choice(seat, action) for seat, action in actions}
    return Form(title, choices, key=key)


def any_seat(key: str, title: object, then: Then[Seat]) -> Menu:
    """Return a menu of all four seats. `then` is given the seat that is chosen."""
    return choose_seat(key, title, ((seat, then(seat)) for seat in SEATS))


def step_number(
    _: PublicTable,
    title: Text,
    value: int,
    allowed: range,
    then: Then[int],
    steps: tuple[int, ...] = (5, 20, -5, -20),
) -> Menu:
    """Return a page that changes a number by `steps`. On Done, `then` is given the number."""
    choices: Choices = {}
    for change in steps:
        after = value + change if value + change in allowed else value
        stepped = Page(step_number, title, after, allowed, then, steps)
        choices[f"{change:+}"] = Choice(f"{change:+}", Replace(stepped))
    choices["done"] = Choice(DONE, then(value), minor=True)
    return Form(title, choices, key="number", tiles=(Tile("", value),))
