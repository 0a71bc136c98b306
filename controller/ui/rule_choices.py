"""The house rules that menus and forms offer, with their labels and values.

Each key is a field of `GuandanRules` or `ShengjiRules`. The settings file also takes values that
are not offered here.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.games import PRESETS, Game, Rules
from controller.words.text import Text

YES_NO: Mapping[object, object] = {True: Text("Yes"), False: Text("No")}
DEALS, MINUTES = Text("Deals at most"), Text("Minutes at most")
_PRESETS = {
    "home": Text("Home"),
    "competition": Text("Competition"),
    "standard": Text("Standard"),
    "basic": Text("Basic"),
    "fast": Text("Fast"),
}


@dataclass(frozen=True, slots=True)
class RuleChoice:
    """One house rule as a menu offers it: its label, and each value with that value's label."""

    label: Text
    values: Mapping[object, object]
    prominent: bool = False
    """Tables disagree on it so often that the new-match screen shows it on its face."""


_OWN_OR_ANY: dict[object, object] = {"own_deal": Text("Own deal"), "any_deal": Text("Any deal")}
_NONE = Text("None")
_GUANDAN = {
    "double_tribute": RuleChoice(
        Text("Double tribute"),
        {"by_place": Text("By place"), "by_card": Text("By card")},
    ),
    "ace_wins_in": RuleChoice(Text("A is passed in"), _OWN_OR_ANY),
    "ace_fails_in": RuleChoice(Text("A is failed in"), _OWN_OR_ANY),
    "ace_failures_to_reset": RuleChoice(Text("Failures back to 2"), {3: 3, 5: 5, None: _NONE}),
    "time_limit": RuleChoice(Text("Usual time limit"), {None: _NONE, 70: 70, 90: 90}),
    "double_gain": RuleChoice(Text("Levels for a double win"), {3: 3, 4: 4}),
    "last_level": RuleChoice(
        Text("The level to pass"), {r: r for r in (Rank.ACE, Rank.TEN, Rank.SIX)}
    ),
    "tribute_return": RuleChoice(
        Text("The card returned"),
        {
            "ten_or_less": Text("10 or less"),
            "no_level_cards": Text("No level card"),
            "any_to_opponent": Text("Any, to an opponent"),
        },
    ),
}
_SHENGJI = {
    "takeover_gain": RuleChoice(
        Text("At 80-115"),
        {0: Text("Take the bank only"), 1: Text("Bank and one level")},
        prominent=True,
    ),
    "trump_choice": RuleChoice(
        Text("Trump"), {"bidding": Text("By bids"), "banker": Text("Banker names it")}
    ),
    "throws": RuleChoice(Text("Throws"), YES_NO),
    "failed_throw": RuleChoice(
        Text("A failed throw plays"),
        {"beaten_unit": Text("The beaten part"), "smallest_card": Text("Its lowest card")},
    ),
    "throw_penalty": RuleChoice(Text("Failed throw costs"), {0: 0, 10: 10, 20: 20}),
    "kitty_multiplier": RuleChoice(
        Text("Kitty multiplier"),
        {"cards": Text("By cards played"), "longest_unit": Text("By longest unit")},
    ),
    "skip_ace": RuleChoice(Text("K can win the match"), YES_NO),
    "after_king_lost": RuleChoice(
        Text("Beating bankers at K"),
        {
            "keep": Text("Usual gain"),
            "restart_at_2": Text("Restart at 2"),
            "start_at_ace": Text("Start at A"),
        },
    ),
    "must_play": RuleChoice(
        Text("Must be played"), {(): Text("None"), (Rank.FIVE, Rank.TEN, Rank.KING): "5 10 K"}
    ),
    "no_bid": RuleChoice(
        Text("With no bid"), {"redeal": Text("Deal again"), "turn_kitty": Text("Turn the kitty")}
    ),
    "level_step": RuleChoice(Text("Points for a level"), {40: 40, 20: 20}),
    "most_levels": RuleChoice(Text("Most levels a deal"), {3: 3, None: Text("No limit")}),
    "jack_hook": RuleChoice(Text("A jack hooks back to 2"), YES_NO),
    "tie_goes_to": RuleChoice(
        Text("Equal levels"), {"nobody": Text("A draw"), "bankers": Text("The bankers win")}
    ),
}
RULE_CHOICES = {Game.GUANDAN: _GUANDAN, Game.SHENGJI: _SHENGJI}


def rules_name(game: Game, rules: Rules) -> Text:
    """Return the name of the preset that these rules equal, or else "House rules"."""
    presets = PRESETS[game].items()
    return next((_PRESETS[name] for name, each in presets if each == rules), Text("House rules"))
