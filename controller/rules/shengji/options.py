"""Shengji's presets and house rules."""

from dataclasses import dataclass
from typing import Literal

from controller.rules.cards import LEVELS, Rank

# The points with which the attackers take over the bank (上台).
TAKEOVER = 80


@dataclass(frozen=True, slots=True)
class ShengjiRules:
    """The house rules of a Shengji match. docs/rules.md explains each to players."""

    trump_choice: Literal["bidding", "banker"] = "bidding"
    # Whether throws (甩牌) are allowed, and what is left of a throw that fails.
    throws: bool = True
    failed_throw: Literal["beaten_unit", "smallest_card"] = "beaten_unit"
    # Extra levels that the attackers gain whenever they take over.
    takeover_gain: Literal[0, 1] = 0
    # 抠底 counts the kitty twice for each card of the last lead, or of its longest unit.
    kitty_multiplier: Literal["cards", "longest_unit"] = "cards"
    # Whether bankers at K win the match by holding the attackers under 40.
    skip_ace: bool = False
    # The level of a team that unseats bankers at K.
    after_king_lost: Literal["keep", "restart_at_2", "start_at_ace"] = "keep"
    # Levels that a team leaves only by winning there as bankers (必打).
    must_play: tuple[Rank, ...] = ()
    # If nobody bids: deal again, or let the kitty's first card name trump.
    no_bid: Literal["redeal", "turn_kitty"] = "redeal"
    # The points that a failed throw costs its side.
    throw_penalty: int = 0
    # The attackers gain a level for each `level_step` points over 80, up to `most_levels`.
    level_step: Literal[20, 40] = 40
    most_levels: int | None = 3
    # 勾到底: bankers at J go back to 2 if they lose the bank, and the last trick to a jack.
    jack_hook: bool = False
    # Who wins a match that ends on equal levels.
    tie_goes_to: Literal["nobody", "bankers"] = "nobody"

    def __post_init__(self) -> None:
        if self.throw_penalty < 0 or self.throw_penalty % 5:
            raise ValueError("throw_penalty must be 0, 5, 10 and so on")
        if self.most_levels is not None and not 1 <= self.most_levels < len(LEVELS):
            raise ValueError('most_levels must be 1 to 12, or "none"')

    @property
    def largest_gain(self) -> int:
        """The most levels that the attackers can gain in one deal."""
        return self.most_levels or len(LEVELS) - 1

    @property
    def bands(self) -> tuple[int, ...]:
        """The lowest total in each row of the level table."""
        gains = range(self.largest_gain + 1)
        return 0, 5, TAKEOVER // 2, *(TAKEOVER + gain * self.level_step for gain in gains)

    def band_of(self, total: int) -> int:
        """Return the lowest total in the row of the level table that holds `total`."""
        return max(lowest for lowest in self.bands if lowest <= max(total, 0))


PRESETS = {
    "standard": ShengjiRules(),
    "basic": ShengjiRules(trump_choice="banker", throws=False),
    "fast": ShengjiRules(
        failed_throw="smallest_card",
        takeover_gain=1,
        kitty_multiplier="longest_unit",
        skip_ace=True,
    ),
}
