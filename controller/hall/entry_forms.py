"""The organiser's forms for who plays: adding, checking in, fines and withdrawals."""

from dataclasses import dataclass

from controller.exchange.lists.entries import LONGEST_CLUB
from controller.hall.commands import OrganiserForm, Tab, commit, confirmation, link
from controller.storage.roster import tidy_name
from controller.tournament import changes
from controller.tournament.setup import Entrant
from controller.ui.forms import SAVE, Choice, Field, Form, FormError, NumberField, TextField
from controller.ui.views import event as views
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class SaveEntrant:
    """Adds an entrant, or corrects the one that has this number."""

    number: int
    was: Entrant | None = None

    def run(
        self, tab: Tab, club: str, one: str, other: str | None = None, name: str = ""
    ) -> Text | None:
        given = [each for each in (one, other) if each is not None]
        players = tuple(map(_tidy, given)) if any(given) or not name else ()
        club = "".join(filter(str.isprintable, club))[:LONGEST_CLUB]
        entrant = Entrant.of(players, name and _tidy(name), club)
        return tab.commit(changes.Enter(self.number, (entrant,)))


@dataclass(frozen=True, slots=True)
class ImposeFine:
    """Takes points off an entrant's totals."""

    entrant: int
    earlier_fines: int

    def run(self, tab: Tab, points: float | None, level_points: int | None) -> Text | None:
        return tab.commit(changes.Fine(self.entrant, points or 0, level_points or 0))


def add(tab: Tab) -> OrganiserForm:
    """Return the form that adds an entry by hand."""
    save = SaveEntrant(next_number(tab))
    return Form(
        Text("Add an entry"), {"save": Choice(SAVE, save, submits=True)}, _fields(tab, Entrant(""))
    )


def entrant(tab: Tab, at: int) -> OrganiserForm:
    """Return the form that corrects, checks in, withdraws or fines an entrant."""
    event = tab.event
    who, here, gone = event.entrants[at], at in event.checked_in, at in event.withdrawn
    return Form(
        who.name,
        {
            "save": Choice(SAVE, SaveEntrant(at, who), submits=True),
            "check_in": commit(
                Text("Not here") if here else Text("Check in"), changes.CheckIn((at,), not here)
            ),
            "withdraw": commit(
                Text("Put back in") if gone else Text("Withdraw"), changes.Withdraw(at, not gone)
            ),
            "fine": link(Text("Fine"), "fine", at),
        },
        _fields(tab, who),
    )


def check_in(tab: Tab, *at: int) -> OrganiserForm:
    """Check in these entrants, or else everybody."""
    change = changes.CheckIn(at or tuple(tab.event.entrants), present=True)
    return confirmation(Text("Check everybody in"), change)


def fine(tab: Tab, at: int) -> OrganiserForm:
    """Return the form that fines an entrant."""
    event = tab.event
    return Form(
        Text("Take off the totals of {name}", name=event.entrants[at].name),
        {
            "save": Choice(
                SAVE, ImposeFine(at, sum(each.entrant == at for each in event.fines)), submits=True
            )
        },
        {
            "points": NumberField(views.POINTS, whole=False),
            "level_points": NumberField(views.LEVEL_POINTS),
        },
    )


def next_number(tab: Tab) -> int:
    """Return the number that the next entrant gets."""
    return max(tab.event.entrants, default=0) + 1


def _fields(tab: Tab, entrant: Entrant) -> dict[str, Field]:
    one, other, *_ = *entrant.players, "", ""
    club = TextField(views.CLUB, entrant.club)
    if tab.event.setup.is_for_singles:
        return {"one": TextField(views.NAME, one), "club": club}
    return {
        "one": TextField(Text("Player {number}", number=1), one),
        "other": TextField(Text("Player {number}", number=2), other),
        "name": TextField(Text("The pair's name, if any"), entrant.own_name),
        "club": club,
    }


def _tidy(typed: str) -> str:
    if isinstance(name := tidy_name(typed), Text):
        raise FormError(name)
    return name
