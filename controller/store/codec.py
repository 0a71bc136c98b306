"""Log entries as JSON. Each value names its class, so the text explains itself."""

import json
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from controller.rules.cards import Card, Rank, parse_rank
from controller.table.log import Entry, Unreadable

VERSION = 1


def encode(entry: Entry) -> str:
    return json.dumps({"v": VERSION, **_plain(entry)}, separators=(",", ":"), ensure_ascii=False)


def decode(text: str | bytes) -> Entry:
    """An entry that cannot be read stands as such, so that the table can resume before it."""
    try:
        value = json.loads(text)
        entry = _build(Entry, value) if value.pop("v") == VERSION else None
    except (ValueError, TypeError, KeyError, AttributeError):
        entry = None
    return entry if isinstance(entry, Entry) and entry.changes else Entry((Unreadable(),))


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        # Rules are written in full, so that a default that changes one day alters no old match.
        whole = type(value).__name__.endswith("Rules")
        given = (
            f.name
            for f in fields(value)
            if whole or f.default is MISSING or f.default != getattr(value, f.name)
        )
        return {
            "is": type(value).__name__,
            **{name: _plain(getattr(value, name)) for name in given},
        }
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.code if isinstance(value, Rank) else value


@cache
def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if isinstance(hint, UnionType) else (hint,)


@cache
def _class_named(hint: Any, name: str) -> tuple[Any, dict[str, Any]]:
    kind = {choice.__name__: choice for choice in _choices(hint)}[name]
    return kind, get_type_hints(kind)


def _build(hint: Any, value: Any) -> Any:
    if isinstance(value, dict):
        kind, hints = _class_named(hint, value.pop("is"))
        return kind(**{name: _build(hints[name], each) for name, each in value.items()})
    kind = _choices(hint)[0]
    if value is None and type(None) in _choices(hint):
        return None
    if get_origin(kind) is tuple and isinstance(value, list):
        return tuple(_build(get_args(kind)[0], each) for each in value)
    if get_origin(kind) is Literal and value in get_args(kind):
        return value
    if kind is Rank:
        return parse_rank(value)
    if kind is Card or issubclass(kind, Enum) or (kind is float and type(value) is int):
        return kind(value)
    if type(value) is not kind:
        raise TypeError(f"{value!r} is not a {kind}")
    return value
