"""Matches presses of 出牌 and 不出 to the cards that they were meant for."""

from collections import deque
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from controller.rules.seats import SEATS, Seat
from controller.tracker import costs
from controller.tracker.evidence import Pressed
from controller.tracker.tabletop import Batch


class _Press(NamedTuple):
    at: float
    has_cards: bool


class Presses:
    """Each seat's last 出牌, and the latest 不出. No seat is the shared panel."""

    def __init__(self) -> None:
        self._plays: dict[Seat | None, _Press] = {}
        self._passes: deque[Pressed] = deque(maxlen=len(SEATS))

    def note_play(self, seat: Seat | None, at: float, has_cards: bool) -> None:
        self._plays[seat] = _Press(at, has_cards)

    def note_pass(self, press: Pressed) -> None:
        self._passes.append(press)

    def is_repeat(self, seat: Seat | None, at: float) -> bool:
        """Whether 出牌 now would be the last one over again."""
        return at - self._plays.get(seat, _Press(-inf, True)).at <= costs.PRESS_REPEATED

    def claim_for(self, batch: Batch) -> bool:
        """Use up a 出牌 that came just before these cards, and say whether there was one."""
        early = [
            seat
            for seat in (batch.seat, None)
            if (press := self._plays.get(seat))
            and not press.has_cards
            and batch.laid.since - press.at < costs.PRESS_EARLY
        ]
        self._plays.update({seat: _Press(self._plays[seat].at, True) for seat in early})
        return bool(early)

    def passes_after(self, batch: Batch) -> list[Pressed]:
        """A press reaches the table sooner than the cards that were laid before it."""
        return [p for p in self._passes if p.at >= batch.noticed_at and p.seat is not batch.seat]


def batch_awaiting(batches: Sequence[Batch], seat: Seat | None, at: float) -> Batch | None:
    """The cards that a seat's 出牌 is for: its latest, if they still lie there unpressed."""
    plain = [b for b in batches if not b.typed and not all(map(b.flickered, b.laid.cards))]
    own = [b for b in plain if seat is None or b.laid.seats[seat] > costs.POSSIBLE_SEAT]
    if not own or own[-1].pressed or own[-1].gone_at is not None:
        return None
    return own[-1] if own[-1] is plain[-1] or at - own[-1].at < costs.PRESS_LATE else None
