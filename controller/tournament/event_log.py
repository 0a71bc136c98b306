"""An event's log, and the event that the entries which still stand replay to."""

from collections.abc import Sequence
from dataclasses import replace

from controller.tournament import knockout
from controller.tournament.changes import (
    Author,
    CallFoul,
    Create,
    Enter,
    LoggedChange,
    RuleLevels,
    Swap,
    UndoChange,
)
from controller.tournament.draws import rounds_possible
from controller.tournament.event import Event
from controller.tournament.setup import Entrant
from controller.words.text import Text

# None stands for an entry of which no sound copy is left.
Entries = Sequence[LoggedChange | None]
MOST_NAMED = 10


def undone_entries(entries: Entries) -> set[int]:
    found: set[int] = set()
    for number in reversed(range(len(entries))):
        entry = entries[number]
        if entry and isinstance(entry.change, UndoChange) and number not in found:
            found.add(entry.change.entry)
    return found


def ever_entered(entries: Entries) -> set[Entrant]:
    """Return every entrant that stands, both as it is and as it was before each correction."""
    gone = undone_entries(entries)
    standing = (entry.change for n, entry in enumerate(entries) if entry and n not in gone)
    return {each for change in standing if isinstance(change, Enter) for each in change.entrants}


def replay(entries: Entries) -> tuple[Event, set[int]]:
    """With the entries that no longer apply, which only a lost one can cause."""
    first = entries[0] if entries else None
    if not (first and isinstance(first.change, Create)):
        raise ValueError("its first entry is lost")
    event, refused, skipped = (
        Event(first.change.event_id, first.change.setup),
        set(),
        undone_entries(entries),
    )
    for number, entry in enumerate(entries):
        if number and entry and number not in skipped and not isinstance(entry.change, UndoChange):
            after = event.apply(entry.change, entry.at)
            if isinstance(after, Text):
                refused.add(number)
            else:
                event = after
    return event, refused


def append_entries(
    event: Event, entries: Entries, added: Sequence[LoggedChange]
) -> tuple[Event, list[LoggedChange]] | Text:
    """Add entries to a log that replays to `event`, all or none.

    Return the new event and the entries to write, which may end with a knockout's redraw.
    What is refused here and not by `Event.apply` is never held against a log that is stored.
    """
    after = _after_undoing(event, entries, added) if _targets(added) else _applying(event, added)
    if isinstance(after, Text):
        return after
    if isinstance(redraw := knockout.redraw(event, after), Text):
        return redraw
    more = [replace(added[-1], change=redraw)] if redraw else []
    after = _applying(after, more)
    return after if isinstance(after, Text) else (after, [*added, *more])


def dependent_entries(entries: Entries, *numbers: int) -> list[int]:
    """Return the later entries that could not stand if these were undone."""
    undoing = [LoggedChange(UndoChange(number), Author.ORGANISER, 0) for number in numbers]
    refused = replay([*entries, *undoing])[1]
    return sorted(refused and refused - replay(entries)[1])


def _targets(added: Sequence[LoggedChange]) -> list[int]:
    return [each.change.entry for each in added if isinstance(each.change, UndoChange)]


def _applying(event: Event, added: Sequence[LoggedChange]) -> Event | Text:
    for entry in added:
        if isinstance(after := event.apply(entry.change, entry.at), Text):
            return after
        is_swap = isinstance(entry.change, Swap) and not after.rounds[-1].knockout
        if is_swap and rounds_possible(after) < rounds_possible(event):
            return Text("After that swap, the planned rounds could not all be drawn")
        event = after
    return event


def _after_undoing(event: Event, entries: Entries, undos: Sequence[LoggedChange]) -> Event | Text:
    numbers, gone = _targets(undos), undone_entries(entries)
    if not all(0 < number < len(entries) and number not in gone for number in numbers):
        return Text("Nothing to undo")
    without, refused = replay([*entries, *undos])
    if refused and (dependents := dependent_entries(entries, *numbers)):
        named = " ".join(f"#{number}" for number in dependents[-MOST_NAMED:])
        return Text("Later changes rest on it. Undo those first: {numbers}", numbers=named)
    if any(_ruling_stays_in_score(entries[number], without) for number in numbers):
        return Text("The table has played on since. Set its levels, or mend its result")
    return Text("A later change has replaced it") if without == event else without


def _ruling_stays_in_score(taken_back: LoggedChange | None, without: Event) -> bool:
    """Whether a ruling would stay in the score, which the table has reported whole since."""
    change = taken_back and taken_back.change
    if not isinstance(change, RuleLevels | CallFoul) or change.place.round > len(without.rounds):
        return False
    meeting = without.rounds[change.place.round - 1].tables.get(change.place.table)
    deals = meeting.sheet.deals if meeting else ()
    if isinstance(change, RuleLevels):
        return len(deals) > change.ruling.after
    # A table that keeps its own score can still take back its last deal.
    settled = deals if change.sheet else deals[:-1]
    return meeting is not None and sum(each.result.by_foul for each in settled) > len(meeting.fouls)
