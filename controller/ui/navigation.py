"""The pages that are open on one screen, and what a choice does to them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from controller.table import events, notices
from controller.table.events import Event
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui import actions
from controller.ui.actions import Action, AnyPage, FeaturePage, Invoke, Menu, Page, Scope
from controller.ui.forms import Form, FormError
from controller.ui.menus.replies import action_for
from controller.words.text import Text


class Host(Protocol):
    """The table as the menus of one screen reach it: the kiosk, a phone or a slip."""

    @property
    def view(self) -> PublicTable: ...

    @property
    def parts(self) -> Iterable[object]:
        """The objects whose methods a `FeaturePage` or an `Invoke` may name."""

    def send(self, command: Any) -> Sequence[Event]:
        """Carry out the command of a choice, and return the events that it caused."""


@dataclass(frozen=True, slots=True)
class OpenPage:
    """One page on a navigator's stack, with where the players are in it."""

    page: AnyPage
    scope: Scope | None = None
    players: tuple[str, ...] | None = None
    """The names that the page which led to it had for the seats."""
    focus: tuple[str, str] | None = None
    """The keys of the form and of the choice to which the kiosk's highlight was moved."""
    rows_turned: int = 0


class Navigator:
    """A stack of pages that the players have opened, over a `root` that they cannot close."""

    def __init__(self, host: Host, root: AnyPage | None, opened: Iterable[OpenPage] = ()) -> None:
        self._host = host
        self.root, self.opened = OpenPage(root) if root else None, list(opened)

    @property
    def top(self) -> OpenPage | None:
        """The page on top of the stack, or the root if no page is open."""
        return self.opened[-1] if self.opened else self.root

    def change_top(self, **changes: Any) -> None:
        """Replace some fields of the `OpenPage` on top."""
        if self.opened:
            self.opened[-1] = replace(self.opened[-1], **changes)
        elif self.root:
            self.root = replace(self.root, **changes)

    def form(self) -> Menu | None:
        """Build the form on top. Pages that no longer apply are closed first."""
        while top := self.top:
            if isinstance(form := self.make(top.page), Form):
                return replace(form, players=top.players) if form.players is None else form
            if not self.opened:
                break
            self.opened.pop()
        return None

    def make(self, page: AnyPage) -> Menu | Notice:
        """Build a page's form, or the notice that says why the page does not apply."""
        if isinstance(page, Form):
            return page
        return page(self._host.view) if isinstance(page, Page) else page(self._owner(page))

    def close(self, scope: Scope) -> None:
        """Close the first page of this scope, and all that are above it."""
        scoped = (n for n, each in enumerate(self.opened) if each.scope is scope)
        del self.opened[next(scoped, len(self.opened)) :]

    def choose(self, form: Menu, key: str, typed: Mapping[str, str]) -> Notice | Text | None:
        """Take a choice of the form on top, whose fields hold `typed`. Returns as `follow` does."""
        action = form.choices[key].command
        if isinstance(action, actions.Submit):
            try:
                action = action(actions.Submission(self._host.view, form.read(typed)))
            except FormError as error:
                action = error.cause
        return self.follow(action, form.players)

    def follow(
        self, action: Action | None, players: tuple[str, ...] | None = None
    ) -> Notice | Text | None:
        """Carry out an action.

        Return a Notice if it closed the pages with something to say, a Text if it was refused and
        the page stays open, and otherwise None.
        """
        match action:
            case None | actions.OnPhone() | actions.Submit():
                pass
            case Text():
                return action
            case Notice() | actions.CloseAll():
                self.opened.clear()
                return action if isinstance(action, Notice) else None
            case Form() | Page() | FeaturePage():
                return self._open(OpenPage(action, players=players))
            case actions.Open(page, scope):
                return self._open(OpenPage(page, scope, players))
            case actions.Replace(page, depth):
                self._replace(page, depth)
            case actions.Back(depth):
                del self.opened[-depth:]
            case actions.NextRows():
                self.change_top(rows_turned=self.top.rows_turned + 1 if self.top else 0)
            case Invoke():
                return self.follow(action(self._owner(action)), players)
            case _:
                replies = (e for e in self._host.send(action) if isinstance(e, events.Reply))
                return self.follow(action_for(next(replies, None)), players)
        return None

    def _open(self, page: OpenPage) -> Notice | None:
        too_late = page.scope is not None and self._host.view.public is None
        made = notices.NOT_NOW if too_late else self.make(page.page)
        if isinstance(made, Notice):
            self.opened.clear()
            return made
        self.opened.append(page)
        return None

    def _replace(self, page: AnyPage, depth: int) -> None:
        """Replace the top pages. The highlight stays where it was, unless the new page sets it."""
        del self.opened[max(len(self.opened) - depth + 1, 0) :]
        made = self.make(page)
        keeps = self.top is not None and not (isinstance(made, Form) and made.focus)
        self.change_top(page=page, rows_turned=0, **({} if keeps else {"focus": None}))

    def _owner(self, method: FeaturePage | Invoke) -> object:
        """Return the part of the host whose method this is."""
        name, parts = method.function.__name__, self._host.parts
        return next(part for part in parts if getattr(type(part), name, None) is method.function)
