"""Reads cards, seats and rules from JSON and TOML, with errors that name the field."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, PlainValidator, TypeAdapter, ValidationError

from controller.rules.cards import LEVELS, Card, Rank, Suit, parse_card, parse_rank, parse_suit
from controller.rules.games import PRESETS, Game, Rules, default_preset
from controller.rules.seats import SEATS, TEAMS, Seat, Team

T = TypeVar("T")
# No rule or score needs more, and far larger numbers overflow when they are added or stored.
LARGEST_NUMBER = 1_000_000
# Left to itself, pydantic would read `time_limit = true` as one minute.
NOT_A_FLAG = "this setting takes a value, not true or false"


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
    """Return the level (级) that a user typed, from 2 to A. Raises ValueError."""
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


class _LevelOptions(BaseModel):
    """The house rules whose values are levels, which users write as "10" or "K"."""

    must_play: list[LevelField] | None = None
    last_level: LevelField = Rank.ACE


def describe(error: ValueError) -> str:
    """Return an error as one line. For a pydantic error, that is its first field and cause."""
    if not isinstance(error, ValidationError):
        return str(error)
    fault = error.errors(include_url=False)[0]
    # pydantic puts the branch of a union in the path too, which means nothing to a user.
    keys = (key for key in fault["loc"] if key != "constrained-int")
    path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        cause = "there is no such setting"
    return f"{path.lstrip('.')}: {cause}" if path else cause


def read_rules(game: Game, given: RulesField, field: str = "rules") -> Rules:
    """Return the rules that a preset's name, or an object of `preset` and options, stands for.

    Raises ValueError with a message that begins with `field`.
    """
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
        if isinstance(value, bool) and not isinstance(values[option], bool):
            raise ValueError(f"{field}: {option}: {NOT_A_FLAG}")
        # TOML has no null.
        values[option] = None if value in ("none", "never") else value
    try:
        levels = _LevelOptions.model_validate({option: values[option] for option in options})
        if "must_play" in options:
            values["must_play"] = levels.must_play or []
        if "last_level" in options:
            values["last_level"] = levels.last_level
        rules = _RULES[game].validate_python(values)
    except ValidationError as error:
        raise ValueError(f"{field}: {describe(error)}") from None
    for option, value in asdict(rules).items():
        if isinstance(value, int) and value > LARGEST_NUMBER:
            raise ValueError(f"{field}: {option} must be at most {LARGEST_NUMBER}")
    return rules


def write_rules(game: Game, rules: Rules) -> str | dict[str, Any]:
    """Return rules as `read_rules` takes them: the nearest preset, and whatever differs."""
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
