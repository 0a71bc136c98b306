"""How a deal came out."""

from collections.abc import Sequence
from dataclasses import dataclass

from controller.rules.seats import SEATS, Seat


@dataclass(frozen=True, slots=True)
class Finish:
    """The result of a Guandan deal: all four seats, from first out (头游) to last (末游)."""

    order: tuple[Seat, ...]
    # Whether a referee awarded it for a serious foul, in which case no tribute follows.
    by_foul: bool = False

    @staticmethod
    def of(gone_out: Sequence[Seat]) -> "Finish":
        """Return the finish with these first places, and the other seats in their usual order."""
        return Finish((*gone_out, *(seat for seat in SEATS if seat not in gone_out)))

    @property
    def double(self) -> bool:
        """Whether it is a double win (双下): two partners went out first and second."""
        return self.order[1] is self.order[0].partner

    @property
    def gone_out(self) -> tuple[Seat, ...]:
        """The places that were played for. A double win stops the deal after two."""
        return self.order[:2] if self.double else self.order


@dataclass(frozen=True, slots=True)
class Points:
    """The result of a Shengji deal: the attackers' (闲家) total, with the kitty's points."""

    banker: Seat
    total: int
    # Each trick's winner, if known.
    winners: tuple[Seat, ...] = ()
    # Whether the players gave only a row of the level table. `total` is then its lower end.
    banded: bool = False
    # Whether the attackers took the last trick with a jack, under the rule 勾到底.
    hooked: bool = False
    # Whether a referee awarded it for a serious foul.
    by_foul: bool = False


Result = Finish | Points
