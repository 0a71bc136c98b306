"""The open dialogs. 提示 moves on, 出牌 confirms and 不出 goes back."""

from collections.abc import Callable
from dataclasses import replace

from controller.rules.seats import Seat
from controller.table.buttons import Button, Press
from controller.table.dialogue.dialog import Dialog, Go, Key, Next, Option, Swap
from controller.table.notices import Notice


class Stack:
    """The table's own question, if it has one, and above it what the players have opened."""

    def __init__(self) -> None:
        self._open: list[Dialog] = []
        # Whether the bottom dialog is the table's own, which cannot be backed out of.
        self._rooted = False
        # Who opened the bottom dialog by holding a button.
        self.holder: Seat | None = None
        # Who last moved the highlight.
        self._pointed_by: tuple[Seat | None, ...] = ()

    @property
    def top(self) -> Dialog | None:
        return self._open[-1] if self._open else None

    @property
    def opened(self) -> int:
        """How many dialogs the players have opened."""
        return len(self._open) - self._rooted

    def set_root(self, root: Dialog | None) -> bool:
        """Change the table's own dialog, and say whether it is a new question."""
        old = self._open[0] if self._rooted else None
        same = (
            old is not None and root is not None and (old.key, old.title) == (root.key, root.title)
        )
        self._open[: self._rooted] = [root] if root else []
        self._rooted, self._pointed_by = root is not None, ()
        return root is not None and not same

    def close_outdated(self, outdated: Callable[[Dialog], bool]) -> None:
        """Close the first such dialog that the players opened, and all that are above it."""
        about = (n for n, dialog in enumerate(self._open) if outdated(dialog) and n >= self._rooted)
        del self._open[next(about, len(self._open)) :]

    def close_opened(self) -> None:
        del self._open[self._rooted :]
        self.holder = None

    def pressed(self, press: Press) -> Option | None:
        """The option that a press chooses, if it does more than move about."""
        dialog = self._open[-1]
        if press.button is Button.HINT:
            cursor = (dialog.cursor + 1) % len(dialog.options)
            # Presses in the rhythm of play must not stumble into changing a result.
            if dialog.key == Key.RESULT and dialog.options[cursor] is dialog.back:
                cursor = (cursor + 1) % len(dialog.options)
            self._open[-1] = replace(dialog, cursor=cursor)
            self._pointed_by = (press.seat,)
            return None
        if press.button is Button.PASS:
            if not dialog.back:
                self.follow(Go.BACK)
            return dialog.back
        if dialog.by_own_button and press.seat not in (None, *self._pointed_by):
            assert press.seat is not None
            return self.option(str(press.seat.value))
        may_answer = not dialog.voters or press.seat in (None, *dialog.voters)
        return dialog.options[dialog.cursor] if may_answer else None

    def option(self, key: str) -> Option | None:
        options = self._open[-1].options if self._open else ()
        return next((option for option in options if option.key == key), None)

    def follow(self, outcome: Next) -> Notice | None:
        match outcome:
            case Dialog():
                self._open.append(outcome)
            case Swap(dialog, depth):
                old = self._open[-depth]
                dialog = replace(dialog, of_deal=old.of_deal, of_result=old.of_result)
                self._open[-depth:] = [dialog]
            case Go.BACK:
                if self.opened:
                    self._open.pop()
            case _:
                self.close_opened()
                return outcome
        return None
