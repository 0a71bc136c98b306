"""A hall with no network, which tests drive as the organiser's page and the slips would."""

import io
from functools import partial

from openpyxl import load_workbook

from controller.hall.clock import Clock
from controller.hall.devices import Devices
from controller.hall.hall import Hall
from controller.hall.router import Router
from controller.hall.slips import side_key, slip_url
from controller.storage.standings import MatchPoints
from controller.tournament.setup import Setup
from controller.words.translation import Language
from harness.events import COMPETITION, pairs
from harness.forms import tap_through


class OfflineHall:
    """A real hall on a data folder, under a clock that the test moves by setting `now`.

    If the folder has no event yet, it creates a seeded event with a pair for each of `names`.
    """

    def __init__(self, data, names="ABCD", rules=COMPETITION, **setup):
        # `ahead` is how far the wall clock is ahead of the steady clock, for tests of clock jumps.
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
        """Return what a page shows to the holder of `token`."""
        return self.router.audience(token, {"page": page, **query}).view()

    def ask(self, do, name, *about, **more):
        """Send one request as the organiser's page does, and return the answer."""
        return self.router.act(self.hall.secret, {"do": do, "name": name, "about": about, **more})

    def desk(self, name, /, *about, event=None, **values):
        """Open one of the organiser's forms, and send it at once with these values."""
        opened = self.ask("form", name, *about, event=event)
        return self.send(opened, **values) if "form" in opened else opened

    def send(self, opened, /, action="save", **values):
        """Send an opened form. Give a choice by its label; fields that are left out keep theirs."""
        filled = {}
        for field in opened["form"]["fields"]:
            given = values.get(field["name"])
            if given is not None and field["kind"] == "choice":
                given = next(n for n, each in enumerate(field["options"]) if each.endswith(given))
            filled[field["name"]] = field["value"] if given is None else str(given)
        sent = {"event": opened["event"], "stamp": opened["form"]["stamp"], "values": filled}
        return self.ask("form", opened["name"], *opened["about"], action=action, **sent)

    def result(self, number, table, one="2", other="2", event=None):
        """Enter a table's final levels in round `number`, as the organiser does."""
        return self.desk("table", number, table, one=one, other=other, event=event)

    def rows(self, tab, **query):
        """Return the rows of a tab of the organiser's page, without the headings."""
        return self.view("desk", self.hall.secret, tab=tab, **query)["grid"][1:]

    def workbook(self, event=None):
        """Download an event's workbook, and open it."""
        key = self.ask("save", "workbook", event=event)["file"]["href"].partition("=")[2]
        return load_workbook(io.BytesIO(self.router.workbook(key)))

    def draw(self):
        """Draw the next round."""
        return self.desk("draw", len(self.event.rounds) + 1, action="yes")

    def undo_last(self):
        """Undo the last entry of the event's log."""
        return self.desk("undo", len(self.hall.current.file.entries) - 1, action="yes")

    def slip(self, table=1, side=0, number=None, phone=None):
        """Return the token of a phone that has scanned a slip and chosen its side."""
        url = slip_url(self.hall, number or len(self.event.rounds), table)
        own = side_key(self.event.round.tables[table].sides[side])
        return f"{url.partition('#')[2]}.{own}.{phone or side}"

    def form(self, token):
        """Return the form that a slip's phone shows."""
        return self.view("slip", token)["form"]

    def tap(self, token, *steps):
        """Tap through the forms of a slip's phone, from the form that it shows."""
        return tap_through(self.form(token), partial(self.router.act, token), steps)

    def sheet(self, table=1):
        """Return a table's sheet in the latest round."""
        return self.event.round.tables[table].sheet


def final_levels(*levels, **more):
    """Return the taps that give a slip its final levels."""
    return "final", ("done", {f"level{n}": str(each - 2) for n, each in enumerate(levels)} | more)
