"""Matches presses of 出牌 and 不出 to the cards that they were meant for."""

from collections.abc import Sequence
from typing import NamedTuple

from controller.rules.seats import Seat
from controller.tracker.evidence import LIKELY, Blind, Pressed
from controller.tracker.tabletop import Arrival

# 出牌 may come this long before its cards, or this long after them once another seat has laid some.
EARLY_SECONDS, LATE_SECONDS = 1.8, 8.0
# A second 出牌 within this many seconds only repeats the first.
REPEATED_WITHIN = 3.0
# A seat may press for cards if the chance that it laid them is above this.
POSSIBLE_SEAT = 0.1


class _LastPress(NamedTuple):
    """A seat's last 出牌. Time in which the sensors were blind does not count towards its age."""

    press: Pressed
    at: float
    has_cards: bool


class Presses:
    """Marks arrivals as pressed for (出牌) or disowned (不出).

    A seat of None is the shared panel.
    """

    def __init__(self) -> None:
        self._plays: dict[Seat | None, _LastPress] = {}

    def blinded(self, blind: Blind) -> None:
        """Keep waiting for the cards of a press, if no sensor could report them meanwhile."""
        for seat, last in self._plays.items():
            if not last.has_cards:
                unwatched = max(blind.at - max(blind.since, last.at), 0)
                self._plays[seat] = last._replace(at=last.at + unwatched)

    def is_repeat(self, press: Pressed) -> bool:
        """Say whether this press of 出牌 only repeats the seat's last."""
        last = self._plays.get(press.seat)
        return last is not None and press.at - last.at <= REPEATED_WITHIN

    def note(self, press: Pressed, arrivals: Sequence[Arrival]) -> Arrival | None:
        """Mark the arrival that a press is about, if there is one, and return it."""
        arrival = awaiting_press(arrivals, press.seat, press.at)
        if not press.declines:
            self._plays[press.seat] = _LastPress(press, press.at, arrival is not None)
        if not arrival or (press.declines and press.seat is None):
            return None
        arrival.disowned, arrival.pressed = press.declines, not press.declines
        return arrival

    def claim_for(self, arrival: Arrival) -> list[Pressed]:
        """Mark a new arrival as pressed for if a 出牌 came just before. Return those used up."""
        new, used = any(card.new > LIKELY for card in arrival.laid.cards), []
        for last in filter(None, map(self._plays.get, (arrival.seat, None))):
            if not last.has_cards and new and arrival.laid.since - last.at < EARLY_SECONDS:
                arrival.pressed = True
                # Cards that are only back again must not use the press up.
                if arrival.size:
                    self._plays[last.press.seat] = last._replace(has_cards=True)
                    used.append(last.press)
        return used


def awaiting_press(arrivals: Sequence[Arrival], seat: Seat | None, at: float) -> Arrival | None:
    """Return the arrival that a seat's 出牌 is for: its latest, if that lies there unpressed."""
    read = [a for a in arrivals if not a.typed and not all(stay.flickered for stay in a.stays)]
    own = [a for a in read if seat is None or a.laid.seats[seat] > POSSIBLE_SEAT]
    if not own or own[-1].pressed or own[-1].gone_at is not None:
        return None
    return own[-1] if own[-1] is read[-1] or at - own[-1].at < LATE_SECONDS else None
