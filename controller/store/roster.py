"""The players' names."""

import csv
import sqlite3
import unicodedata
from pathlib import Path

from controller.store.database import explain
from controller.store.files import read_text
from controller.store.seals import put
from controller.words.names import GUEST
from controller.words.order import spelling
from controller.words.speech import Language, say
from controller.words.text import Text

LONGEST_NAME = 24
_HEADINGS = {"name", "names", "player", "players", "姓名", "名字", "玩家", "选手", "昵称"}
_TOTALS = {"total", "合计", "总计"}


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


def read_names(path: Path) -> list[tuple[int, str]]:
    """Each name of a list or a spreadsheet's CSV, with its line."""
    lines = read_text(path).splitlines(keepends=True)
    tables = (
        [
            [cell.strip() for cell in row]
            for row in csv.reader(lines, delimiter=d, skipinitialspace=True)
        ]
        for d in ",;\t"
    )
    try:
        rows = max(tables, key=lambda rows: (any(map(_name_column, rows)), sum(map(len, rows))))
    except csv.Error as error:
        raise ValueError(f"{path}: {error}") from None
    for start, row in enumerate(rows, 1):
        if columns := _name_column(row):
            cells = (
                (n, r[columns[0]])
                for n, r in enumerate(rows[start:], start + 1)
                if len(r) > columns[0]
            )
            return [
                (n, cell) for n, cell in cells if cell and cell.lower() not in _HEADINGS | _TOTALS
            ]
    filled = [(n, [cell for cell in row if cell]) for n, row in enumerate(rows, 1) if any(row)]
    if wide := next((n for n, cells in filled if len(cells) > 1), None):
        raise ValueError(
            f"{path}, line {wide}: several columns; head the one with the names `name` or `姓名`"
        )
    return [(n, cells[0]) for n, cells in filled]


def _name_column(row: list[str]) -> list[int]:
    return [index for index, cell in enumerate(row) if cell.lower() in _HEADINGS]
