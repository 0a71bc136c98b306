"""Scanning the hands. The players go by the clock, and not by the screen."""

from collections.abc import Sequence

from controller.rules.seats import Seat
from controller.sim.room import Room
from controller.sim.surface import PhysicalCard
from controller.tracker.pads import DEALING_ZONE

SCAN_SECONDS = 0.7


def scan_in(room: Room, hands: Sequence[Sequence[PhysicalCard]], first: Seat) -> None:
    """Pass each card over the dealing place in turn, or three at a time over its seat's pad."""
    by_turn = room.surface.deals_in_turn
    at_once = 1 if by_turn else 3
    for start in range(0, max(map(len, hands)), at_once):
        for seat in (first, *first.others):
            if cards := hands[seat][start : start + at_once]:
                room.surface.lay(DEALING_ZONE if by_turn else seat, cards)
            if by_turn or seat.next is first:
                room.wait(SCAN_SECONDS / 2 if by_turn else SCAN_SECONDS)
                room.surface.clear()
                room.wait(0.2)
