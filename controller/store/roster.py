"""The players' names."""

import sqlite3
import unicodedata

from controller.store.database import explain
from controller.store.seals import put
from controller.words.names import GUEST
from controller.words.order import spelling
from controller.words.speech import Language, say
from controller.words.text import Text

LONGEST_NAME = 24


def roster(connection: sqlite3.Connection) -> list[str]:
    """Those who played last come first, so that tonight's players are a few presses away."""
    query = """
        SELECT name, coalesce(latest, 0) FROM players
        LEFT JOIN (SELECT name, max(match) AS latest FROM shares GROUP BY name) USING (name)
    """
    latest = dict(connection.execute(query).fetchall())
    return sorted(latest, key=lambda name: (-latest[name], spelling(name)))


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


def add_players(connection: sqlite3.Connection, names: list[str]) -> None:
    with connection:
        for name in names:
            put(connection, "players", name)


def remove_players(connection: sqlite3.Connection, names: list[str]) -> None:
    with connection:
        connection.executemany("DELETE FROM players WHERE name = ?", zip(names))


def add_player(connection: sqlite3.Connection, typed: str) -> str | Text:
    name = tidy_name(typed)
    try:
        if isinstance(name, str):
            add_players(connection, [name])
    except sqlite3.Error as error:
        return explain(error)
    return name
