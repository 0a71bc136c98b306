"""Guandan's presets and house rules."""

from dataclasses import dataclass
from typing import Literal

from controller.rules.cards import Rank


@dataclass(frozen=True, slots=True)
class GuandanRules:
    """The house rules of a Guandan match. docs/rules.md explains each to players."""

    # After a double win (双下): whether 头游 gets the last player's card, or the higher card.
    double_tribute: Literal["by_place", "by_card"] = "by_place"
    # In whose deal a team at A can win the match (过A), and in whose deal it can fail there.
    ace_wins_in: Literal["own_deal", "any_deal"] = "own_deal"
    ace_fails_in: Literal["own_deal", "any_deal"] = "any_deal"
    # The number of failures at A that send a team back to 2.
    ace_failures_to_reset: int | None = 3
    # The length of a match, in minutes of play.
    time_limit: int | None = None
    # The levels gained by a double win.
    double_gain: Literal[3, 4] = 3
    # The level that a team must pass to win. All the rules for A apply to it.
    last_level: Rank = Rank.ACE
    # Which cards may be returned for tribute (还贡).
    tribute_return: Literal["ten_or_less", "no_level_cards", "any_to_opponent"] = "ten_or_less"

    def __post_init__(self) -> None:
        for name in ("ace_failures_to_reset", "time_limit"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise ValueError(f'{name} must be 1 or more, or "none"')
        if not Rank.TWO < self.last_level <= Rank.ACE:
            raise ValueError("last_level runs from 3 to A")

    @property
    def ranks_the_losers(self) -> bool:
        """Whether the losers' order after a double win matters, as it decides who pays whom."""
        return self.double_tribute == "by_place"


PRESETS = {
    "home": GuandanRules(),
    "competition": GuandanRules(
        double_tribute="by_card", ace_fails_in="own_deal", ace_failures_to_reset=None, time_limit=70
    ),
}
