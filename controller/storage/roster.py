"""The players' names."""

import sqlite3
import unicodedata
from collections.abc import Iterable

from controller.storage.checksums import put
from controller.words.names import GUEST
from controller.words.pinyin import pinyin_key
from controller.words.text import Text
from controller.words.translation import Language, say

LONGEST_NAME = 24


def roster(connection: sqlite3.Connection) -> list[str]:
    """Those who played last come first, so that tonight's players are a few presses away."""
    query = """
        SELECT name, coalesce(latest, 0) FROM players
        LEFT JOIN (SELECT name, max(match) AS latest FROM shares GROUP BY name) USING (name)
    """
    latest = dict(connection.execute(query).fetchall())
    return sorted(latest, key=lambda name: (-latest[name], pinyin_key(name)))


def tidy_name(typed: str) -> str | Text:
    """The name as it is kept, or why it cannot be."""
    # NFC would swap some rare Chinese characters for their commoner twins, so nothing is folded.
    name = " ".join("".join(c for c in typed if unicodedata.category(c) != "Cf").split())
    has_controls = any(unicodedata.category(c) in ("Cc", "Cs") for c in name)
    if has_controls or not any(c.isalnum() for c in name):
        return Text("A name needs letters or digits, and no control characters")
    if name.casefold() in (say(GUEST, language).casefold() for language in Language):
        return Text("{name} stands for a seat with no name. Choose another", name=name)
    if len(name) > LONGEST_NAME:
        return Text("A name has at most {count} characters", count=LONGEST_NAME)
    return name


def as_listed(typed: str, listed: Iterable[str]) -> str | Text:
    """Return a typed name as the list has it, if that is only in other capitals, or why not."""
    name = tidy_name(typed)
    if isinstance(name, Text) or name in (listed := list(listed)):
        return name
    return next((each for each in listed if each.casefold() == name.casefold()), name)


def add_players(connection: sqlite3.Connection, names: Iterable[str]) -> None:
    """Add the names that the list does not have yet, in any capitals."""
    known = {name.casefold() for (name,) in connection.execute("SELECT name FROM players")}
    with connection:
        for name in names:
            if name.casefold() not in known:
                known.add(name.casefold())
                put(connection, "players", name)


def remove_players(connection: sqlite3.Connection, names: Iterable[str]) -> None:
    with connection:
        connection.executemany("DELETE FROM players WHERE name = ?", zip(names))
