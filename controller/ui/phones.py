"""The menus on phones, at a table or on a slip.

A phone names the pages that it has open by an address, which it keeps in the browser's history.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from controller.table.notices import Notice
from controller.ui.actions import AnyPage, Back, Menu, OnPhone
from controller.ui.forms import Form
from controller.ui.navigation import Host, Navigator, OpenPage
from controller.words.text import Text
from controller.words.translation import Wording

MOVED_ON = Text("The table has moved on. Look again")
MOST_ROWS, NARROW_COLUMNS = 200, 6
Json = dict[str, Any]
_Short = Annotated[str, Field(max_length=200)]


class FormRequest(BaseModel):
    """A tap on a form at the address `at`. With no `action`, it only asks for the form again."""

    at: _Short = ""
    stamp: _Short = ""
    action: _Short | None = None
    values: Annotated[Mapping[_Short, _Short], Field(max_length=8)] = {}


@dataclass(frozen=True, slots=True)
class Phone:
    """All that is needed to answer one request from one phone."""

    host: Host
    words: Wording
    root: AnyPage | None
    score: object
    """All that a form about the score depends on. Such forms close when it changes."""


class PhoneMenus:
    """Answers taps on phones' forms, and remembers the stack of pages behind each address."""

    def __init__(self, most_kept: int) -> None:
        """Remember at most `most_kept` stacks, and forget those that were used longest ago."""
        self._most_kept = most_kept
        self._stacks: OrderedDict[str, tuple[OpenPage, ...]] = OrderedDict()

    def root(self, phone: Phone) -> Json | None:
        """Return the form that a phone shows while it has no page open, if there is one."""
        return self._shown(phone, Navigator(phone.host, phone.root))

    def open(self, phone: Phone, page: AnyPage) -> Json:
        """Open a page on a phone, and return the answer that shows it."""
        return {"form": self._shown(phone, Navigator(phone.host, None, [OpenPage(page)]))}

    def answer(self, phone: Phone, ask: FormRequest) -> Json:
        """Carry out a tap. Return the form to show next, with any notice or refusal.

        A tap on a form that has changed since the phone drew it does nothing, and says so.
        """
        score, _, name = ask.at.partition(".")
        kept = self._stacks.get(name, ())
        pages = Navigator(phone.host, phone.root, kept)
        if is_old := score != _digest(phone.score):
            made = (pages.make(each.page) for each in kept)
            passing = (n for n, m in enumerate(made) if not (isinstance(m, Form) and m.lasting))
            del pages.opened[next(passing, len(kept)) :]
        form = pages.form()
        is_gone = len(pages.opened) < len(kept) or (is_old and not kept) or (name and not kept)
        if ask.action is None:
            return self._answer(phone, pages, MOVED_ON if is_gone else None)
        if is_gone or not form or (form := _for_phones(form)).stamp != ask.stamp:
            return self._answer(phone, pages, MOVED_ON)
        if not (choice := form.choices.get(ask.action)):
            return self._answer(phone, pages, MOVED_ON)
        if isinstance(own := choice.command, OnPhone):
            return {"screen": own.screen, "address": own.address}
        return self._answer(phone, pages, pages.choose(form, ask.action, ask.values))

    def _answer(self, phone: Phone, pages: Navigator, said: Notice | Text | None) -> Json:
        answer: Json = {"form": self._shown(phone, pages) if pages.opened else None}
        if isinstance(said, Notice):
            return answer | {"said": phone.words(said.text)}
        return answer | {"refused": phone.words(said)} if said else answer

    def _shown(self, phone: Phone, pages: Navigator) -> Json | None:
        if not (form := pages.form()):
            return None
        form, name = _for_phones(form), self._keep(tuple(pages.opened))
        words = phone.words if form.players is None else replace(phone.words, players=form.players)
        # A seat that has its place already also leads back, but must not move under the finger.
        backs = (key for key, c in form.choices.items() if c.command == Back() and not c.value)
        return form.shown(words) | {
            "at": f"{_digest(phone.score)}.{name}",
            "depth": len(pages.opened),
            "key": form.key,
            "back": form.back or next(backs, None),
            "lasting": form.lasting,
        }

    def _keep(self, stack: tuple[OpenPage, ...]) -> str:
        """Remember a stack of pages, and return its name for the address."""
        if not stack:
            return ""
        name = _digest(stack)
        self._stacks[name] = stack
        self._stacks.move_to_end(name)
        while len(self._stacks) > self._most_kept:
            self._stacks.popitem(last=False)
        return name


def _digest(value: object) -> str:
    return hashlib.blake2s(repr(value).encode(errors="replace"), digest_size=8).hexdigest()


def _for_phones(form: Menu) -> Menu:
    choices = {key: choice for key, choice in form.choices.items() if not choice.kiosk_only}
    grid = tuple(row[:NARROW_COLUMNS] for row in form.grid[: 1 + MOST_ROWS])
    return replace(form, choices=choices, grid=grid)
