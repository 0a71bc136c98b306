"""Shengji's presets and house rules."""

from dataclasses import dataclass
from typing import Literal

from controller.rules.cards import LEVELS, Rank

TAKEOVER = 80


@dataclass(frozen=True, slots=True)
class ShengjiRules:
    trump_choice: Literal["bidding", "banker"] = "bidding"
    throws: bool = True
    failed_throw: Literal["beaten_unit", "smallest_card"] = "beaten_unit"
    takeover_gain: Literal[0, 1] = 0
    kitty_multiplier: Literal["cards", "longest_unit"] = "cards"
    skip_ace: bool = False
    after_king_lost: Literal["keep", "restart_at_2", "start_at_ace"] = "keep"
    must_play: tuple[Rank, ...] = ()
    no_bid: Literal["redeal", "turn_kitty"] = "redeal"
    throw_penalty: int = 0
    # The attackers gain a level for each so many points over 80, up to `most_levels`.
    level_step: Literal[20, 40] = 40
    most_levels: int | None = 3
    # 勾到底.
    jack_hook: bool = False
    tie_goes_to: Literal["nobody", "bankers"] = "nobody"

    def __post_init__(self) -> None:
        if self.throw_penalty < 0 or self.throw_penalty % 5:
            raise ValueError("throw_penalty must be 0, 5, 10 and so on")
        if self.most_levels is not None and not 1 <= self.most_levels < len(LEVELS):
            raise ValueError('most_levels must be 1 to 12, or "none"')

    @property
    def largest_gain(self) -> int:
        return self.most_levels or len(LEVELS) - 1

    @property
    def bands(self) -> tuple[int, ...]:
        """The lowest total in each row of the level table."""
        gains = range(self.largest_gain + 1)
        return 0, 5, TAKEOVER // 2, *(TAKEOVER + gain * self.level_step for gain in gains)

    def band_of(self, total: int) -> int:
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
