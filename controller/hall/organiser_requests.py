"""Answers the organiser: opens a form, carries out its choice, or makes a printout."""

import secrets
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from controller.exchange.lists.reading import ListChoices, ListFile
from controller.hall import (
    club_standings,
    devices,
    entry_forms,
    history,
    printouts,
    round_forms,
    setup_forms,
)
from controller.hall.commands import OrganiserForm, Tab
from controller.hall.hall import Hall, same_secret
from controller.hall.list_preview import ListPreview
from controller.hall.workbook import workbook
from controller.storage import database
from controller.table.notices import NOT_NOW
from controller.ui.views.event_list import date_of
from controller.words.errors import WordedError
from controller.words.text import Text
from display.web.messages import Json

_Short = Annotated[str, Field(max_length=200)]


class OrganiserRequest(BaseModel):
    """What the desk asks for: a form or one of its choices, a printout, or the workbook."""

    do: Literal["form", "print", "save"]
    name: _Short
    about: Annotated[tuple[int, ...], Field(max_length=2)] = ()
    # The event's number. With none, it is the newest.
    event: int | None = None
    # With none, the form is only opened.
    action: _Short | None = None
    values: dict[_Short, _Short] = {}
    # That of the form as it was shown. A button that acts at once sends none.
    stamp: _Short | None = None


class OrganiserRequests:
    """Answers the desk's requests, by the name of each form."""

    def __init__(self, hall: Hall, tables: devices.Devices) -> None:
        self._hall = hall
        self._preview = ListPreview()
        # The workbook that was made last, after the key in its address.
        self._workbook: tuple[str, bytes] | None = None
        self._forms: dict[str, Callable[..., OrganiserForm]] = {
            "new": setup_forms.new_event,
            "settings": setup_forms.settings,
            "rules": setup_forms.rules,
            "scoring": setup_forms.scoring,
            "end": setup_forms.end,
            "list": self._preview.form,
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
            "approve": lambda _, code: tables.approval(code),
            "disconnect": devices.removal,
            "undo": history.undo,
            "screen": club_standings.on_screen,
        }

    def preview(self, file: ListFile, event: int) -> Json | Text:
        """Read a list that has been uploaded, and return its preview."""
        name, *about = self._preview.read(file, ListChoices())
        return self.act(OrganiserRequest(do="form", name=name, about=tuple(about), event=event))

    def workbook(self, key: str) -> bytes | None:
        """Return the workbook that was made last, if this is its key."""
        return self._workbook[1] if self._workbook and same_secret(key, self._workbook[0]) else None

    def act(self, ask: OrganiserRequest) -> Json | Text:
        """Carry out a request. Return what to show next, or why it was refused."""
        newest = self._hall.newest
        tab = Tab(self._hall, ask.event or (newest.number if newest else None))
        try:
            if ask.do == "form":
                return self._answer(tab, ask)
            return self._save(tab) if ask.do == "save" else self._print(tab, ask.name, *ask.about)
        # It is about something that an undo has taken away, or was never there.
        except (LookupError, TypeError):
            return NOT_NOW.text
        except WordedError as error:
            return error.cause
        except OSError as error:
            return database.explain(error)

    def _answer(self, tab: Tab, ask: OrganiserRequest) -> Json | Text:
        form = self._forms[ask.name](tab, *ask.about)
        is_stale = ask.action is not None and ask.stamp not in (None, form.stamp)
        if ask.action is None or is_stale:
            words, address = self._hall.words, {"name": ask.name, "about": ask.about}
            shown: Json = {"form": form.shown(words), "event": tab.number, **address}
            return shown | {"stale": words(form.if_stale)} if is_stale else shown
        choice = form.choices[ask.action]
        after = choice.command.run(tab, **(form.read(ask.values) if choice.submits else {}))
        if isinstance(after, tuple):
            return self._answer(tab, OrganiserRequest(do="form", name=after[0], about=after[1:]))
        return after or {}

    def _print(self, tab: Tab, name: str, round_number: int = 0) -> Json | Text:
        if name == "final":
            pages = printouts.final_list(tab)
            return pages if isinstance(pages, Text) else {"printouts": pages}
        played = round_forms.numbered_round(tab, round_number)
        make = {"draw": printouts.draw, "slips": printouts.slips}[name]
        return {"printouts": make(tab, played)}

    def _save(self, tab: Tab) -> Json:
        key = secrets.token_urlsafe(16)
        self._workbook = key, workbook(tab.opened, self._hall.words)
        name = f"{date_of(tab.opened.file)} {tab.event.setup.name}.xlsx"
        return {"file": {"href": f"/results.xlsx?key={key}", "download": name}}
