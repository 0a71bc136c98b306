"""Builds events for tests, as values or with a log in memory. Entrants are named by letters."""

from controller.rules.games import PRESETS, Game
from controller.storage.event_copies import event_paths
from controller.storage.event_files import EventFile
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.event import Event
from controller.tournament.event_log import append_entries
from controller.tournament.setup import Entrant, Setup
from controller.tournament.sheet import final_sheet
from controller.tournament.standings import standings
from controller.words.text import Text

COMPETITION = PRESETS[Game.GUANDAN]["competition"]


def newest_event_file(data):
    """Open the newest event in a data folder, or return None if there is none."""
    return next(map(EventFile, reversed(event_paths(data))), None)


def pairs(names):
    """Return a pair for each name. The players of pair "A" are "A1" and "A2"."""
    return tuple(Entrant(name, (f"{name}1", f"{name}2")) for name in names)


def with_changes(event, *given):
    """Return the event after the changes, none of which may be refused."""
    for change in given:
        event = event.apply(change, 0)
        assert not isinstance(event, Text), (change, event)
    return event


def new_event(names, event_id="origin", rules=COMPETITION, **setup):
    """Return an event with these entrants and no round. `setup` gives fields of its `Setup`."""
    chosen = Setup("周赛", rules, **setup)
    entrants = tuple(Entrant(n, (n,)) for n in names) if chosen.is_for_singles else pairs(names)
    return with_changes(Event(event_id, chosen), changes.Enter(1, entrants))


class MemoryEventLog:
    """An event with its log, kept in memory. Its changes are checked as a hall checks them."""

    def __init__(self, names, event_id="origin", **setup):
        self.event = event = new_event(names, event_id, **setup)
        first = changes.Create(event_id, event.setup), changes.Enter(1, (*event.entrants.values(),))
        self.entries = [
            changes.LoggedChange(change, changes.Author.ORGANISER, 0) for change in first
        ]

    def commit(self, *given):
        """Add the organiser's changes, or return why they are refused."""
        added = [changes.LoggedChange(change, changes.Author.ORGANISER, 0) for change in given]
        if isinstance(done := append_entries(self.event, self.entries, added), Text):
            return done
        self.event, added = done
        self.entries += added
        return None

    def play(self, *results):
        """Draw a round, and give its first tables these levels."""
        assert self.commit(next_draw(self.event)) is None
        for table, levels in enumerate(results, 1):
            assert self.score(len(self.event.rounds), table, *levels) is None

    def score(self, number, table, *levels):
        """Give a table of round `number` its final levels, or return why they are refused."""
        place = self.event.rounds[number - 1].place(table)
        return self.commit(changes.SetSheet(place, final_sheet(levels), closes=True))


def number_of(event, name):
    """Return the number of the entrant with this name."""
    return next(number for number, each in event.entrants.items() if each.name == name)


def with_rounds(event, *rounds):
    """Return the event after these rounds, each written as a line of text.

    In `P11-Q7 R5-S5 T`, P beat Q by level 11 to 7, R and S drew, and T had the bye.
    """
    for text in rounds:
        tables = [table.split("-") for table in text.split()]
        sides = tuple(tuple((number_of(event, side[0]),) for side in table) for table in tables)
        event = with_changes(event, changes.RoundDraw(len(event.rounds) + 1, sides))
        for at, table in enumerate((each for each in tables if len(each) == 2), 1):
            sheet = final_sheet(tuple(int(side[1:]) for side in table))
            event = with_changes(event, changes.SetSheet(event.round.place(at), sheet))
    return event


def with_next_draw(event):
    return with_changes(event, next_draw(event))


def meetings_by_name(event):
    """Return the latest round's meetings, each as the names of its sides."""
    return [tuple(map(event.names, each.sides)) for each in event.round.meetings]


def totals(event):
    """Return the ranking as (name, match points, level points), the leader first."""
    return [(event.entrants[r.entrant].name, r.points, r.level_points) for r in standings(event)]
