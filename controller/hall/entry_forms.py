"""The organiser's forms for who plays: the list, checking in, fines and withdrawals."""

from collections.abc import Sequence
from functools import partial

from controller.hall.forms import Action, Field, Form, FormError, link, number, text
from controller.hall.hall import Hall
from controller.hall.setup_forms import SAVE
from controller.store.name_lists import LONGEST_CLUB
from controller.store.roster import tidy_name
from controller.tournament import changes
from controller.tournament.setup import Entrant
from controller.views import event as views
from controller.words.text import Text


def _next_number(hall: Hall) -> int:
    return max(hall.event.entrants, default=0) + 1


def preview(hall: Hall, read: Sequence[Entrant]) -> Form:
    """A list that has been read. Those who are entered already are left out."""
    known = set(hall.event.entrants.values())
    new, first = tuple(each for each in read if each not in known), _next_number(hall)
    lines = (Text("Entered already, and left out: {count}", count=len(read) - len(new)),) * (
        len(new) < len(read)
    )
    enter = Action(Text("Enter these"), lambda: hall.commit(changes.Enter(first, new)))
    grid = views.entrants_grid(list(enumerate(new, first)))
    return Form(
        Text("Read from the list: {count}", count=len(new)),
        {"enter": enter} if new else {},
        lines=lines,
        grid=grid,
    )


def _fields(hall: Hall, entrant: Entrant) -> dict[str, Field]:
    one, other, *_ = *entrant.players, "", ""
    club = text(views.CLUB, entrant.club)
    if hall.event.setup.is_for_singles:
        return {"one": text(views.NAME, one), "club": club}
    return {
        "one": text(Text("Player {number}", number=1), one),
        "other": text(Text("Player {number}", number=2), other),
        "name": text(Text("The pair's name, if any"), entrant.own_name),
        "club": club,
    }


def _tidy(typed: str) -> str:
    if isinstance(name := tidy_name(typed), Text):
        raise FormError(name)
    return name


def _save(
    hall: Hall, at: int, club: str, one: str, other: str | None = None, name: str = ""
) -> Text | None:
    given = [each for each in (one, other) if each is not None]
    players = tuple(map(_tidy, given)) if any(given) or not name else ()
    club = "".join(filter(str.isprintable, club))[:LONGEST_CLUB]
    return hall.commit(changes.Enter(at, (Entrant.of(players, name and _tidy(name), club),)))


def add(hall: Hall) -> Form:
    save = Action(SAVE, partial(_save, hall, _next_number(hall)))
    return Form(Text("Add an entry"), {"save": save}, _fields(hall, Entrant("")))


def entrant(hall: Hall, at: int) -> Form:
    event = hall.event
    here, gone = at in event.checked_in, at in event.withdrawn
    actions = {
        "save": Action(SAVE, partial(_save, hall, at)),
        "check_in": Action(
            Text("Not here") if here else Text("Check in"),
            lambda: hall.commit(changes.CheckIn((at,), not here)),
            False,
        ),
        "withdraw": Action(
            Text("Put back in") if gone else Text("Withdraw"),
            lambda: hall.commit(changes.Withdraw(at, not gone)),
            False,
        ),
        "fine": link(Text("Fine"), "fine", at),
    }
    return Form(event.entrants[at].name, actions, _fields(hall, event.entrants[at]))


def check_in(hall: Hall, *at: int) -> Form:
    """Of everybody, unless some are given."""
    change = changes.CheckIn(at or tuple(hall.event.entrants), present=True)
    return Form(
        Text("Check everybody in"), {"yes": Action(Text("Yes"), lambda: hall.commit(change))}
    )


def fine(hall: Hall, at: int) -> Form:
    def save(points: float | None, level_points: int | None) -> Text | None:
        return hall.commit(changes.Fine(at, points or 0, level_points or 0))

    fields = {
        "points": number(views.POINTS, whole=False),
        "level_points": number(views.LEVEL_POINTS),
    }
    title = Text("Take off the totals of {name}", name=hall.event.entrants[at].name)
    return Form(title, {"save": Action(SAVE, save)}, fields)
