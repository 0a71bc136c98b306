"""The stored evidence of the deal in play, and of the last twenty before it."""

import sqlite3
from collections.abc import Iterator, Sequence

from controller.store import format as stored
from controller.table.log import DealBegan, Note

FINISHED_KEPT = 20
_LATEST = "(SELECT coalesce(max(deal), 0) FROM evidence)"


def add(connection: sqlite3.Connection, notes: Sequence[Note]) -> None:
    for note in notes:
        begins = isinstance(note, DealBegan)
        insert = f"INSERT INTO evidence (deal, body) VALUES ({_LATEST} + ?, ?)"
        connection.execute(insert, (begins, stored.encode(note)))
        if begins:
            connection.execute(f"DELETE FROM evidence WHERE deal < {_LATEST} - ?", (FINISHED_KEPT,))


def of_latest_deal(connection: sqlite3.Connection) -> list[Note]:
    """Nothing if any of it is damaged, so that the table resumes from its log alone."""
    query = f"SELECT CAST(body AS BLOB) FROM evidence WHERE deal = {_LATEST} ORDER BY id"
    try:
        return [stored.decode_note(body) for (body,) in connection.execute(query)]
    except ValueError:
        return []


def of_finished_deals(connection: sqlite3.Connection, in_play: bool) -> Iterator[str]:
    """As stored, a line each. That of a deal `in_play` holds hidden cards, and is left out."""
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'evidence'").fetchone():
        query = f"SELECT body FROM evidence WHERE deal <= {_LATEST} - ? ORDER BY id"
        yield from (body for (body,) in connection.execute(query, (in_play,)))
