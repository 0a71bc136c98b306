"""Matches presses of 出牌 and 不出 to the cards that they were meant for."""

from collections.abc import Sequence
from math import inf

from controller.rules.seats import Seat
from controller.tracker.evidence import LIKELY, Pressed
from controller.tracker.tabletop import Arrival

# 出牌 may come this long before its cards, or this long after them once another seat has laid some.
EARLY_SECONDS, LATE_SECONDS = 1.8, 8.0
# A second 出牌 within this many seconds only repeats the first.
REPEATED_WITHIN = 3.0
# A seat may press for cards if the chance that it laid them is above this.
POSSIBLE_SEAT = 0.1


class Presses:
    """Marks arrivals as pressed for (出牌) or disowned (不出).

    A seat of None is the shared panel.
    """

    def __init__(self) -> None:
        # Each seat's last 出牌: when it was, and whether it has found its cards.
        self._plays: dict[Seat | None, tuple[float, bool]] = {}

    def is_repeat(self, press: Pressed) -> bool:
        """Say whether this press of 出牌 only repeats the seat's last."""
        return press.at - self._plays.get(press.seat, (-inf, True))[0] <= REPEATED_WITHIN

    def note(self, press: Pressed, arrivals: Sequence[Arrival]) -> Arrival | None:
        """Mark the arrival that a press is about, if there is one, and return it."""
        arrival = awaiting_press(arrivals, press.seat, press.at)
        if not press.declines:
            self._plays[press.seat] = press.at, arrival is not None
        if not arrival or (press.declines and press.seat is None):
            return None
        arrival.disowned, arrival.pressed = press.declines, not press.declines
        return arrival

    def claim_for(self, arrival: Arrival) -> None:
        """Mark a new arrival as pressed for, if a 出牌 came just before it."""
        new = any(card.new > LIKELY for card in arrival.laid.cards)
        for seat in (arrival.seat, None):
            at, has_cards = self._plays.get(seat, (-inf, True))
            if not has_cards and new and arrival.laid.since - at < EARLY_SECONDS:
                # Cards that are only back again must not use the press up.
                arrival.pressed, self._plays[seat] = True, (at, bool(arrival.size))


def awaiting_press(arrivals: Sequence[Arrival], seat: Seat | None, at: float) -> Arrival | None:
    """Return the arrival that a seat's 出牌 is for: its latest, if that lies there unpressed."""
    read = [a for a in arrivals if not a.typed and not all(stay.flickered for stay in a.stays)]
    own = [a for a in read if seat is None or a.laid.seats[seat] > POSSIBLE_SEAT]
    if not own or own[-1].pressed or own[-1].gone_at is not None:
        return None
    return own[-1] if own[-1] is read[-1] or at - own[-1].at < LATE_SECONDS else None
