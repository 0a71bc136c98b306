"""Turns the edges of real buttons into presses and holds, losing none and doubling none."""

from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from controller.rules.seats import Seat

HOLD_SECONDS = 1.0
# Two presses of a button within this time, with no other button between them, count as one.
LOCKOUT_SECONDS = 0.35
# Hint (提示) is tapped fast to move through a menu, so it has this shorter lockout.
BOUNCE_SECONDS = 0.04
# No finger closes a contact this often in this short a time. A button that does so is ignored
# until it has been quiet for QUIET_SECONDS.
CHATTER_EDGES, CHATTER_SECONDS, QUIET_SECONDS = 6, 0.3, 2.0


class Button(StrEnum):
    """A seat's three buttons: Play (出牌), Pass (不出) and Hint (提示)."""

    PLAY = "play"
    PASS = "pass"
    HINT = "hint"


@dataclass(frozen=True, slots=True)
class Press:
    """One press of a button, or with `held` one long press."""

    # None is the shared panel, the touch screen or the keyboard.
    seat: Seat | None
    button: Button
    at: float
    held: bool = False


@dataclass(frozen=True, slots=True)
class Chatter:
    """A button whose contact is loose. It is ignored for as long as it chatters."""

    seat: Seat | None
    button: Button


_Key = tuple[Seat | None, Button]


class PressDetector:
    """Debounces buttons, and tells presses from holds and from loose contacts."""

    def __init__(self) -> None:
        self._down: dict[_Key, float] = {}
        self._closings: dict[_Key, deque[float]] = {}
        self._chattered_at: dict[_Key, float] = {}
        self._last: Press | None = None

    def edge(
        self, seat: Seat | None, button: Button, down: bool, now: float
    ) -> Press | Chatter | None:
        """Take a button going down or up, and return the press or the chatter that this shows."""
        if self._chatters((seat, button), down, now):
            self._down.pop((seat, button), None)
            return Chatter(seat, button)
        if button is Button.PLAY:
            return self._unless_repeated(Press(seat, button, now)) if down else None
        # Pass and Hint can be held, so a short press of either counts only on release.
        if down:
            self._down[seat, button] = now
        elif self._down.pop((seat, button), None) is not None:
            return self._unless_repeated(Press(seat, button, now))
        return None

    def holds(self, now: float) -> list[Press]:
        """Return the buttons that have now been down long enough to be holds, once each."""
        held = [key for key, since in self._down.items() if now - since >= HOLD_SECONDS]
        for key in held:
            del self._down[key]
            self._last = None
        return [Press(seat, button, now, held=True) for seat, button in held]

    def _chatters(self, key: _Key, down: bool, now: float) -> bool:
        """Record an edge, and say whether the button is chattering or has only just stopped."""
        closings = self._closings.setdefault(key, deque(maxlen=CHATTER_EDGES))
        if down and not (closings and now - closings[-1] < BOUNCE_SECONDS / 2):
            closings.append(now)
        rapid = len(closings) == CHATTER_EDGES and now - closings[0] < CHATTER_SECONDS
        if rapid or now - self._chattered_at.get(key, float("-inf")) < QUIET_SECONDS:
            self._chattered_at[key] = now
            return True
        return False

    def _unless_repeated(self, press: Press) -> Press | None:
        last = self._last
        lockout = BOUNCE_SECONDS if press.button is Button.HINT else LOCKOUT_SECONDS
        same = last and (last.seat, last.button) == (press.seat, press.button)
        if last and same and press.at - last.at < lockout:
            return None
        self._last = press
        return press
