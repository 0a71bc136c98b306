"""What the players' hands do with the whole pack. They go by the clock, and not by the screen."""

from collections.abc import Sequence
from random import Random

from controller.rules.seats import SEATS, Seat
from controller.sim.rig import Rig
from controller.sim.surface import PIECES, Piece
from controller.tracker.pads import DEALING_ZONE

SCAN_SECONDS = 0.7
# The rendered cards jump from place to place, so to be seen moving they must jump every frame.
FRAME_SECONDS = 0.1


def shuffle(rig: Rig, chance: Random) -> None:
    """Push every card about the table, and square them up."""
    until = rig.now + chance.uniform(2.5, 4)
    while rig.now < until:
        pack = chance.sample(PIECES, len(PIECES))
        for seat in SEATS:
            rig.surface.lift(seat)
            rig.surface.scatter(seat, pack[seat::8])
        rig.wait(FRAME_SECONDS if rig.surface.camera else chance.uniform(0.5, 0.9))
    rig.surface.clear()


def scan_in(rig: Rig, hands: Sequence[Sequence[Piece]], first: Seat) -> None:
    """Pass each card over the dealing place in turn, or three at a time over its seat's pad."""
    by_turn = rig.surface.deals_in_turn
    at_once = 1 if by_turn else 3
    for start in range(0, max(map(len, hands)), at_once):
        for seat in (first, *first.others):
            if pieces := hands[seat][start : start + at_once]:
                rig.surface.lay(DEALING_ZONE if by_turn else seat, pieces)
            if by_turn or seat.next is first:
                rig.wait(SCAN_SECONDS / 2 if by_turn else SCAN_SECONDS)
                rig.surface.clear()
                rig.wait(0.2)
