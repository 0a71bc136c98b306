"""The stored evidence of the deal in play, and of the last twenty before it."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from controller.storage import format as stored
from controller.storage.checksums import put
from controller.table.log import DealBegan, EvidenceNote

FINISHED_KEPT = 20
_LATEST = "(SELECT coalesce(max(deal), 0) FROM evidence)"


def add(connection: sqlite3.Connection, notes: Sequence[EvidenceNote]) -> None:
    """Store more evidence, and drop that of deals which are too old to keep."""
    latest = "SELECT id, deal FROM evidence ORDER BY id DESC LIMIT 1"
    number, deal = connection.execute(latest).fetchone() or (0, 0)
    for note in notes:
        begins = isinstance(note, DealBegan)
        number, deal = number + 1, deal + begins
        put(connection, "evidence", number, deal, stored.encode(note))
        if begins:
            connection.execute("DELETE FROM evidence WHERE deal < ?", (deal - FINISHED_KEPT,))


def of_latest_deal(connection: sqlite3.Connection) -> list[EvidenceNote]:
    query = f"SELECT body FROM evidence WHERE deal = {_LATEST} ORDER BY id"
    return [stored.decode_note(body) for (body,) in connection.execute(query)]


def of_finished_deals(connection: sqlite3.Connection, in_play: bool) -> Iterator[str]:
    """Yield the stored evidence line by line, without the hidden cards of a deal `in_play`."""
    query = f"SELECT body FROM evidence WHERE deal <= {_LATEST} - ? ORDER BY id"
    yield from (body for (body,) in connection.execute(query, (in_play,)))


def by_deal(connection: sqlite3.Connection) -> Iterator[list[str]]:
    """Yield the stored lines of each deal's evidence, the latest deal first."""
    rows = connection.execute("SELECT deal, body FROM evidence ORDER BY deal DESC, id").fetchall()
    return ([body for _, body in lines] for _, lines in groupby(rows, key=itemgetter(0)))
