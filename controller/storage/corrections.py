"""Corrections of earlier matches.

Each is an entry of the latest match, so that backups and the tip take note of it as of any play.
From there it is copied to the end of the log that it corrects.
"""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace

from controller.storage import match_rows, standings
from controller.storage.codecs import TAGS
from controller.storage.database import SCORE_COPY
from controller.storage.format import decode_entry, encode
from controller.storage.lines import UNKNOWN
from controller.storage.match_rows import Loss
from controller.storage.matches import entries_of
from controller.table.log import CorrectEarlier, Correction, LogEntry
from controller.table.match_log import replay

# Only a line with this tag in it is worth decoding to look for a correction.
_TAG = TAGS[CorrectEarlier].encode()


def correction_for(
    connection: sqlite3.Connection, number: int, change: Correction
) -> CorrectEarlier | None:
    """Return the entry that corrects an earlier match.

    Return None if the change does not fit that match, or if the match has lost a result.
    """
    log = match_rows.read(connection, number)
    if not log or log.lost is Loss.RESULTS:
        return None
    after = replay([*entries_of(log), LogEntry((change,))])
    fits = after is not None and not after.broken
    return CorrectEarlier(log.match_id, len(log.lines), change) if fits else None


def apply_corrections(connection: sqlite3.Connection, lines: Iterable[bytes]) -> None:
    """Copy each correction in these lines to its match's log, unless it is there already."""
    for entry in (decode_entry(line) for line in lines if _TAG in line):
        if isinstance(change := entry.changes[0], CorrectEarlier):
            _add(connection, change)


def apply_all_corrections(connection: sqlite3.Connection) -> None:
    """Apply every log's corrections again.

    After a merge, a match may have come from a copy that is older than its correction.
    """
    for (number,) in connection.execute("SELECT id FROM spare_matches ORDER BY id").fetchall():
        if log := match_rows.read(connection, number, SCORE_COPY):
            apply_corrections(connection, log.lines)


def _add(connection: sqlite3.Connection, earlier: CorrectEarlier) -> None:
    query = "SELECT id FROM matches WHERE origin = ? AND log IS NOT NULL ORDER BY id DESC"
    row = connection.execute(query, (earlier.match_id,)).fetchone()
    if not (log := row and match_rows.read(connection, row[0])):
        return
    lines = [*log.lines, *[UNKNOWN] * (earlier.entry_index + 1 - len(log.lines))]
    if lines[earlier.entry_index] != UNKNOWN:
        return
    lines[earlier.entry_index] = encode(LogEntry((earlier.change,))).encode()
    log = replace(log, lines=tuple(lines))
    if log.lost < Loss.RESULTS:
        standings.recompute(connection, log)
    match_rows.write_match_row(connection, log)
