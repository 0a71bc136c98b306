"""Exports the stored matches as records, on every core when there are many.

A record needs its deal refereed again, move by move. That takes a few milliseconds a deal, and so
half a minute of one core for a club's history of several years.
"""

import json
import multiprocessing
import os
import signal
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from controller.exchange.export import records
from controller.storage.match_rows import StoredLog
from controller.storage.matches import match_of, stored_logs

# Matches that are held in memory at once. Fewer than this do not repay starting the workers.
BATCH_SIZE = 100


class ExportedMatch(NamedTuple):
    """One match's finished deals as lines of JSON, and a warning for each thing that is lost."""

    lines: list[str]
    warnings: list[str]


def export_matches(
    connection: sqlite3.Connection, number: int | None = None
) -> Iterator[ExportedMatch]:
    """Yield every stored match in order, or only the match with this number."""
    logs = stored_logs(connection, number)
    batch = list(islice(logs, BATCH_SIZE))
    if len(batch) < BATCH_SIZE:
        yield from (_export_match(*each) for each in batch)
        return
    # A forked worker would inherit the open database.
    with multiprocessing.get_context("spawn").Pool(initializer=_start_worker) as pool:
        while batch:
            yield from pool.starmap(_export_match, batch, chunksize=2)
            batch = list(islice(logs, BATCH_SIZE))


def _start_worker() -> None:
    # Ctrl+C is for the parent, which then ends the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A table may be running on this computer, and comes first. Windows has no `nice`.
    if hasattr(os, "nice"):
        os.nice(5)


def _export_match(number: int, started: float, log: StoredLog | None) -> ExportedMatch:
    if (match := match_of(log)) is None:
        return ExportedMatch([], [f"match {number} is damaged and was left out"])
    when = datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds")
    return ExportedMatch(
        [json.dumps({**record, "match": number, "started": when}) for record in records(match)],
        [
            f"match {number}, deal {deal}: its moves are lost"
            for deal, scored in enumerate(match.scored, 1)
            if scored.deal_log.damaged
        ],
    )
