"""The new-match screen: game, rules, way of playing, players and length."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from controller.rules.games import PRESETS, Game, Rules, default_preset
from controller.rules.seats import SEATS, Seat, put
from controller.table.dialogue.dialog import Dialog, Key, Next, Option, Swap
from controller.table.dialogue.games import DIALOGUES
from controller.table.log import NewMatch
from controller.table.scorekeeper import Scorekeeper
from controller.words.names import GAMES, WAYS
from controller.words.text import Joined, Text

T = TypeVar("T")

_PRESETS = {
    "home": Text("Home"),
    "competition": Text("Competition"),
    "standard": Text("Standard"),
    "basic": Text("Basic"),
    "fast": Text("Fast"),
}
_HOUSE = Text("House rules")
_GUEST = Text("Guest")
# Deals, minutes.
_LENGTHS = ((None, None), (4, None), (8, None), (12, None), (None, 30), (None, 60), (None, 90))


def _after(now: T, values: Iterable[T]) -> T:
    ring = list(dict.fromkeys(values))
    return ring[(ring.index(now) + 1) % len(ring)] if now in ring else ring[0]


def _usual_rules(keeper: Scorekeeper, game: Game) -> Rules:
    return keeper.config.house_rules.get(game, PRESETS[game][default_preset(game)])


def first_draft(keeper: Scorekeeper) -> NewMatch:
    """The last match over again, or the table's usual."""
    config = keeper.config
    draft = (
        keeper.match.setup
        if keeper.match
        else NewMatch(config.game, _usual_rules(keeper, config.game), config.way)
    )
    return replace(draft, way=config.nearest_way(draft.way))


def new_match(keeper: Scorekeeper, draft: NewMatch) -> Dialog:
    def change(key: str, label: Text, value: object, **changes: Any) -> Option:
        return Option(
            key, label, lambda: Swap(new_match(keeper, replace(draft, **changes)).at(key)), value
        )

    game, presets = _after(draft.game, Game), PRESETS[draft.game]
    preset = next((_PRESETS[name] for name in presets if presets[name] == draft.rules), _HOUSE)
    rules = _after(draft.rules, (_usual_rules(keeper, draft.game), *presets.values()))
    way = _after(draft.way, keeper.config.ways)
    deals, minutes = _after((draft.deals, draft.minutes), _LENGTHS)
    choices = DIALOGUES[draft.game].rule_choices
    named = (
        Joined(tuple(name for name in draft.players if name), " ") if any(draft.players) else _GUEST
    )
    options = (
        Option("start", Text("Start"), lambda: keeper.commit(draft)),
        change(
            "game", Text("Game"), GAMES[draft.game], game=game, rules=_usual_rules(keeper, game)
        ),
        change("preset", Text("Rules"), preset, rules=rules),
        *(
            _rule_option(keeper, draft, name, new_match)
            for name in choices
            if choices[name].prominent
        ),
        change("way", Text("The table"), WAYS[draft.way], way=way),
        change("length", Text("Length"), _length(draft), deals=deals, minutes=minutes),
        Option("players", Text("Players"), lambda: Swap(_players(keeper, draft)), named),
        Option("rules", Text("More rules"), lambda: Swap(_all_rules(keeper, draft)), "…"),
    )
    return Dialog(Key.NEW_MATCH, Text("New match"), options)


def _length(draft: NewMatch) -> Text:
    if draft.deals:
        return Text("{count} deals", count=draft.deals)
    if draft.minutes:
        return Text("{count} minutes", count=draft.minutes)
    return Text("To A")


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


def _part_of_form(
    keeper: Scorekeeper, draft: NewMatch, key: str, title: Text, options: Iterable[Option]
) -> Dialog:
    done = Option("done", Text("Done"), lambda: Swap(new_match(keeper, draft)))
    return Dialog(key, title, (*options, done), back=done)


def _all_rules(keeper: Scorekeeper, draft: NewMatch) -> Dialog:
    options = (
        _rule_option(keeper, draft, name, _all_rules) for name in DIALOGUES[draft.game].rule_choices
    )
    return _part_of_form(keeper, draft, "rules", Text("More rules"), options)


def _players(keeper: Scorekeeper, draft: NewMatch) -> Dialog:
    def option(seat: Seat) -> Option:
        return Option(
            str(seat.value),
            seat,
            lambda: _pick_player(keeper, draft, seat),
            draft.players[seat] or _GUEST,
        )

    return _part_of_form(keeper, draft, "players", Text("Players"), map(option, SEATS))


def _pick_player(keeper: Scorekeeper, draft: NewMatch, seat: Seat) -> Dialog:
    def sit(name: str) -> Next:
        # Somebody who changes seats leaves the old one.
        players = put(tuple("" if each == name else each for each in draft.players), seat, name)
        following = "done" if seat is Seat.WEST else str(seat.next.value)
        return Swap(_players(keeper, replace(draft, players=players)).at(following), depth=2)

    def option(name: str) -> Option:
        return Option(f"name:{name}", name or _GUEST, lambda: sit(name))

    def typed(name: str) -> Next:
        added = keeper.config.add_player(name)
        return sit(added) if isinstance(added, str) else Swap(replace(dialog, lines=(added,)))

    hint = Text("To add a name, type it on a keyboard or use a phone")
    options = tuple(map(option, (*keeper.config.roster(), "")))
    dialog = Dialog("player", Text("Who sits {seat}?", seat=seat), options, (hint,), typed=typed)
    return dialog
