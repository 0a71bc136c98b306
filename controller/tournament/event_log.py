"""Replays an event's log, and checks the entries that are added to it."""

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

# None stands for an entry of which no undamaged copy is left.
Entries = Sequence[LoggedChange | None]
# A refused undo lists at most this many of the entries that depend on it.
MOST_NAMED = 10


def undone_entries(entries: Entries) -> set[int]:
    """Return the numbers of the entries that have been undone, by an undo that still stands."""
    found: set[int] = set()
    for number in reversed(range(len(entries))):
        entry = entries[number]
        if entry and isinstance(entry.change, UndoChange) and number not in found:
            found.add(entry.change.entry)
    return found


def ever_entered(entries: Entries) -> set[Entrant]:
    """Return every version of every entrant in the entries that have not been undone."""
    gone = undone_entries(entries)
    standing = (entry.change for n, entry in enumerate(entries) if entry and n not in gone)
    return {each for change in standing if isinstance(change, Enter) for each in change.entrants}


def replay(entries: Entries) -> tuple[Event, set[int]]:
    """Return the event that a log leads to, and the numbers of the entries that were refused.

    In a stored log, only a lost entry can make a later entry be refused. Raise ValueError if the
    first entry is lost.
    """
    first = entries[0] if entries else None
    if not (first and isinstance(first.change, Create)):
        raise ValueError("its first entry is lost")
    event = Event(first.change.event_id, first.change.setup)
    refused, skipped = set(), undone_entries(entries)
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
    """Check new entries against a log that replays to `event`. All are taken, or none.

    Return the new event and the entries to write, which may end with a knockout's redraw, or else
    why the entries are refused. A new rule belongs here and not in `Event.apply`: this function
    sees only new entries, so stored logs go on replaying as they did.
    """
    after = (
        _after_undoing(event, entries, added) if _undo_targets(added) else _applying(event, added)
    )
    if isinstance(after, Text):
        return after
    if isinstance(redraw := knockout.redraw(event, after), Text):
        return redraw
    more = [replace(added[-1], change=redraw)] if redraw else []
    after = _applying(after, more)
    return after if isinstance(after, Text) else (after, [*added, *more])


def dependent_entries(entries: Entries, *numbers: int) -> list[int]:
    """Return the numbers of the entries that would be refused if these entries were undone."""
    undoing = [LoggedChange(UndoChange(number), Author.ORGANISER, 0) for number in numbers]
    refused = replay([*entries, *undoing])[1]
    return sorted(refused and refused - replay(entries)[1])


def _undo_targets(added: Sequence[LoggedChange]) -> list[int]:
    return [each.change.entry for each in added if isinstance(each.change, UndoChange)]


def _applying(event: Event, added: Sequence[LoggedChange]) -> Event | Text:
    """Apply new entries in order, refusing a swap that would cost the event a planned round."""
    for entry in added:
        if isinstance(after := event.apply(entry.change, entry.at), Text):
            return after
        is_swap = isinstance(entry.change, Swap) and not after.rounds[-1].knockout
        if is_swap and rounds_possible(after) < rounds_possible(event):
            return Text("After that swap, the planned rounds could not all be drawn")
        event = after
    return event


def _after_undoing(event: Event, entries: Entries, undos: Sequence[LoggedChange]) -> Event | Text:
    """Return the event without the entries that `undos` name, or why they cannot be undone."""
    numbers, gone = _undo_targets(undos), undone_entries(entries)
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
    """Say whether undoing a ruling would leave its effect on the table's sheet.

    A table reports its whole sheet, so a sheet that was reported after the ruling includes it.
    """
    change = taken_back and taken_back.change
    if not isinstance(change, RuleLevels | CallFoul) or change.place.round > len(without.rounds):
        return False
    meeting = without.rounds[change.place.round - 1].tables.get(change.place.table)
    deals = meeting.sheet.deals if meeting else ()
    if isinstance(change, RuleLevels):
        return len(deals) > change.ruling.after
    # A smart table scored the foul itself, and can take it back while it is the last deal.
    settled = deals if change.sheet else deals[:-1]
    return meeting is not None and sum(each.result.by_foul for each in settled) > len(meeting.fouls)
