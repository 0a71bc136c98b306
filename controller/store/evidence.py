"""The stored evidence of the deal in play, and of the last twenty before it."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from controller.store import format as stored
from controller.store.fields import describe
from controller.store.lines import read_lines
from controller.store.seals import put
from controller.table.log import DealBegan, Note

FINISHED_KEPT = 20
_LATEST = "(SELECT coalesce(max(deal), 0) FROM evidence)"


def add(connection: sqlite3.Connection, notes: Sequence[Note]) -> None:
    latest = "SELECT id, deal FROM evidence ORDER BY id DESC LIMIT 1"
    number, deal = connection.execute(latest).fetchone() or (0, 0)
    for note in notes:
        begins = isinstance(note, DealBegan)
        number, deal = number + 1, deal + begins
        put(connection, "evidence", number, deal, stored.encode(note))
        if begins:
            connection.execute("DELETE FROM evidence WHERE deal < ?", (deal - FINISHED_KEPT,))


def of_latest_deal(connection: sqlite3.Connection) -> list[Note]:
    query = f"SELECT body FROM evidence WHERE deal = {_LATEST} ORDER BY id"
    return [stored.decode_note(body) for (body,) in connection.execute(query)]


def of_finished_deals(connection: sqlite3.Connection, in_play: bool) -> Iterator[str]:
    """As stored, a line each. That of a deal `in_play` holds hidden cards, and is left out."""
    query = f"SELECT body FROM evidence WHERE deal <= {_LATEST} - ? ORDER BY id"
    yield from (body for (body,) in connection.execute(query, (in_play,)))


def read_deals(path: Path) -> Iterator[tuple[DealBegan, list[Note]]]:
    """Yield each deal of a file that `cardtable evidence` wrote."""
    deal: tuple[DealBegan, list[Note]] | None = None
    with path.open("rb") as opened:
        for line in read_lines(opened):
            try:
                note = stored.decode_note(line.text())
            except ValueError as error:
                cause = f"not a table's evidence: {describe(error)}"
                raise ValueError(f"{path}, line {line.number}: {cause}") from None
            if isinstance(note, DealBegan):
                yield from [deal] if deal else ()
                deal = note, []
            elif deal:
                deal[1].append(note)
            else:
                raise ValueError(f"{path}: the evidence does not start at the beginning of a deal")
    yield from [deal] if deal else ()
