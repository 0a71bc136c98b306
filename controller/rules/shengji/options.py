"""Shengji's presets and house rules."""

from dataclasses import dataclass
from typing import Literal

from controller.rules.cards import Rank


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

    def __post_init__(self) -> None:
        if self.throw_penalty < 0 or self.throw_penalty % 5:
            raise ValueError("throw_penalty must be 0, 5, 10 and so on")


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
