"""The organiser's page: its tabs, with their rows and buttons."""

from collections.abc import Mapping, Sequence
from itertools import islice

from controller.hall import club_standings, history
from controller.hall.club_standings import RANKINGS
from controller.hall.commands import Address, Tab
from controller.hall.devices import Devices
from controller.hall.hall import Hall
from controller.hall.slip_table import agreement_at
from controller.hall.wording import common_view, worded
from controller.rules.games import game_of
from controller.storage.database import StoreError
from controller.tournament.progress import is_over
from controller.tournament.rounds import Round
from controller.ui.forms import Grid
from controller.ui.views import event as views
from controller.ui.views.event_list import date_of, events_grid
from controller.ui.views.standings import Ranking
from controller.words.text import Joined, Text
from display.web.messages import Json

MOST_LOG_LINES = 2000
QUERY = "tab", "round", "event", "ranking"
"""What a page says of the view that it wants."""
_TABS = {
    "entries": Text("Entries"),
    "round": Text("Rounds"),
    "standings": Text("Standings"),
    "devices": Text("Smart tables"),
    "log": Text("Log"),
    "events": Text("Events"),
    "club": Text("Club standings"),
}


class OrganiserPage:
    """Builds the organiser's page for one request.

    If the event that is asked for cannot be opened, the page shows the newest event.
    """

    def __init__(self, hall: Hall, devices: Devices, query: Mapping[str, str]) -> None:
        self._hall, self._devices, self._query = hall, devices, query
        self._fault: list[Text] = []
        self._opened = hall.newest
        try:
            self._opened = hall.open(int(query["event"]))
        except StoreError as error:
            self._fault.append(error.cause)
        except (LookupError, ValueError):
            pass
        self._tab = Tab(hall, self._opened.number if self._opened else None)
        self._is_newest = self._opened is hall.newest

    def view(self) -> Json:
        """Return the page as JSON: its tabs and warnings, and the chosen tab's buttons and grid."""
        hall, opened = self._hall, self._opened
        if not opened:
            return common_view(hall) | {
                "tabs": [],
                "buttons": [self._new_event()],
                "warning": hall.words(Joined(hall.damage, "\n")),
            }
        tabs = {key: label for key, label in _TABS.items() if key != "devices" or self._is_newest}
        tab = self._query["tab"]
        tab = tab if tab in tabs else "round" if opened.event.rounds else "entries"
        parts = {
            "entries": self._entries,
            "round": self._round,
            "standings": self._standings,
            "devices": self._connected,
            "log": self._log,
            "events": self._events,
            "club": self._club,
        }
        past = (
            [] if self._is_newest else [Text("A past event, of {date}", date=date_of(opened.file))]
        )
        club = club_standings.damage(hall) if tab == "club" else ()
        damage = dict.fromkeys((*self._fault, *hall.damage, *opened.file.damage, *club))
        warnings = *damage, *past, *views.warnings(opened.event)
        return common_view(hall, opened) | {
            "event": opened.number,
            "tab": tab,
            "tabs": [(key, hall.words(label)) for key, label in tabs.items()],
            "always": [
                self._button(Text("Settings"), ("settings",)),
                self._link(Text("Big screen"), "/screen"),
            ],
            "warning": hall.words(Joined(tuple(filter(None, warnings)), "\n")),
            **parts[tab](),
        }

    def _button(
        self,
        label: object,
        address: Address,
        action: str | None = None,
        do: str = "form",
        main: bool = False,
    ) -> Json:
        """Return a button that opens the form at `address`, or takes its `action` at once."""
        ask = {"do": do, "name": address[0], "about": address[1:], "action": action}
        return {
            "label": self._hall.words(label),
            "ask": ask | {"event": self._tab.number},
            "main": main,
        }

    def _new_event(self) -> Json:
        return self._button(Text("New event"), ("new",), main=True)

    def _look_at(self, label: Text, **query: object) -> Json:
        """Return a button that changes which view the page asks for."""
        return {"label": self._hall.words(label), "look": query}

    def _link(self, label: Text, href: str) -> Json:
        return {"label": self._hall.words(label), "href": href}

    def _part(
        self, buttons: list[Json], grid: Grid, rows: Sequence[list[Json]] = (), note: object = ""
    ) -> Json:
        """Return the body of a tab. `rows` has the buttons at the end of each row of the grid."""
        return {
            "buttons": buttons,
            "grid": worded(self._hall, grid),
            "rows": rows,
            "note": self._hall.words(note),
        }

    def _draw_button(self) -> list[Json]:
        event, number = self._tab.event, len(self._tab.event.rounds) + 1
        is_due = event.entrants and not is_over(event) and (not event.round or event.round.done)
        return (
            [self._button(Text("Draw round {number}", number=number), ("draw", number), main=True)]
            if is_due
            else []
        )

    def _entries(self) -> Json:
        event = self._tab.event
        heading, *body = views.entrants_grid(list(event.entrants.items()))
        states = (
            views.status_of(event, n) or "✓" * (n in event.checked_in) for n in event.entrants
        )
        grid = (
            (*heading, Text("Here")),
            *((*row, state) for row, state in zip(body, states, strict=True)),
        )
        rows = [
            [
                *[self._button(Text("Check in"), ("check_in", n), "yes")]
                * (n not in event.checked_in),
                self._button(Text("Change"), ("entrant", n)),
            ]
            for n in event.entrants
        ]
        buttons = [
            *self._draw_button(),
            {
                "label": self._hall.words(Text("Import a list")),
                "upload": True,
                "main": not event.entrants,
            },
            self._button(Text("Add an entry"), ("add",)),
            *[self._button(Text("Check everybody in"), ("check_in",))] * bool(event.entrants),
        ]
        note = (
            Text("Checked in: {count}", count=len(event.checked_in))
            if event.checked_in
            else Text("Until somebody is checked in, everybody is drawn")
        )
        if not event.entrants:
            note = Text("A list is a workbook or a CSV, with the headings 队名, 姓名 and 姓名")
        return self._part(buttons, grid if event.entrants else (), rows, note)

    def _round(self) -> Json:
        event, chosen = self._tab.event, self._query["round"]
        if not (
            played := {str(each.number): each for each in event.rounds}.get(chosen, event.round)
        ):
            return self._part(self._draw_button(), ())
        number, buttons = played.number, self._draw_button()
        is_in_play = self._is_newest and played is event.round_in_play
        if is_in_play and event.minutes:
            is_running = played.running_since is not None
            label, action = (
                (Text("Pause the clock"), "pause")
                if is_running
                else (Text("Start the clock"), "start")
            )
            buttons += [
                self._button(label, ("clock", number), action, main=not is_running),
                self._button(Text("Set the clock"), ("clock", number)),
            ]
        if is_in_play:
            buttons += [
                self._button(Text("Swap two"), ("swap", number)),
                self._button(Text("Print the slips"), ("slips", number), do="print"),
            ]
        buttons.append(self._button(Text("Print the draw"), ("draw", number), do="print"))
        rows = [
            [
                self._button(
                    Text("Mend") if each.done else Text("Result"),
                    ("table", number, table),
                    main=not each.done,
                )
            ]
            for table, each in played.tables.items()
        ]
        rounds = [(each.number, self._hall.words(views.round_name(each))) for each in event.rounds]
        return self._part(buttons, self._tables_grid(played), rows) | {
            "rounds": rounds,
            "round": number,
        }

    def _tables_grid(self, played: Round) -> Grid:
        """Return a round's tables, marking results that are disputed or unconfirmed on a slip."""
        heading, *rows = views.tables_grid(self._tab.event, played)
        is_on_slips = self._is_newest and played is self._tab.event.round
        for at, (table, meeting) in enumerate(played.tables.items() if is_on_slips else ()):
            agreement = agreement_at(self._hall, played, table)
            if agreement.request or (meeting.done and agreement.unconfirmed):
                note = Text("disputed") if agreement.request else Text("unconfirmed")
                rows[at] = (*rows[at][:-1], Joined((rows[at][-1], note), "\n"))
        return heading, *rows

    def _standings(self) -> Json:
        event = self._tab.event
        buttons = [
            *self._draw_button(),
            self._button(Text("Print the list"), ("final",), do="print", main=is_over(event)),
            self._button(Text("Save a workbook"), ("workbook",), do="save"),
        ]
        return self._part(buttons, views.ranking_grid(event, self._tab.opened.standings))

    def _events(self) -> Json:
        grid, newest = events_grid(self._hall.data), self._hall.current.number
        # With no number, the page also follows an event that is begun later.
        wanted = ("" if number == newest else number for number, *_ in grid[1:])
        rows = [[self._look_at(Text("Open"), event=n, tab="standings", round="")] for n in wanted]
        return self._part([self._new_event()], grid, rows)

    def _club(self) -> Json:
        usual = Ranking(game_of(self._tab.event.setup.rules), tonight=False)
        ranking = {str(n): each for n, each in enumerate(RANKINGS)}.get(
            self._query["ranking"], usual
        )
        buttons = [
            self._look_at(label, ranking=RANKINGS.index(other))
            for label, other in ranking.switches().values()
        ]
        if ranking != self._hall.club_on_screen:
            buttons.append(
                self._button(club_standings.SHOW, ("screen", RANKINGS.index(ranking)), "yes")
            )
        if self._hall.club_on_screen:
            buttons.append(self._button(Text("Take off the big screen"), ("screen",), "yes"))
        return self._part(buttons, club_standings.grid(self._hall, ranking), note=ranking.title)

    def _connected(self) -> Json:
        devices = self._devices
        waiting, joined = devices.codes(), sorted(self._tab.event.devices)
        grid = (
            (views.TABLE, ""),
            *(("?", Text("Shows the code {code}", code=code)) for code in waiting),
            *(
                (table, Text("Connected") if devices.is_heard(table) else Text("Not heard from"))
                for table in joined
            ),
        )
        rows = [[self._button(Text("Approve"), ("approve", code), main=True)] for code in waiting]
        rows += [[self._button(Text("Disconnect"), ("disconnect", table))] for table in joined]
        note = devices.fault or Text("On the table, hold Hint and choose Join an event")
        return self._part([], grid if rows else (), rows, note)

    def _log(self) -> Json:
        lines = list(islice(history.lines(self._tab), MOST_LOG_LINES))
        rows = [
            [self._button(Text("Undo"), ("undo", number))] * bool(number and not line[-1])
            for number, line in lines
        ]
        return self._part(
            [], (("#", Text("Time"), Text("Who"), "", ""), *(line for _, line in lines)), rows
        )
