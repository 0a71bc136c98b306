"""How careless the people at a simulated table are, and how poor its equipment."""

from dataclasses import astuple, dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Rates:
    # Of each tag in each sweep, or of frames.
    missed: float = 0
    # Of sweeps.
    stray: float = 0
    # Of plays of several cards: one lies under another, or they come in two goes.
    hidden: float = 0
    two_goes: float = 0
    # Of turns: a hand is put down, cards are laid and taken back, a button is hit for nothing.
    rested: float = 0
    second_thoughts: float = 0
    wrong_press: float = 0
    # Of a seat's cards at the end of a Guandan trick: they are left lying.
    leftover: float = 0
    # Of Shengji tricks: the followers lay in any order.
    any_order: float = 0
    # Of deals.
    tribute_by_hand: float = 0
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
    two_goes=0.08,
    rested=0.01,
    second_thoughts=0.01,
    wrong_press=0.01,
    leftover=0.3,
    any_order=0.1,
    tribute_by_hand=0.2,
    unplugged=0.05,
    restart=0.05,
)
