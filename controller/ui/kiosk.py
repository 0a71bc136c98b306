"""The kiosk's menus. 提示 moves on, 出牌 confirms and 不出 goes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil, inf
from typing import Protocol

from controller.rules.seats import Seat
from controller.table import commands, events, notices
from controller.table.buttons import Button, Press
from controller.table.events import Event
from controller.table.notices import Notice, NoticeKind
from controller.ui.actions import Action, AnyPage, Back, Menu, NextRows, OnPhone, Page, Scope
from controller.ui.forms import Choice
from controller.ui.menus import prompts
from controller.ui.menus.common import MORE, FormKey
from controller.ui.menus.entries import MenuEntry, main_menu
from controller.ui.navigation import Host, Navigator, OpenPage
from controller.words.text import Text

# A finger already on its way to 出牌 must not answer a question that has only just appeared.
GUARD_SECONDS = 0.8
# 出牌 so soon after laying cards is for those cards, even while a result is shown.
FOR_CARDS_SECONDS = 3.0
NOTICE_SECONDS = 6.0
# Nobody is looking at the screen when a foul is called, so it stays there for longer.
FOUL_SECONDS = 30.0
# A menu that nobody has touched for so long gives way to the next play.
ABANDONED_SECONDS = 60.0
ROWS_A_PAGE = 8


class KioskHost(Host, Protocol):
    """What the kiosk's menus need from the station, beyond what a phone's menus need."""

    def entries(self) -> Sequence[MenuEntry]:
        """Return every entry that the main menu offers now."""

    def seconds_awaiting_press(self, press: Press) -> float | None:
        """Return the seconds since the cards that this 出牌 would confirm were laid, or None."""


class KioskMenus:
    """The state of the kiosk's menus, and what each press does to it.

    Three things lie over the table: the table's own prompt (such as a result), the pages that the
    players have opened on top of that prompt, and a notice that lasts a few seconds.
    """

    def __init__(self, host: KioskHost, changed: Callable[[], None]) -> None:
        """`changed` is called whenever the screen may need drawing again."""
        self._host, self._changed = host, changed
        self._pages = Navigator(host, None)
        self._prompt: Page | None = None
        self._cached: tuple[Menu | None] | None = None
        self._now, self._prompted_at = 0.0, -inf
        # Why the last answer would not do. It is shown in place of the form's lines.
        self._remark: Text | None = None
        self._notice: tuple[Notice, float] | None = None
        # Who opened the first page by holding a button, and when that was last used.
        self._opened_by: Seat | None = None
        self._touched_at: float | None = None
        # Who last moved the highlight.
        self._highlighted_by: tuple[Seat | None, ...] = ()
        self._update_prompt()

    @property
    def form(self) -> Menu | None:
        """The form on the screen."""
        if self._cached is None:
            self._update_prompt()
            form = self._pages.form()
            self._cached = (form and self._as_shown(form),)
        return self._cached[0]

    @property
    def cursor(self) -> int:
        """The index of the highlighted choice. There must be a form on the screen."""
        form, top = self.form, self._pages.top
        assert form
        assert top
        keys = list(form.choices)
        moved = top.focus[1] if top.focus and top.focus[0] == form.key else None
        return next((keys.index(key) for key in (moved, form.focus) if key in keys), 0)

    @property
    def can_go_back(self) -> bool:
        """Whether the form on the screen is one that the players opened, and so can close."""
        return self.form is not None and bool(self._pages.opened)

    @property
    def notice(self) -> Notice | None:
        """The notice to show: the latest one, unless the table has trouble that matters more."""
        view, told = self._host.view, self._notice[0] if self._notice else None
        if self.can_go_back:
            return told
        if view.trouble:
            outranks = told and told.topic is NoticeKind.DEVICE and view.trouble is notices.LOST
            return told if outranks else view.trouble
        return told or (notices.LAST_DEAL_LOST if view.lost_last_deal else None)

    @property
    def lamps(self) -> tuple[Seat, ...]:
        """The seats whose lamps are lit, because the form or the deal waits for them.

        A question about the last deal does not take the lamps from the deal in play.
        """
        form, public = self.form, self._host.view.public
        if form and form.key != FormKey.QUESTION:
            return form.voters
        return public.waiting_for if public else ()

    def showing(self, key: str) -> bool:
        """Return whether the form on the screen has this key."""
        return self.form is not None and self.form.key == key

    def refresh(self) -> None:
        """Have the form built again, since what it shows may have changed."""
        self._cached = None
        self._changed()

    def tick(self, now: float) -> None:
        """Advance the time, and take down a notice that has expired."""
        self._now = now
        if self._notice and now > self._notice[1]:
            self._notice = None
            self._changed()

    def hear(self, happened: Sequence[Event], answered: bool) -> None:
        """Update the menus from the events of one table command.

        `answered` says that the players gave the command themselves. A prompt that follows from
        their own answer takes presses at once, without `GUARD_SECONDS`.
        """
        view = self._host.view
        for event in happened:
            if isinstance(event, events.FoulCalled) and view.deal:
                self.tell(notices.foul(view.deal, event.foul))
            elif isinstance(event, events.MoveMade) and self._is_abandoned:
                self._close_all()
            elif isinstance(event, events.DealStarted | events.MatchEnded):
                self._pages.close(Scope.DEAL)
        if view.public and view.public.counted.actions and not view.announced:
            # 不出 in the rhythm of play opens these when a result is shown too soon.
            self._pages.close(Scope.RESULT)
        if self._update_prompt() and not self._pages.opened:
            self._prompted_at = -inf if answered else self._now
        self.refresh()

    def follow(self, action: Action | None) -> None:
        """Carry out an action as if a choice on the kiosk had carried it."""
        self._navigate(lambda: self._pages.follow(action))

    def ask(self, page: AnyPage) -> None:
        """Open a page, and ignore 出牌 and 不出 for the first `GUARD_SECONDS`."""
        self.follow(page)
        self._prompted_at = self._now

    def tell(self, notice: Notice) -> None:
        """Show a notice for a few seconds, leaving any page open."""
        seconds = FOUL_SECONDS if notice.topic is NoticeKind.FOUL else NOTICE_SECONDS
        self._notice = notice, self._now + seconds
        self._changed()

    def dismiss_notice(self) -> None:
        """Take down the notice, unless it calls a foul."""
        if self._notice and self._notice[0].topic is not NoticeKind.FOUL:
            self._notice = None
            self._changed()

    def point(self, key: str) -> None:
        """Move the highlight to the choice with this key."""
        if (form := self.form) and key in form.choices:
            self._pages.change_top(focus=(form.key, key))
            self._touch()
            self._changed()

    def choose(self, key: str) -> None:
        """Take the choice with this key, if the form on the screen has it."""
        if (form := self.form) and key in form.choices:
            self.point(key)
            self._navigate(lambda: self._pages.choose(form, key, {}))

    def enter_text(self, text: str) -> None:
        """Submit the form, with a line from a keyboard in its one field."""
        if (form := self._pages.form()) and form.fields:
            key = next(key for key, choice in form.choices.items() if choice.submits)
            self._navigate(lambda: self._pages.choose(form, key, dict.fromkeys(form.fields, text)))

    def press(self, press: Press) -> None:
        """Give a press to the menus or to the game. Held, 提示 opens the menu and 不出 undoes."""
        if press.held:
            self._close_all()
            wants_menu = press.button is Button.HINT
            menu = main_menu(self._host.view, self._host.entries())
            self.follow(menu if wants_menu else commands.UndoStep())
            self._opened_by, self._touched_at = press.seat, press.at
        elif not self._is_for_the_game(press):
            if press.button is Button.HINT or press.at - self._prompted_at >= GUARD_SECONDS:
                self._press_in_form(press)
        elif self._host.view.public:
            self._press_in_deal(press)

    @property
    def _is_abandoned(self) -> bool:
        return self._touched_at is not None and self._now - self._touched_at > ABANDONED_SECONDS

    def _update_prompt(self) -> bool:
        """Put the table's current prompt under the open pages. Return whether it is a new one."""
        prompt = prompts.current_prompt(self._host.view, self._host.entries)
        if prompt == self._prompt:
            return False
        self._prompt, self._highlighted_by = prompt, ()
        self._pages.root = OpenPage(prompt) if prompt else None
        self._remark = self._remark if self._pages.opened else None
        return prompt is not None

    def _as_shown(self, form: Menu) -> Menu:
        """Return the form as the kiosk draws it: with any remark, and one page of its grid."""
        choices = {
            key: choice
            for key, choice in form.choices.items()
            if not (choice.submits or isinstance(choice.command, OnPhone))
        }
        form = replace(form, choices=choices, lines=(self._remark,) if self._remark else form.lines)
        heading, rows, top = form.grid[:1], form.grid[1:], self._pages.top
        if len(rows) <= ROWS_A_PAGE or not top:
            return form
        first = top.rows_turned % ceil(len(rows) / ROWS_A_PAGE) * ROWS_A_PAGE
        start = len(rows) - first - ROWS_A_PAGE if form.latest_rows_first else first
        grid = heading + rows[max(start, 0) : start + ROWS_A_PAGE]
        return replace(form, grid=grid, choices={**choices, "page": Choice(MORE, NextRows())})

    def _navigate(self, act: Callable[[], Notice | Text | None]) -> None:
        """Run one step of the navigator, and show the notice or the refusal that it returns."""
        depth, self._remark = len(self._pages.opened), None
        said = act()
        if len(self._pages.opened) > depth:
            self._notice = None
        if isinstance(said, Text) and self._pages.opened:
            self._remark = said
        elif said:
            self.tell(notices.info(said) if isinstance(said, Text) else said)
        self._touch()
        self.refresh()

    def _touch(self) -> None:
        if not self._pages.opened:
            self._opened_by = self._touched_at = None
        elif self._touched_at is not None:
            self._touched_at = self._now

    def _close_all(self) -> None:
        self._pages.opened.clear()
        self._remark = self._opened_by = self._touched_at = None
        self.refresh()

    def _is_for_the_game(self, press: Press) -> bool:
        """Return whether a press is a move in the game, even if a form is on the screen.

        Another seat's press first closes a page that was just opened by holding a button.
        """
        view, opened = self._host.view, self._pages.opened
        # A button held too long by mistake must not turn the next player's 出牌 into a yes.
        if (
            len(opened) == 1
            and self._opened_by is not None
            and press.seat not in (None, self._opened_by)
        ):
            self._close_all()
        if self.form is None:
            return True
        if press.button is not Button.PLAY or opened or view.unsaved:
            return False
        if (since_laid := self._host.seconds_awaiting_press(press)) is None:
            return False
        # A result may show at the last cards or too soon, while presses for plays still come.
        early = press.at - self._prompted_at < GUARD_SECONDS
        return view.announced is None or early or since_laid < FOR_CARDS_SECONDS

    def _press_in_form(self, press: Press) -> None:
        form = self.form
        assert form
        keys = list(form.choices)
        if press.button is Button.HINT:
            following = [*keys[self.cursor + 1 :], *keys]
            # Presses in the rhythm of play must not stumble into changing a result.
            skipped = form.back if form.key == FormKey.RESULT else None
            self.point(next(key for key in following if key != skipped))
            self._highlighted_by = (press.seat,)
        elif press.button is Button.PASS:
            self._go_back(form)
        elif (
            form.by_own_button and press.seat is not None and press.seat not in self._highlighted_by
        ):
            self.choose(str(press.seat.value))
        elif not form.voters or press.seat in (None, *form.voters):
            self.choose(keys[self.cursor])

    def _go_back(self, form: Menu) -> None:
        action = form.choices[form.back].command if form.back else Back()
        self._navigate(lambda: self._pages.follow(action, form.players))

    def _press_in_deal(self, press: Press) -> None:
        self.dismiss_notice()
        self.follow(prompts.opened_by(self._host.view, press.button) or press)
