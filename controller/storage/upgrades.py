"""Brings a stored value of an earlier version up to date, one version at a time.

A step speaks only of stored JSON, and never changes once its version is released.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

# Version 1 named each value's class under `is`, and left out the fields that had these values.
_LEFT_OUT_OF_1: dict[str, dict[str, Any]] = {
    "Entry": {"played": 0},
    "NewMatch": {"way": "watched", "players": [""] * 4, "deals": None, "minutes": None},
    "Step": {"marks": []},
    "Rewrite": {"automatic": False},
    "Accept": {"time_up": False},
    "Undo": {"entries": 1},
    "GuandanTerms": {"previous": None},
    "ShengjiTerms": {"banker": None, "any_beaten_unit": False},
    "Points": {"winners": [], "banded": False},
    "Draw": {"taken_from": None},
    "EndDealing": {"doubted": []},
    "Play": {"reading": None, "attempted": [], "out": False},
    "Pass": {"implied": False},
    "Bury": {"cards": []},
    "Claim": {"kitty_points": 0, "multiplier": 2},
}
_NEW_IN_2: dict[str, dict[str, Any]] = {
    "Entry": {"automatic": False},
    "Step": {"public": True},
    "Play": {"unseen": 0, "forced": False},
    "Accept": {"chance": 1, "rivals": [], "asked": False},
    "MendResult": {"automatic": False},
    "SetLevels": {"after_deal": False},
}


@lru_cache(maxsize=100)
def _tag_for(class_name: str) -> str:
    """Return the tag for a class that version 1 named: `new_match` for `NewMatch`."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", class_name).lower()


def stored_tag(value: dict[str, Any]) -> str:
    """Return the tag of a stored object of any version, without the cost of upgrading it."""
    return str(value["type"]) if "type" in value else _tag_for(str(value["is"]))


def _from_1(value: dict[str, Any]) -> dict[str, Any]:
    name = str(value.get("is"))
    given = {key: each for key, each in value.items() if key != "is"}
    tag = _tag_for(name)
    return {"type": tag, **_LEFT_OUT_OF_1.get(name, {}), **given, **_NEW_IN_2.get(name, {})}


_NEW_IN_3: dict[str, dict[str, Any]] = {
    "guandan_rules": {"double_gain": 3, "last_level": "A", "tribute_return": "ten_or_less"},
    "shengji_rules": {
        "level_step": 40,
        "most_levels": 3,
        "jack_hook": False,
        "tie_goes_to": "nobody",
    },
    "finish": {"by_foul": False},
    "points": {"hooked": False, "by_foul": False},
    "new_match": {"fixture": None},
}


def _from_2(value: dict[str, Any]) -> dict[str, Any]:
    return value | _NEW_IN_3.get(str(value.get("type")), {})


# It upgrades one object, whose parts have been upgraded already.
_Step = Callable[[dict[str, Any]], dict[str, Any]]
# Version 4 only added tags, so version 3 needs no step.
_STEPS: dict[int, _Step] = {1: _from_1, 2: _from_2}


def _throughout(value: Any, step: _Step) -> Any:
    if isinstance(value, list):
        return [_throughout(each, step) for each in value]
    if not isinstance(value, dict):
        return value
    return step({key: _throughout(each, step) for key, each in value.items()})


def upgrade(stored: object, current: int) -> Any:
    """Return a value as version `current` writes it, without its `v`. Raises ValueError."""
    version = stored.pop("v", None) if isinstance(stored, dict) else None
    if type(version) is not int or not 1 <= version <= current:
        raise ValueError("it is of no version that this cardtable knows")
    for step in (step for before, step in _STEPS.items() if before >= version):
        stored = _throughout(stored, step)
    return stored
