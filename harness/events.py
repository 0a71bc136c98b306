"""Events for tests: as values, and in a hall that has no network."""

import io
from functools import partial

from openpyxl import load_workbook

from controller.hall.clock import Clock
from controller.hall.devices import Devices
from controller.hall.hall import Hall
from controller.hall.router import Router
from controller.hall.slips import side_key, slip_url
from controller.rules.games import PRESETS, Game
from controller.storage.event_files import EventFile, event_paths
from controller.storage.standings import MatchPoints
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.event import Event
from controller.tournament.event_log import append_entries
from controller.tournament.setup import Entrant, Setup
from controller.tournament.sheet import final_sheet
from controller.tournament.standings import standings
from controller.words.text import Text
from controller.words.translation import Language
from harness.forms import tap_through

COMPETITION = PRESETS[Game.GUANDAN]["competition"]


def newest(data):
    return next(map(EventFile, reversed(event_paths(data))), None)


def pairs(names):
    return tuple(Entrant(name, (f"{name}1", f"{name}2")) for name in names)


def with_changes(event, *given):
    for change in given:
        event = event.apply(change, 0)
        assert not isinstance(event, Text), (change, event)
    return event


def new_event(names, event_id="origin", rules=COMPETITION, **setup):
    chosen = Setup("周赛", rules, **setup)
    entrants = tuple(Entrant(n, (n,)) for n in names) if chosen.is_for_singles else pairs(names)
    return with_changes(Event(event_id, chosen), changes.Enter(1, entrants))


class MemoryEventLog:
    """An event with its log, and no disk."""

    def __init__(self, names, event_id="origin", **setup):
        self.event = event = new_event(names, event_id, **setup)
        first = changes.Create(event_id, event.setup), changes.Enter(1, (*event.entrants.values(),))
        self.entries = [
            changes.LoggedChange(change, changes.Author.ORGANISER, 0) for change in first
        ]

    def commit(self, *given):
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
        place = self.event.rounds[number - 1].place(table)
        return self.commit(changes.SetSheet(place, final_sheet(levels), closes=True))


def number_of(event, name):
    return next(number for number, each in event.entrants.items() if each.name == name)


def with_rounds(event, *rounds):
    """A round is written `P11-Q7 R5-S5 T`, in which T has the bye."""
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


def totals(event):
    return [(event.entrants[r.entrant].name, r.points, r.level_points) for r in standings(event)]


class OfflineHall:
    """A hall as its pages use it, under a clock that the test moves."""

    def __init__(self, data, names="ABCD", rules=COMPETITION, **setup):
        # The wall clock is so far ahead of the steady one.
        self.now, self.ahead = 1000.0, 0
        clock = Clock(lambda: self.now + self.ahead, lambda: self.now)
        self.hall = Hall(data, Language.ENGLISH, "http://127.0.0.1:1", clock, MatchPoints())
        self.devices = Devices(self.hall, "127.0.0.1", 2, lambda call, *given: call(*given))
        self.router = Router(self.hall, self.devices)
        if not self.hall.newest:
            self.hall.create(Setup("周赛", rules, **{"seeded": True, **setup}), pairs(names))

    @property
    def event(self):
        return self.hall.event

    def view(self, page, token="", **query):
        return self.router.audience(token, {"page": page, **query}).view()

    def ask(self, do, name, *about, **more):
        return self.router.act(self.hall.secret, {"do": do, "name": name, "about": about, **more})

    def desk(self, name, /, *about, event=None, **values):
        """Open a form, and send it at once."""
        opened = self.ask("form", name, *about, event=event)
        return self.send(opened, **values) if "form" in opened else opened

    def send(self, opened, /, action="save", **values):
        """Choices are given by their labels, and the other fields stay as they are shown."""
        filled = {}
        for field in opened["form"]["fields"]:
            given = values.get(field["name"])
            if given is not None and field["kind"] == "choice":
                given = next(n for n, each in enumerate(field["options"]) if each.endswith(given))
            filled[field["name"]] = field["value"] if given is None else str(given)
        sent = {"event": opened["event"], "stamp": opened["form"]["stamp"], "values": filled}
        return self.ask("form", opened["name"], *opened["about"], action=action, **sent)

    def result(self, number, table, one="2", other="2", event=None):
        return self.desk("table", number, table, one=one, other=other, event=event)

    def rows(self, tab, **query):
        return self.view("desk", self.hall.secret, tab=tab, **query)["grid"][1:]

    def workbook(self, event=None):
        key = self.ask("save", "workbook", event=event)["file"]["href"].partition("=")[2]
        return load_workbook(io.BytesIO(self.router.workbook(key)))

    def draw(self):
        return self.desk("draw", len(self.event.rounds) + 1, action="yes")

    def undo_last(self):
        return self.desk("undo", len(self.hall.current.file.entries) - 1, action="yes")

    def slip(self, table=1, side=0, number=None, phone=None):
        """Return the token of a phone that has scanned a slip and chosen its side."""
        url = slip_url(self.hall, number or len(self.event.rounds), table)
        own = side_key(self.event.round.tables[table].sides[side])
        return f"{url.partition('#')[2]}.{own}.{phone or side}"

    def form(self, token):
        return self.view("slip", token)["form"]

    def tap(self, token, *steps):
        return tap_through(self.form(token), partial(self.router.act, token), steps)

    def sheet(self, table=1):
        return self.event.round.tables[table].sheet


def final_levels(*levels, **more):
    """Return the taps that give a slip its final levels."""
    return "final", ("done", {f"level{n}": str(each - 2) for n, each in enumerate(levels)} | more)
