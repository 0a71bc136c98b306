"""The players' names."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable

from controller.storage.checksums import put
from controller.words.names import GUEST
from controller.words.pinyin import pinyin_key
from controller.words.text import Text
from controller.words.translation import Language, say

LONGEST_NAME = 24
# A short Chinese name that is spaced out to line up with longer ones, as in 张　三.
_PADDED = re.compile("[\u3400-\u9fff](?: [\u3400-\u9fff]){1,2}")


def roster(connection: sqlite3.Connection) -> list[str]:
    """Return every name, with those who played last first, since they are likely to be here."""
    query = """
        SELECT name, coalesce(latest, 0) FROM players
        LEFT JOIN (SELECT name, max(match) AS latest FROM shares GROUP BY name) USING (name)
    """
    latest = dict(connection.execute(query).fetchall())
    return sorted(latest, key=lambda name: (-latest[name], pinyin_key(name)))


def tidy_name(typed: str) -> str | Text:
    """Return a typed name as it is stored, or why it cannot be."""
    # NFC would swap some rare Chinese characters for their commoner twins, so nothing is folded.
    name = " ".join("".join(c for c in typed if unicodedata.category(c) != "Cf").split())
    has_controls = any(unicodedata.category(c) in ("Cc", "Cs") for c in name)
    if has_controls or not any(c.isalnum() for c in name):
        return Text("A name needs letters or digits, and no control characters")
    if name.casefold() in (say(GUEST, language).casefold() for language in Language):
        return Text("{name} stands for a seat with no name. Choose another", name=name)
    if len(name) > LONGEST_NAME:
        return Text("A name has at most {count} characters", count=LONGEST_NAME)
    return _unpadded(name)


def name_key(name: str) -> str:
    """Return what two spellings of one name share: they may differ in capitals and in padding."""
    return _unpadded(name).casefold()


def _unpadded(name: str) -> str:
    return name.replace(" ", "") if _PADDED.fullmatch(name) else name


def as_listed(typed: str, listed: Iterable[str]) -> str | Text:
    """Return a typed name as the list has it, if it is there at all, or why it cannot be one."""
    name = tidy_name(typed)
    if isinstance(name, Text) or name in (listed := list(listed)):
        return name
    return next((each for each in listed if name_key(each) == name_key(name)), name)


def add_players(connection: sqlite3.Connection, names: Iterable[str]) -> None:
    """Add the names that the list does not have yet, in any spelling."""
    known = {name_key(name) for (name,) in connection.execute("SELECT name FROM players")}
    with connection:
        for name in names:
            if name_key(name) not in known:
                known.add(name_key(name))
                put(connection, "players", name)


def remove_players(connection: sqlite3.Connection, names: Iterable[str]) -> None:
    """Take names off the list. Their scores stay."""
    listed = {name for (name,) in connection.execute("SELECT name FROM players")}
    spellings = {name_key(name): name for name in listed}
    with connection:
        for name in names:
            stored = name if name in listed else spellings.get(name_key(name))
            connection.execute("DELETE FROM players WHERE name = ?", (stored,))
