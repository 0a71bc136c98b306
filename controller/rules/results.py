"""How a deal came out."""

from collections.abc import Sequence
from dataclasses import dataclass

from controller.rules.seats import SEATS, Seat


@dataclass(frozen=True, slots=True)
class Finish:
    """Guandan: all four seats from 头游 to 末游."""

    order: tuple[Seat, ...]
    # A referee gave it for a serious foul, and no tribute follows.
    by_foul: bool = False

    @staticmethod
    def of(gone_out: Sequence[Seat]) -> "Finish":
        """Return the finish with these first places, and the other seats in their usual order."""
        return Finish((*gone_out, *(seat for seat in SEATS if seat not in gone_out)))

    @property
    def double(self) -> bool:
        """双下: the winners went out first and second."""
        return self.order[1] is self.order[0].partner

    @property
    def gone_out(self) -> tuple[Seat, ...]:
        """The places that were played for. A 双下 stops the deal after two."""
        return self.order[:2] if self.double else self.order


@dataclass(frozen=True, slots=True)
class Points:
    """Shengji: the attackers' total with the kitty, and each trick's winner where known."""

    banker: Seat
    total: int
    winners: tuple[Seat, ...] = ()
    # The players gave only the band of the level table, and `total` is its lower end.
    banded: bool = False
    # 勾到底: the attackers took the last trick with a jack, under rules in which that counts.
    hooked: bool = False
    by_foul: bool = False


Result = Finish | Points
