"""Guandan's presets and house rules."""

from dataclasses import dataclass
from typing import Literal

from controller.rules.cards import Rank


@dataclass(frozen=True, slots=True)
class GuandanRules:
    double_tribute: Literal["by_place", "by_card"] = "by_place"
    ace_wins_in: Literal["own_deal", "any_deal"] = "own_deal"
    ace_fails_in: Literal["own_deal", "any_deal"] = "any_deal"
    ace_failures_to_reset: int | None = 3
    # Minutes of play.
    time_limit: int | None = None
    # Levels for a 双下.
    double_gain: Literal[3, 4] = 3
    # The level to pass, on the terms of A.
    last_level: Rank = Rank.ACE
    tribute_return: Literal["ten_or_less", "no_level_cards", "any_to_opponent"] = "ten_or_less"

    def __post_init__(self) -> None:
        for name in ("ace_failures_to_reset", "time_limit"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise ValueError(f'{name} must be 1 or more, or "none"')
        if not Rank.TWO < self.last_level <= Rank.ACE:
            raise ValueError("last_level runs from 3 to A")

    @property
    def ranks_the_losers(self) -> bool:
        """After a 双下, their order matters only where it decides who pays whom."""
        return self.double_tribute == "by_place"


PRESETS = {
    "home": GuandanRules(),
    "competition": GuandanRules(
        double_tribute="by_card", ace_fails_in="own_deal", ace_failures_to_reset=None, time_limit=70
    ),
}
