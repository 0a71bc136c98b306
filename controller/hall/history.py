"""An event's log in words for the organiser, and the form that undoes an entry."""

from collections.abc import Iterator
from datetime import datetime

from controller.hall.commands import OrganiserForm, Tab, commit
from controller.tournament import changes
from controller.tournament.changes import Author, Change
from controller.tournament.event import Event
from controller.tournament.event_log import dependent_entries, undone_entries
from controller.ui.forms import Form
from controller.ui.views import event as views
from controller.words.text import Joined, Text

_BY = {Author.ORGANISER: Text("Referee"), Author.PHONE: Text("Phone"), Author.TABLE: Text("Pi")}


def lines(tab: Tab) -> Iterator[tuple[int, tuple[object, ...]]]:
    """Yield each entry's number and row, the latest first, but for reports of unfinished play."""
    event, entries = tab.event, tab.opened.file.entries
    gone = undone_entries(entries)
    for number in reversed(range(len(entries))):
        if not (entry := entries[number]):
            continue
        change = entry.change
        if (
            entry.by is Author.ORGANISER
            or not isinstance(change, changes.SetSheet)
            or change.sheet.over
        ):
            time = f"{datetime.fromtimestamp(entry.at):%H:%M}"
            yield (
                number,
                (
                    number,
                    time,
                    _BY[entry.by],
                    describe(event, change),
                    Text("Undone") if number in gone else "",
                ),
            )


def undo(tab: Tab, number: int) -> OrganiserForm:
    """Return the form that undoes an entry, together with the later entries that depend on it."""
    event, entries = tab.event, dict(enumerate(tab.opened.file.entries))
    entry, resting = entries[number], dependent_entries(tab.opened.file.entries, number)
    lines = [describe(event, entry.change)] if entry else []
    if not resting:
        return Form(
            Text("Undo this?"),
            {"yes": commit(Text("Undo"), changes.UndoChange(number))},
            {},
            (*lines,),
        )
    later = ((n, describe(event, each.change)) for n in resting if (each := entries[n]))
    label = Text("Undo all {count}", count=len(resting) + 1)
    return Form(
        Text("Undo this?"),
        {"all": commit(label, *map(changes.UndoChange, (*reversed(resting), number)))},
        lines=(*lines, Text("These later changes rest on it, and would be undone too")),
        grid=(("#", ""), *later),
    )


def _names(event: Event, *numbers: int) -> str:
    """Return entrants' names. An entrant whose entry was undone is shown by its number."""
    return " & ".join(event.entrants[n].name if n in event.entrants else f"#{n}" for n in numbers)


def describe(event: Event, change: Change) -> object:
    """Return one change to the event in words."""
    match change:
        case changes.Create(_, setup):
            return Joined((Text("New event"), setup.name))
        case changes.Configure():
            return Text("Settings changed")
        case changes.Enter(_, entrants):
            return Text(
                "Entered: {count}", count=entrants[0].name if len(entrants) == 1 else len(entrants)
            )
        case changes.CheckIn(entrants, present):
            who = _names(event, *entrants) if len(entrants) == 1 else len(entrants)
            return Joined((Text("Check in") if present else Text("Not here"), who))
        case changes.Withdraw(entrant, withdrawn):
            return Joined(
                (Text("Withdrawn") if withdrawn else Text("Put back in"), _names(event, entrant))
            )
        case changes.Fine(entrant, points, level_points):
            totals = Joined((views.POINTS, -points, views.LEVEL_POINTS, -level_points), " ")
            return Joined((Text("Fine"), _names(event, entrant), totals))
        case changes.RoundDraw(number):
            return Text("Draw round {number}", number=number)
        case changes.Redraw(number):
            return Text("Round {number} drawn again", number=number)
        case changes.Swap(_, one, other):
            return Joined((Text("Swap two"), _names(event, one, other)))
        case changes.SetRoundClock(_, elapsed, running):
            state = Text("The clock runs") if running else Text("The clock is paused")
            left = max(round((event.minutes or 0) - elapsed / 60), 0)
            return Joined((state, Joined((Text("Minutes left"), left), " ")))
        case changes.Connect(table, device):
            what = Text("Connected") if device else Text("Disconnected")
            return Joined((Text("Table {number}", number=table), what))
        case changes.End():
            return Text("End the event")
        case changes.UndoChange(number):
            return Joined((Text("Undo"), f"#{number}"), " ")
    where = (
        Text("Round {number}", number=change.place.round),
        Text("Table {number}", number=change.place.table),
    )
    return Joined((*where, *_at_table(event, change)))


def _at_table(event: Event, change: changes.TableChange) -> tuple[object, ...]:
    sides = change.place.sides
    match change:
        case changes.Forfeit(_, absent):
            return Text("Absent"), _names(event, *absent)
        case changes.RuleLevels(_, ruling):
            return Text("Levels set"), Joined(ruling.levels, " : ")
        case changes.CallFoul(_, offenders, _):
            return Text("A serious foul"), _names(event, *sides[offenders])
    levels = (views.level_choices(event).get(each, each) for each in change.sheet.levels)
    return tuple(
        Text("{names}: {level}", names=_names(event, *side), level=level)
        for side, level in zip(sides, levels, strict=True)
    )
