"""An event's log, and the event that the entries which still stand replay to."""

from collections.abc import Sequence

from controller.tournament.changes import CallFoul, Create, Entry, RuleLevels, Undo
from controller.tournament.event import Event
from controller.words.text import Text

# None stands for an entry of which no sound copy is left.
Entries = Sequence[Entry | None]


def undone(entries: Entries) -> set[int]:
    found: set[int] = set()
    for number in reversed(range(len(entries))):
        entry = entries[number]
        if entry and isinstance(entry.change, Undo) and number not in found:
            found.add(entry.change.entry)
    return found


def replay(entries: Entries) -> tuple[Event, set[int]]:
    """With the entries that no longer apply, which only a lost one can cause."""
    first = entries[0] if entries else None
    if not (first and isinstance(first.change, Create)):
        raise ValueError("its first entry is lost")
    event, refused, skipped = Event(first.change.origin, first.change.setup), set(), undone(entries)
    for number, entry in enumerate(entries):
        if number and entry and number not in skipped and not isinstance(entry.change, Undo):
            after = event.apply(entry.change, entry.at)
            if isinstance(after, Text):
                refused.add(number)
            else:
                event = after
    return event, refused


def after(event: Event, entries: Entries, entry: Entry) -> Event | Text:
    """`event` is what `entries` replay to."""
    if not isinstance(entry.change, Undo):
        return event.apply(entry.change, entry.at)
    if not 0 < entry.change.entry < len(entries) or entry.change.entry in undone(entries):
        return Text("Nothing to undo")
    without, refused = replay([*entries, entry])
    if refused and not refused <= replay(entries)[1]:
        return Text("Later changes rest on it. Undo those first")
    if _outlasts(entries[entry.change.entry], without):
        return Text("The table has played on since. Set its levels, or mend its result")
    return Text("A later change has replaced it") if without == event else without


def _outlasts(taken_back: Entry | None, without: Event) -> bool:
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
