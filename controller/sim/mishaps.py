"""How often things go wrong at a simulated table."""

from dataclasses import astuple, dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Rates:
    # Of each tag in each scan, or of frames.
    missed: float = 0
    # Of scans.
    stray: float = 0
    # Of plays of several cards.
    hidden: float = 0
    # Of turns.
    rested: float = 0
    # Of plays, passes or presses.
    leftover: float = 0
    pass_forgotten: float = 0
    play_forgotten: float = 0
    double_press: float = 0
    foul: float = 0
    # Of deals.
    unplugged: float = 0
    restart: float = 0


class Mishaps(StrEnum):
    NONE = "none"
    TYPICAL = "typical"
    HARSH = "harsh"

    @property
    def rates(self) -> Rates:
        times = {Mishaps.NONE: 0, Mishaps.TYPICAL: 1, Mishaps.HARSH: 3}[self]
        return Rates(*(times * rate for rate in astuple(_TYPICAL)))


_TYPICAL = Rates(
    missed=0.1,
    stray=0.01,
    hidden=0.01,
    rested=0.01,
    leftover=0.3,
    pass_forgotten=0.05,
    play_forgotten=0.02,
    double_press=0.02,
    foul=0.01,
    unplugged=0.05,
    restart=0.05,
)
