"""Builds the fullest sound history that several copies of the database hold between them."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from controller.storage import corrections, database, match_rows, standings
from controller.storage.checksums import Row, is_sound, put
from controller.storage.database import FULL, SPARE
from controller.storage.match_rows import MOVES, UNKNOWN, Loss, StoredLog
from controller.storage.salvage import SalvageReader

# More numbers than this without a match are no lost matches, but a damaged number.
MOST_MISSING = 10_000


@dataclass(slots=True)
class MergedDatabase:
    """A new database, in memory."""

    connection: sqlite3.Connection = field(default_factory=database.in_memory)
    # Whether the first copy lacked anything that another had.
    helped: bool = False
    # Copies that tell some match otherwise than an earlier one does, and were left out of it.
    dissenting: set[Path] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Found:
    """A match. One that is whole keeps its rows, so that it need not be inflated."""

    log: StoredLog
    rows: tuple[Row, Row] | None = None
    shares: Sequence[Row] = ()


def merge(copies: Sequence[SalvageReader], upgrading: bool) -> MergedDatabase:
    """Merge copies of the database. Where they disagree, the earlier one is right."""
    merged = MergedDatabase()
    origins = dict.fromkeys(origin for copy in copies for origin in copy.numbers)
    # A copy that was made in the middle of a match may have got further than the one that ended.
    begun = {copy.latest.origin for copy in copies if copy.latest}
    found = (
        (origin not in begun and _whole(copies, origin)) or _pieced(copies, origin, merged)
        for origin in origins
    )
    latest = next((copy.latest for copy in copies if copy.latest), None)
    matches = _numbered(_without_phantoms([each for each in found if each]), latest)
    merged.helped |= any(m.log.origin not in copies[0].numbers for m in matches)
    with merged.connection as connection:
        for match in matches:
            _write(connection, match, is_latest=match is matches[-1])
        corrections.carry_out_all(connection)
        tip = match_rows.latest(connection)
        for copy in copies:
            if tip and copy.latest and copy.latest.lines == tip.lines and (rows := copy.evidence()):
                connection.executemany("INSERT INTO evidence VALUES (?, ?, ?, ?)", rows)
                break
    # Older copies bring back names that were taken off the list, so a mere upgrade does without.
    upgrade = upgrading and copies and not (copies[0].damaged or merged.helped)
    with merged.connection as connection:
        for copy in copies[:1] if upgrade else copies:
            for name in copy.players():
                put(connection, "players", name)
    return merged


def _whole(copies: Sequence[SalvageReader], origin: str) -> _Found | None:
    """From the first copy that has the match, if nothing is wrong with it there."""
    copy = next(copy for copy in copies if origin in copy.numbers)
    full, spare = (
        copy.match_row(origin, each) if copy.is_sealed else None for each in (FULL, SPARE)
    )
    if not (full and is_sound("matches", full) and spare and is_sound("spare_matches", spare)):
        return None
    number, named, evening, started, lost, count, packed, _ = full
    shares = copy.shares(origin)
    ended = packed is not None and spare[-2] is not None and full[:-2] == spare[:-2]
    if named != origin or lost or not ended or len(shares) != count:
        return None
    return _Found(StoredLog(number, origin, evening, started), (full, spare), shares)


def _pieced(copies: Sequence[SalvageReader], origin: str, merged: MergedDatabase) -> _Found | None:
    log = None
    for copy in (copy for copy in copies if origin in copy.numbers):
        is_done = log and log.written is None and not log.lost
        if is_done and not (copy.latest and copy.latest.origin == origin):
            continue
        for part in copy.logs(origin):
            if not (joined := _joined(log, part) if log else part):
                merged.dissenting.add(copy.path)
                continue
            merged.helped |= copy is not copies[0] and (not log or joined.lines != log.lines)
            log = joined
    shares = next(filter(None, (copy.shares(origin) for copy in copies)), [])
    if log or not shares:
        return _Found(log, shares=shares) if log else None
    return _Found(_blank(number=shares[0][0], evening=shares[0][4]), shares=shares)


def _blank(number: int, evening: int = 0) -> StoredLog:
    """Stands for a match of which no entry is left."""
    return StoredLog(number, f"{number}@lost", evening, 0.0, (UNKNOWN,))


def _without_phantoms(matches: list[_Found]) -> list[_Found]:
    """A damaged origin names a match that has no entries, but has the shares of a real one."""
    real = [match for match in matches if match.log.lines != (UNKNOWN,)]
    taken = {match.log.number for match in real}
    blank = {m.log.number: m for m in matches[::-1] if m.log.number not in taken}
    return [*real, *blank.values()]


def _joined(log: StoredLog, other: StoredLog) -> StoredLog | None:
    """None if the two disagree."""
    lines = []
    for pair in zip_longest(log.lines, other.lines, fillvalue=UNKNOWN):
        known = set(pair) - {UNKNOWN, MOVES}
        if len(known) > 1:
            return None
        lines.append(known.pop() if known else max(pair))
    written = log.written and other.written and max(log.written, other.written)
    return replace(log, lines=tuple(lines), written=written)


def _numbered(matches: list[_Found], latest: StoredLog | None) -> list[_Found]:
    """In order, and numbered from 1 with none left out."""
    by_number = {match.log.number: match for match in matches}
    if len(by_number) == len(matches) and all(
        0 < n < len(matches) + MOST_MISSING for n in by_number
    ):
        return [
            by_number.get(number) or _Found(_blank(number))
            for number in range(1, max(by_number, default=0) + 1)
        ]
    # Two histories, of which one was begun afresh after the other had been lost.
    matches = sorted(
        matches, key=lambda m: (m.log.origin == (latest and latest.origin), m.log.started)
    )
    numbered, evening, before = [], 0, None
    for number, match in enumerate(matches, 1):
        evening += (
            before is None
            or match.log.evening != before.evening
            or match.log.number <= before.number
        )
        numbered.append(replace(match, log=replace(match.log, number=number, evening=evening)))
        before = match.log
    return numbered


def _write(connection: sqlite3.Connection, match: _Found, is_latest: bool) -> None:
    log = match.log
    if match.rows and not is_latest:
        _copy_shares(connection, match)
        for copy, row in zip((FULL, SPARE), match.rows, strict=True):
            put(connection, f"{copy}matches", log.number, log.origin, log.evening, *row[3:-1])
        return
    if match.rows and (unpacked := match_rows.from_packed(FULL, match.rows[0])):
        log = replace(log, lines=unpacked.lines)
    if is_latest:
        log = replace(log, written=log.written or log.started)
    elif log.written is not None:
        # No copy was found of it as it ended, so there may have been more.
        log = replace(log, lines=(*log.lines, UNKNOWN), written=None)
    if log.lost is Loss.RESULTS and match.shares:
        _copy_shares(connection, match)
    else:
        standings.settle(connection, log)
    match_rows.write(connection, log)


def _copy_shares(connection: sqlite3.Connection, match: _Found) -> None:
    for _, name, partner, game, _, *totals in match.shares:
        put(connection, "shares", match.log.number, name, partner, game, match.log.evening, *totals)
