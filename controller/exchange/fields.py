"""How cards, seats and rules are read from JSON and TOML, with errors that name the field."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from pydantic import PlainValidator, TypeAdapter, ValidationError

from controller.rules.cards import LEVELS, Card, Rank, Suit, parse_card, parse_rank, parse_suit
from controller.rules.games import PRESETS, Game, Rules, default_preset
from controller.rules.seats import SEATS, TEAMS, Seat, Team

T = TypeVar("T")


def _from_text(parse: Callable[[str], T], what: str) -> Callable[[object], T]:
    def read(value: object) -> T:
        # Levels such as 7 get typed without quotes.
        if not isinstance(value, str) and type(value) is not int:
            raise ValueError(f"{what} is written as text")
        return parse(str(value))

    return read


def _from_number(members: tuple[T, ...], what: str) -> Callable[[object], T]:
    def read(value: object) -> T:
        if type(value) is not int or not 0 <= value < len(members):
            raise ValueError(f"{what} is a number from 0 to {len(members) - 1}")
        return members[value]

    return read


def parse_level(typed: str) -> Rank:
    level = parse_rank(typed)
    if level not in LEVELS:
        raise ValueError("a level runs from 2 to A")
    return level


_read_level = _from_text(parse_level, "a level")
CardField = Annotated[Card, PlainValidator(_from_text(parse_card, "a card"))]
CardsField = tuple[CardField, ...]
RankField = Annotated[Rank, PlainValidator(_from_text(parse_rank, "a rank"))]
LevelField = Annotated[Rank, PlainValidator(_read_level)]
SuitField = Annotated[Suit, PlainValidator(_from_text(parse_suit, "a suit"))]
SeatField = Annotated[Seat, PlainValidator(_from_number(SEATS, "a seat"))]
TeamField = Annotated[Team, PlainValidator(_from_number(TEAMS, "a team"))]
RulesField = str | dict[str, Any] | None

_RULES: Mapping[Game, TypeAdapter[Rules]] = {
    game: TypeAdapter(type(presets[default_preset(game)])) for game, presets in PRESETS.items()
}


def describe(error: ValueError) -> str:
    """The first fault, after the path of the field that has it."""
    if not isinstance(error, ValidationError):
        return str(error)
    fault = error.errors(include_url=False)[0]
    path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        cause = "there is no such setting"
    return f"{path.lstrip('.')}: {cause}" if path else cause


def read_rules(game: Game, given: RulesField, field: str = "rules") -> Rules:
    """A preset's name, or an object of `preset` plus options."""
    options = dict(given) if isinstance(given, dict) else {"preset": given}
    name = options.pop("preset", None) or default_preset(game)
    if not isinstance(name, str) or name not in PRESETS[game]:
        raise ValueError(f"{field}: the presets of {game} are {', '.join(PRESETS[game])}")
    preset = PRESETS[game][name]
    if not options:
        return preset
    values = asdict(preset)
    for option, value in options.items():
        if option not in values:
            raise ValueError(
                f"{field}: {game} has no option {option!r}; it has {', '.join(values)}"
            )
        # TOML has no null.
        values[option] = None if value in ("none", "never") else value
    try:
        if "must_play" in options:
            values["must_play"] = TypeAdapter(list[LevelField]).validate_python(
                values["must_play"] or []
            )
        if "last_level" in options:
            values["last_level"] = TypeAdapter(LevelField).validate_python(values["last_level"])
        return _RULES[game].validate_python(values)
    except ValidationError as error:
        raise ValueError(f"{field}: {describe(error)}") from None


def write_rules(game: Game, rules: Rules) -> str | dict[str, Any]:
    """The nearest preset, and whatever differs from it."""
    chosen = asdict(rules)
    changes = [
        {"preset": name, **{k: v for k, v in chosen.items() if v != getattr(preset, k)}}
        for name, preset in PRESETS[game].items()
    ]
    nearest = min(changes, key=len)
    if "must_play" in nearest:
        nearest["must_play"] = [level.code for level in chosen["must_play"]]
    if "last_level" in nearest:
        nearest["last_level"] = chosen["last_level"].code
    return nearest if len(nearest) > 1 else str(nearest["preset"])
