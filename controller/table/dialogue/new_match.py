"""The new-match screen: game, rules, way of playing, players and length."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from controller.rules.games import PRESETS, Game, Rules
from controller.table.config import TableConfig
from controller.table.dialogue.dialog import Dialog, Key, Next, Option, Swap, step_number
from controller.table.dialogue.games import DIALOGUES
from controller.table.dialogue.players import seating
from controller.table.log import MOST_DEALS, MOST_MINUTES, NewMatch
from controller.table.match import Match
from controller.table.scorekeeper import Scorekeeper
from controller.words.names import GAMES, GUEST, WAYS
from controller.words.text import Joined, Text

T = TypeVar("T")

_PRESETS = {
    "home": Text("Home"),
    "competition": Text("Competition"),
    "standard": Text("Standard"),
    "basic": Text("Basic"),
    "fast": Text("Fast"),
}
DEALS, MINUTES = Text("Deals at most"), Text("Minutes at most")
# Deals, minutes.
_LENGTHS = ((None, None), (4, None), (8, None), (12, None), (None, 30), (None, 60), (None, 90))


def _after(now: T, values: Iterable[T]) -> T:
    ring = list(dict.fromkeys(values))
    return ring[(ring.index(now) + 1) % len(ring)] if now in ring else ring[0]


def first_draft(config: TableConfig, last: Match | None) -> NewMatch:
    """The last match over again, or the table's usual."""
    usual = NewMatch(config.game, config.usual_rules(config.game), config.way)
    draft = last.setup if last and not last.setup.fixture else usual
    return replace(draft, way=config.nearest_way(draft.way))


def new_match(keeper: Scorekeeper, given: NewMatch | None = None) -> Dialog:
    draft = given or first_draft(keeper.config, keeper.match)

    def change(key: str, label: Text, value: object, **changes: Any) -> Option:
        return Option(
            key, label, lambda: Swap(new_match(keeper, replace(draft, **changes)).at(key)), value
        )

    def seated(players: tuple[str, ...]) -> Next:
        return Swap(new_match(keeper, replace(draft, players=players)))

    game, presets = _after(draft.game, Game), PRESETS[draft.game]
    rules = _after(draft.rules, (keeper.config.usual_rules(draft.game), *presets.values()))
    way = _after(draft.way, keeper.config.ways)
    deals, minutes = _after((draft.deals, draft.minutes), _LENGTHS)
    choices = DIALOGUES[draft.game].rule_choices
    named = (
        Joined(tuple(name for name in draft.players if name), " ") if any(draft.players) else GUEST
    )
    options = (
        Option("start", Text("Start"), lambda: keeper.commit(draft)),
        change(
            "game",
            Text("Game"),
            GAMES[draft.game],
            game=game,
            rules=keeper.config.usual_rules(game),
        ),
        change("preset", Text("Rules"), rules_name(draft.game, draft.rules), rules=rules),
        *(
            _rule_option(keeper, draft, name, new_match)
            for name in choices
            if choices[name].prominent
        ),
        change("way", Text("The table"), WAYS[draft.way], way=way),
        change(
            "length",
            Text("Length"),
            length(draft.deals, draft.minutes),
            deals=deals,
            minutes=minutes,
        ),
        Option(
            "players",
            Text("Players"),
            lambda: Swap(seating(keeper.config, draft.players, seated)),
            named,
        ),
        Option("rules", Text("More rules"), lambda: Swap(_all_rules(keeper, draft)), "…"),
    )
    return Dialog(Key.NEW_MATCH, Text("New match"), options)


def rules_name(game: Game, rules: Rules) -> Text:
    presets = PRESETS[game].items()
    return next((_PRESETS[name] for name, each in presets if each == rules), Text("House rules"))


def length(deals: int | None, minutes: int | None) -> Joined:
    limits = [Text("{count} deals", count=deals)] if deals else []
    limits += [Text("{count} minutes", count=minutes)] if minutes else []
    return Joined(tuple(limits) or (Text("To A"),))


def _rule_option(
    keeper: Scorekeeper, draft: NewMatch, name: str, form: Callable[[Scorekeeper, NewMatch], Dialog]
) -> Option:
    choice, now = DIALOGUES[draft.game].rule_choices[name], getattr(draft.rules, name)
    changed: dict[str, Any] = {name: _after(now, choice.values)}
    redrafted = replace(draft, rules=replace(draft.rules, **changed))
    return Option(
        name,
        choice.label,
        lambda: Swap(form(keeper, redrafted).at(name)),
        choice.values.get(now, now),
    )


def _all_rules(keeper: Scorekeeper, draft: NewMatch) -> Dialog:
    options = (
        _rule_option(keeper, draft, name, _all_rules) for name in DIALOGUES[draft.game].rule_choices
    )
    limits = (
        _limit_option(keeper, draft, "deals", DEALS, MOST_DEALS),
        _limit_option(keeper, draft, "minutes", MINUTES, MOST_MINUTES),
    )
    done = Option("done", Text("Done"), lambda: Swap(new_match(keeper, draft)))
    return Dialog("rules", Text("More rules"), (*options, *limits, done), back=done)


def _limit_option(
    keeper: Scorekeeper, draft: NewMatch, name: str, label: Text, most: int
) -> Option:
    def done(number: int) -> Swap:
        changed: dict[str, Any] = {name: number or None}
        return Swap(_all_rules(keeper, replace(draft, **changed)).at(name), depth=2)

    now = getattr(draft, name)
    stepper = step_number(name, label, now or 0, range(most + 1), done, (1, 10, -1, -10))
    return Option(name, label, lambda: stepper, now or Text("No limit"))
