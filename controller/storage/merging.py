"""Builds the fullest sound history that several copies of the database hold between them."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from controller.storage import corrections, database, match_rows, standings
from controller.storage.checksums import Row, is_intact, put
from controller.storage.database import FULL, SCORE_COPY
from controller.storage.lines import UNKNOWN, merge_lines
from controller.storage.match_rows import Loss, StoredLog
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
    conflicting: set[Path] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Found:
    """A match. One that is whole keeps its rows, so that it need not be inflated."""

    log: StoredLog
    rows: tuple[Row, Row] | None = None
    player_results: Sequence[Row] = ()


def merge(copies: Sequence[SalvageReader], upgrading: bool) -> MergedDatabase:
    """Merge copies of the database. Where they disagree, the earlier one is right."""
    merged = MergedDatabase()
    match_ids = dict.fromkeys(match_id for copy in copies for match_id in copy.numbers)
    # A copy that was made in the middle of a match may have got further than the one that ended.
    begun = {copy.latest.match_id for copy in copies if copy.latest}
    found = (
        (match_id not in begun and _whole(copies, match_id)) or _pieced(copies, match_id, merged)
        for match_id in match_ids
    )
    latest = next((copy.latest for copy in copies if copy.latest), None)
    matches = _numbered(_without_phantoms([each for each in found if each]), latest)
    merged.helped |= any(m.log.match_id not in copies[0].numbers for m in matches)
    with merged.connection as connection:
        for match in matches:
            _write(connection, match, is_latest=match is matches[-1])
        corrections.apply_all_corrections(connection)
        last = match_rows.latest(connection)
        for copy in copies:
            if (
                last
                and copy.latest
                and copy.latest.lines == last.lines
                and (rows := copy.evidence())
            ):
                connection.executemany("INSERT INTO evidence VALUES (?, ?, ?, ?)", rows)
                break
    # Older copies bring back names that were taken off the list, so a mere upgrade does without.
    upgrade = upgrading and copies and not (copies[0].damaged or merged.helped)
    with merged.connection as connection:
        for copy in copies[:1] if upgrade else copies:
            for name in copy.players():
                put(connection, "players", name)
    return merged


def _whole(copies: Sequence[SalvageReader], match_id: str) -> _Found | None:
    """Return a match from the first copy that has it, if nothing is wrong with it there."""
    copy = next(copy for copy in copies if match_id in copy.numbers)
    full, score_copy = (
        copy.match_row(match_id, each) if copy.has_checksums else None
        for each in (FULL, SCORE_COPY)
    )
    if not (
        full
        and is_intact("matches", full)
        and score_copy
        and is_intact("spare_matches", score_copy)
    ):
        return None
    number, named, evening, started, lost, count, packed, _ = full
    player_results = copy.player_results(match_id)
    ended = packed is not None and score_copy[-2] is not None and full[:-2] == score_copy[:-2]
    if named != match_id or lost or not ended or len(player_results) != count:
        return None
    return _Found(StoredLog(number, match_id, evening, started), (full, score_copy), player_results)


def _pieced(
    copies: Sequence[SalvageReader], match_id: str, merged: MergedDatabase
) -> _Found | None:
    log = None
    for copy in (copy for copy in copies if match_id in copy.numbers):
        is_done = log and log.written is None and not log.lost
        if is_done and not (copy.latest and copy.latest.match_id == match_id):
            continue
        for part in copy.logs(match_id):
            if not (joined := _joined(log, part) if log else part):
                merged.conflicting.add(copy.path)
                continue
            merged.helped |= copy is not copies[0] and (not log or joined.lines != log.lines)
            log = joined
    player_results = next(filter(None, (copy.player_results(match_id) for copy in copies)), [])
    if log or not player_results:
        return _Found(log, player_results=player_results) if log else None
    return _Found(
        _blank(number=player_results[0][0], evening=player_results[0][4]),
        player_results=player_results,
    )


def _blank(number: int, evening: int = 0) -> StoredLog:
    """Stands for a match of which no entry is left."""
    return StoredLog(number, f"{number}@lost", evening, 0.0, (UNKNOWN,))


def _without_phantoms(matches: list[_Found]) -> list[_Found]:
    """Drop the matches that exist only as a damaged id: no entries, but a real match's results."""
    real = [match for match in matches if match.log.lines != (UNKNOWN,)]
    taken = {match.log.number for match in real}
    blank = {m.log.number: m for m in matches[::-1] if m.log.number not in taken}
    return [*real, *blank.values()]


def _joined(log: StoredLog, other: StoredLog) -> StoredLog | None:
    """Merge two copies of a match's log, or return None if they conflict."""
    if (lines := merge_lines(log.lines, other.lines)) is None:
        return None
    written = log.written and other.written and max(log.written, other.written)
    return replace(log, lines=tuple(lines), written=written)


def _numbered(matches: list[_Found], latest: StoredLog | None) -> list[_Found]:
    """Return the matches in order, numbered from 1 with no number left out."""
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
        matches, key=lambda m: (m.log.match_id == (latest and latest.match_id), m.log.started)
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
        _copy_player_results(connection, match)
        for copy, row in zip((FULL, SCORE_COPY), match.rows, strict=True):
            put(connection, f"{copy}matches", log.number, log.match_id, log.evening, *row[3:-1])
        return
    if match.rows and (unpacked := match_rows.from_packed(FULL, match.rows[0])):
        log = replace(log, lines=unpacked.lines)
    if is_latest:
        log = replace(log, written=log.written or log.started)
    elif log.written is not None:
        # No copy was found of it as it ended, so there may have been more.
        log = replace(log, lines=(*log.lines, UNKNOWN), written=None)
    if log.lost is Loss.RESULTS and match.player_results:
        _copy_player_results(connection, match)
    else:
        standings.recompute(connection, log)
    match_rows.write(connection, log)


def _copy_player_results(connection: sqlite3.Connection, match: _Found) -> None:
    for _, name, partner, game, _, *totals in match.player_results:
        put(connection, "shares", match.log.number, name, partner, game, match.log.evening, *totals)
