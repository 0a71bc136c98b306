"""The new-match screen: game, rules, way of playing, players and length."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from controller.rules.games import PRESETS, Game, opening_standing
from controller.table.commands import StartMatch
from controller.table.log import MOST_DEALS, MOST_MINUTES, NewMatch
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Menu, Page, Replace, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import DONE, Choices, FormKey, step_number
from controller.ui.menus.players import Players, seating
from controller.ui.rule_choices import DEALS, MINUTES, RULE_CHOICES, rules_name
from controller.words.names import GAMES, GUEST, TRACKING_MODES
from controller.words.shortening import shortened
from controller.words.text import Joined, Text

T = TypeVar("T")

NEW_MATCH, _MORE_RULES = Text("New match"), Text("More rules")
# Deals, minutes.
_LENGTHS = ((None, None), (4, None), (8, None), (12, None), (None, 30), (None, 60), (None, 90))


def new_match(table: PublicTable, draft: NewMatch | None = None, focus: str | None = None) -> Menu:
    """Return the new-match screen for a draft. Choosing a setting gives it its next value."""
    config, draft = table.config, draft or _first_draft(table)

    def change(label: Text, value: object, **changes: Any) -> Choice[Action]:
        return Choice(label, Replace(Page(new_match, replace(draft, **changes))), value)

    game, presets = _next_value(draft.game, Game), PRESETS[draft.game]
    rules = _next_value(draft.rules, (config.usual_rules(draft.game), *presets.values()))
    deals, minutes = _next_value((draft.deals, draft.minutes), _LENGTHS)
    named = tuple(shortened(name, draft.players) for name in draft.players if name)
    choices: Choices = {
        "start": Choice(Text("Start"), StartMatch(draft), minor=True),
        "game": change(Text("Game"), GAMES[draft.game], game=game, rules=config.usual_rules(game)),
        "preset": change(Text("Rules"), rules_name(draft.game, draft.rules), rules=rules),
    }
    for name, rule in RULE_CHOICES[draft.game].items():
        if rule.prominent:
            choices[name] = change(
                rule.label, _shown(draft, name), rules=_with_next_value(draft, name).rules
            )
    if len(config.modes) > 1:
        mode = _next_value(draft.mode, config.modes)
        choices["way"] = change(Text("The table"), TRACKING_MODES[draft.mode], mode=mode)
    seats = Page(seating, draft.players, Then(_seated, draft))
    choices |= {
        "length": change(Text("Length"), _length(draft), deals=deals, minutes=minutes),
        "players": Choice(Text("Players"), seats, named or GUEST),
        "rules": Choice(_MORE_RULES, Page(_all_rules, draft), "…"),
    }
    return Form(NEW_MATCH, choices, key=FormKey.NEW_MATCH, focus=focus)


def _first_draft(table: PublicTable) -> NewMatch:
    """Return the last match's set-up with its final players, or else the table's defaults."""
    config, last = table.config, table.match
    draft = NewMatch(config.game, config.usual_rules(config.game), config.mode)
    if last and not last.setup.fixture:
        draft = replace(last.setup, players=last.players)
    return replace(draft, mode=config.nearest_mode(draft.mode))


def _next_value(now: T, values: Iterable[T]) -> T:
    """Return the value after `now`, going round to the first after the last."""
    distinct = list(dict.fromkeys(values))
    return distinct[(distinct.index(now) + 1) % len(distinct)] if now in distinct else distinct[0]


def _length(draft: NewMatch) -> Joined:
    limits = [Text("Deals: {count}", count=draft.deals)] if draft.deals else []
    limits += [Text("{count} min", count=draft.minutes)] if draft.minutes else []
    whole = Text("To {level}", level=opening_standing(draft.rules).last_level)
    return Joined(tuple(limits) or (whole,))


def _return_to_new_match(draft: NewMatch) -> Action:
    return Replace(Page(new_match, draft, "start"), depth=2)


def _seated(players: Players, draft: NewMatch) -> Action:
    return _return_to_new_match(replace(draft, players=players))


def _shown(draft: NewMatch, rule: str) -> object:
    now = getattr(draft.rules, rule)
    return RULE_CHOICES[draft.game][rule].values.get(now, now)


def _with_next_value(draft: NewMatch, rule: str) -> NewMatch:
    """Return the draft with the next value of one house rule."""
    values = RULE_CHOICES[draft.game][rule].values
    changed: dict[str, Any] = {rule: _next_value(getattr(draft.rules, rule), values)}
    return replace(draft, rules=replace(draft.rules, **changed))


def _all_rules(_: PublicTable, draft: NewMatch) -> Menu:
    choices: Choices = {
        name: Choice(
            rule.label,
            Replace(Page(_all_rules, _with_next_value(draft, name))),
            _shown(draft, name),
        )
        for name, rule in RULE_CHOICES[draft.game].items()
    }
    for name, label, most in (("deals", DEALS, MOST_DEALS), ("minutes", MINUTES, MOST_MINUTES)):
        now, then = getattr(draft, name), Then(_limited, draft, name)
        stepper = Page(step_number, label, now or 0, range(most + 1), then, (1, 10, -1, -10))
        choices[name] = Choice(label, stepper, now or Text("No limit"))
    choices["done"] = Choice(DONE, _return_to_new_match(draft))
    return Form(_MORE_RULES, choices, key="rules", back="done")


def _limited(number: int, draft: NewMatch, name: str) -> Action:
    changed: dict[str, Any] = {name: number or None}
    return Replace(Page(_all_rules, replace(draft, **changed)), depth=2)
