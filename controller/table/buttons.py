"""Turns the edges of real buttons into presses and holds, losing none and doubling none."""

from controller.rules.seats import Seat
from controller.table.events import Button, Press

HOLD_SECONDS = 1.0
# The same button again within this time, with nothing in between, is one press.
LOCKOUT_SECONDS = 0.35
# 提示 is tapped fast to move through a menu, so only a bounce is dropped.
BOUNCE_SECONDS = 0.04


class Buttons:
    def __init__(self) -> None:
        self._down: dict[tuple[Seat | None, Button], float] = {}
        self._last: Press | None = None

    def edge(self, seat: Seat | None, button: Button, down: bool, now: float) -> Press | None:
        if button is Button.PLAY:
            return self._unless_repeated(Press(seat, button, now)) if down else None
        # The other two can be held, so they count on release.
        if down:
            self._down[seat, button] = now
        elif self._down.pop((seat, button), None) is not None:
            return self._unless_repeated(Press(seat, button, now))
        return None

    def holds(self, now: float) -> list[Press]:
        held = [key for key, since in self._down.items() if now - since >= HOLD_SECONDS]
        for key in held:
            del self._down[key]
            self._last = None
        return [Press(seat, button, now, held=True) for seat, button in held]

    def _unless_repeated(self, press: Press) -> Press | None:
        last = self._last
        lockout = BOUNCE_SECONDS if press.button is Button.HINT else LOCKOUT_SECONDS
        same = last and (last.seat, last.button) == (press.seat, press.button)
        if last and same and press.at - last.at < lockout:
            return None
        self._last = press
        return press
