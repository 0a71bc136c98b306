"""The organiser's page: its tabs, and the forms that they open."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from controller.hall import entry_forms, history, printouts, round_forms, setup_forms
from controller.hall.devices import Devices
from controller.hall.forms import Address, Form
from controller.hall.hall import Hall
from controller.hall.wording import frame, worded
from controller.table.notices import NOT_NOW
from controller.tournament.draws import is_over
from controller.tournament.setup import Entrant
from controller.views import event as views
from controller.views.standings import Grid
from controller.words.text import Text
from display.web.messages import Json

MOST_LOG_LINES = 2000
_TABS = {
    "entries": Text("Entries"),
    "round": Text("Rounds"),
    "standings": Text("Standings"),
    "devices": Text("Smart tables"),
    "log": Text("Log"),
}
_Short = Annotated[str, Field(max_length=200)]


class OrganiserRequest(BaseModel):
    do: Literal["form", "print"]
    name: _Short
    about: Annotated[tuple[int, ...], Field(max_length=2)] = ()
    # With none, the form is only opened.
    action: _Short | None = None
    values: dict[_Short, _Short] = {}


class OrganiserPage:
    def __init__(self, hall: Hall, devices: Devices) -> None:
        self._hall, self._devices = hall, devices
        # The list that was read last, under a number that no earlier one had.
        self._list: dict[int, Sequence[Entrant]] = {}
        self._forms: dict[str, Callable[..., Form]] = {
            "new": setup_forms.new_event,
            "settings": setup_forms.settings,
            "rules": setup_forms.rules,
            "scoring": setup_forms.scoring,
            "end": setup_forms.end,
            "list": lambda hall, number: entry_forms.preview(hall, self._list[number]),
            "add": entry_forms.add,
            "entrant": entry_forms.entrant,
            "check_in": entry_forms.check_in,
            "fine": entry_forms.fine,
            "draw": round_forms.draw,
            "swap": round_forms.swap,
            "clock": round_forms.clock,
            "table": round_forms.table,
            "late": round_forms.late,
            "foul": round_forms.foul,
            "levels": round_forms.levels,
            "approve": lambda _, code: devices.approval(code),
            "disconnect": lambda _, table: devices.removal(table),
            "undo": history.undo,
        }

    def offer(self, read: Sequence[Entrant]) -> Json | Text:
        """Show a list that has been read. Only the latest can be entered."""
        number = max(self._list, default=0) + 1
        self._list = {number: read}
        return self.act(OrganiserRequest(do="form", name="list", about=(number,)))

    def act(self, ask: OrganiserRequest) -> Json | Text:
        hall = self._hall
        if not hall.file and (ask.do, ask.name) != ("form", "new"):
            return NOT_NOW.text
        try:
            if ask.do == "print":
                return {"papers": self._papers(ask.name, *ask.about)}
            form = self._forms[ask.name](hall, *ask.about)
        # It is about something that an undo has taken away, or was never there.
        except (LookupError, TypeError):
            return NOT_NOW.text
        if ask.action is None:
            return {"form": form.shown(hall.words), "name": ask.name, "about": ask.about}
        after = form.run(ask.action, ask.values)
        if isinstance(after, tuple):
            return self.act(OrganiserRequest(do="form", name=after[0], about=after[1:]))
        return after or {}

    def view(self, tab: str, round_number: str) -> Json:
        hall = self._hall
        if not hall.file:
            return frame(hall) | {
                "tabs": [],
                "buttons": [self._button(Text("New event"), ("new",), main=True)],
            }
        tab = tab if tab in _TABS else "round" if hall.event.rounds else "entries"
        parts = {
            "entries": self._entries,
            "round": lambda: self._round(round_number),
            "standings": self._standings,
            "devices": self._connected,
            "log": self._log,
        }
        return frame(hall) | {
            "tab": tab,
            "tabs": [(key, hall.words(label)) for key, label in _TABS.items()],
            "always": [
                self._button(Text("Settings"), ("settings",)),
                self._link(Text("Big screen"), "/screen"),
            ],
            "warning": hall.words(hall.file.damage or ""),
            **parts[tab](),
        }

    def _papers(self, name: str, round_number: int = 0) -> list[Json]:
        if name == "final":
            return printouts.final_list(self._hall)
        played = round_forms.numbered_round(self._hall, round_number)
        return {"draw": printouts.draw, "slips": printouts.slips}[name](self._hall, played)

    def _button(
        self,
        label: object,
        address: Address,
        action: str | None = None,
        do: str = "form",
        main: bool = False,
    ) -> Json:
        ask = {"do": do, "name": address[0], "about": address[1:], "action": action}
        return {"label": self._hall.words(label), "ask": ask, "main": main}

    def _link(self, label: Text, href: str) -> Json:
        return {"label": self._hall.words(label), "href": href}

    def _part(
        self, buttons: list[Json], grid: Grid, rows: Sequence[list[Json]] = (), note: object = ""
    ) -> Json:
        """`rows` has the buttons at the end of each row of the grid."""
        return {
            "buttons": buttons,
            "grid": worded(self._hall, grid),
            "rows": rows,
            "note": self._hall.words(note),
        }

    def _draw_button(self) -> list[Json]:
        event, number = self._hall.event, len(self._hall.event.rounds) + 1
        is_due = event.entrants and not is_over(event) and (not event.round or event.round.done)
        return (
            [self._button(Text("Draw round {number}", number=number), ("draw", number), main=True)]
            if is_due
            else []
        )

    def _entries(self) -> Json:
        event = self._hall.event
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

    def _round(self, chosen: str) -> Json:
        event = self._hall.event
        if not (
            played := {str(each.number): each for each in event.rounds}.get(chosen, event.round)
        ):
            return self._part(self._draw_button(), ())
        number, buttons = played.number, self._draw_button()
        if not played.done and event.minutes:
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
        if not played.done:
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
        return self._part(buttons, views.tables_grid(event, played), rows) | {
            "rounds": rounds,
            "round": number,
        }

    def _standings(self) -> Json:
        hall = self._hall
        workbook = self._link(
            Text("Save a workbook"), f"/results.xlsx?key={hall.signature('workbook')}"
        )
        buttons = [
            *self._draw_button(),
            self._button(Text("Print the list"), ("final",), do="print", main=is_over(hall.event)),
            workbook,
        ]
        return self._part(buttons, views.ranking_grid(hall.event, hall.standings))

    def _connected(self) -> Json:
        devices = self._devices
        waiting, joined = devices.codes(), sorted(self._hall.event.devices)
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
        lines = list(islice(history.lines(self._hall), MOST_LOG_LINES))
        rows = [
            [self._button(Text("Undo"), ("undo", number))] * bool(number and not line[-1])
            for number, line in lines
        ]
        return self._part(
            [], (("#", Text("Time"), Text("Who"), "", ""), *(line for _, line in lines)), rows
        )
