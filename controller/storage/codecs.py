"""The parts from which a stored format is spelled out."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from pydantic_core import core_schema


class Codec(NamedTuple):
    """How one kind of value is checked and read, and how it is written."""

    schema: core_schema.CoreSchema
    write: Callable[[Any], Any] = lambda value: value
    # Whether a field with this value is left out of the stored object.
    is_left_out: Callable[[Any], bool] | None = None


# Each stored class, with its tag and how it is written.
TAGS: dict[type, str] = {}
WRITERS: dict[type, Callable[[Any], Any]] = {}


def words(meanings: Mapping[Any, Any]) -> Codec:
    """Return the codec of a value that is stored as one of a few words."""
    spellings = {meaning: word for word, meaning in meanings.items()}
    known = core_schema.literal_schema(list(meanings))
    read = core_schema.no_info_after_validator_function(meanings.__getitem__, known)
    return Codec(read, spellings.__getitem__)


def same(*values: str | int) -> Codec:
    return words({each: each for each in values})


def many(each: Codec) -> Codec:
    read = core_schema.no_info_after_validator_function(tuple, core_schema.list_schema(each.schema))
    return Codec(read, lambda values: [each.write(value) for value in values])


def maybe(shape: Codec) -> Codec:
    read = core_schema.nullable_schema(shape.schema)
    return Codec(read, lambda value: None if value is None else shape.write(value))


def added(shape: Codec, before: object) -> Codec:
    """Return the codec of a field that is added to a released format, such as a new house rule.

    `before` is the value that gives the behaviour from before the field existed. An object that
    lacks the field is read with that value, and the value is never written. So stored objects
    keep their meaning, and an older release can read whatever does not use the new field.
    """
    schema = core_schema.with_default_schema(shape.schema, default=before)
    return Codec(schema, shape.write, lambda value: value == before)


def tagged(tag: str, kind: type, /, **keys: Codec) -> Codec:
    """`keys` are the stored names of the class's fields, in the order that it declares them."""
    names = [field.name for field in fields(kind)]
    if len(keys) != len(names):
        raise TypeError(f"{kind.__name__} has the fields {names}, but {tag} stores {list(keys)}")
    parts = list(zip(keys, names, keys.values(), strict=True))
    schemas = {"type": core_schema.literal_schema([tag])} | {k: s.schema for k, s in keys.items()}
    stored = {
        key: core_schema.typed_dict_field(schema, required=schema["type"] != "default")
        for key, schema in schemas.items()
    }

    def write(value: Any) -> dict[str, Any]:
        return {"type": tag} | {
            key: shape.write(getattr(value, name))
            for key, name, shape in parts
            if not (shape.is_left_out and shape.is_left_out(getattr(value, name)))
        }

    TAGS[kind], WRITERS[kind] = tag, write
    read = core_schema.no_info_after_validator_function(
        lambda found: kind(**{name: found[key] for key, name, _ in parts}),
        core_schema.typed_dict_schema(stored, extra_behavior="forbid"),
        metadata={"tag": tag},
    )
    return Codec(read, write)


def one_of(*objects: Codec) -> Codec:
    """Return the codec of a value that is any of these tagged objects."""
    choices = {shape.schema["metadata"]["tag"]: shape.schema for shape in objects}
    read = core_schema.tagged_union_schema(choices, "type")
    return Codec(read, lambda value: WRITERS[type(value)](value))


def as_line(value: object, version: int) -> str:
    """Return a value as one line of JSON with its version. Its class must be `tagged`."""
    stored = {"v": version, **WRITERS[type(value)](value)}
    return json.dumps(stored, separators=(",", ":"), ensure_ascii=False)


FLAG = Codec(core_schema.bool_schema(strict=True))
WHOLE = Codec(core_schema.int_schema(strict=True))
NUMBER = Codec(core_schema.float_schema(strict=True, allow_inf_nan=False))
TEXT = Codec(core_schema.str_schema(strict=True))
