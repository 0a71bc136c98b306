"""Reads whatever is sound in a database file, of any version and in any state."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from controller.storage import match_rows
from controller.storage.checksums import Row, is_intact
from controller.storage.database import FULL, READ_ERRORS, SCORE_COPY
from controller.storage.format import decode_entry
from controller.storage.lines import UNKNOWN
from controller.storage.match_rows import StoredLog, match_id_of
from controller.table.log import LostEntry

# Past a damaged page rows are asked for one by one, until so many in a row are not there.
MOST_MISSING_ROWS = 500
_PLAYER_RESULT_IN_VERSION_1 = (int, str, str, str, *[int] * 9)


class SalvageReader:
    """Version 1 has no checksums. There, a row is sound if it inflates and decodes."""

    def __init__(self, path: Path, opener: Callable[[Path], sqlite3.Connection]) -> None:
        self.path, self._connection = path, opener(path)
        self._connection.text_factory = lambda raw: raw.decode(errors="replace")
        # Whether anything that was asked for turned out to be damaged.
        self.damaged = False

    def close(self) -> None:
        self._connection.close()

    @cached_property
    def has_checksums(self) -> bool:
        tables = ("spare_matches", "spare_entries", "matches")
        with suppress(*READ_ERRORS):
            query = "SELECT 1 FROM pragma_table_info(?) WHERE name = 'seal'"
            return any(self._connection.execute(query, (name,)).fetchone() for name in tables)
        return True

    @property
    def is_blank(self) -> bool:
        return not self.numbers and not self.damaged

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each match that it may have a copy of, by origin."""
        if self.has_checksums:
            rows = [
                row for copy in (SCORE_COPY, FULL) for row in self._rows(f"{copy}matches", "origin")
            ]
            found = {str(match_id): number for number, match_id in rows}
        else:
            found = {match_id_of(*row): row[0] for row in self._rows("matches", "started")}
        return found | {log.match_id: log.number for log in self._open_logs}

    @property
    def latest(self) -> StoredLog | None:
        return max(self._open_logs, key=lambda log: (log.number, len(log.lines)), default=None)

    def logs(self, match_id: str) -> Iterator[StoredLog]:
        """Yield each intact copy of a match's log, or of a part of it."""
        for copy in (FULL, SCORE_COPY) if self.has_checksums else (FULL,):
            if (row := self.match_row(match_id, copy)) and (log := self._unpacked(copy, row)):
                yield from [log] if log.match_id == match_id else []
        yield from (log for log in self._open_logs if log.match_id == match_id)

    def match_row(self, match_id: str, copy: str) -> Row | None:
        rows = self._select(f"SELECT * FROM {copy}matches WHERE id = ?", self.numbers.get(match_id))
        return rows[0] if rows else None

    def player_results(self, match_id: str) -> list[Row]:
        """Return a match's rows of `shares` without checksums, or none if any is damaged."""
        rows = self._select("SELECT * FROM shares WHERE match = ?", self.numbers.get(match_id))
        if self.has_checksums:
            return (
                [row[:-1] for row in rows] if all(is_intact("shares", row) for row in rows) else []
            )
        return (
            rows
            if all(tuple(map(type, row)) == _PLAYER_RESULT_IN_VERSION_1 for row in rows)
            else []
        )

    def players(self) -> list[str]:
        rows = self._select("SELECT * FROM players")
        names = [row[0] for row in rows if not self.has_checksums or is_intact("players", row)]
        return [name for name in names if isinstance(name, str) and "\ufffd" not in name]

    def evidence(self) -> list[Row]:
        """Return all the evidence or none, since the tracker would take a part for the whole."""
        rows = self._select("SELECT * FROM evidence ORDER BY id") if self.has_checksums else []
        sound = rows and all(is_intact("evidence", row) for row in rows)
        return rows if sound and rows[-1][0] - rows[0][0] == len(rows) - 1 else []

    @cached_property
    def _open_logs(self) -> list[StoredLog]:
        if not self.has_checksums:
            return self._open_in_version_1()
        logs = (
            match_rows.from_entries(each, self._rows(f"{each}entries"))
            for each in (FULL, SCORE_COPY)
        )
        return [log for log in logs if log]

    def _open_in_version_1(self) -> list[StoredLog]:
        matches = self._select("SELECT * FROM matches WHERE log IS NULL ORDER BY id DESC LIMIT 1")
        rows = self._rows("entries", "at, CAST(body AS BLOB)")
        lines = {place: body for place, _, body in rows if _decodes(body)}
        if not (matches and lines and _is_match_row(matches[0])):
            return []
        length = max(place for place, *_ in rows if place <= len(rows) + MOST_MISSING_ROWS)
        self.damaged |= len(lines) != length
        number, evening, started, _ = matches[0]
        whole = tuple(lines.get(place, UNKNOWN) for place in range(1, length + 1))
        written = rows[-1][1] if isinstance(rows[-1][1], float) else started
        return [StoredLog(number, match_id_of(number, started), evening, started, whole, written)]

    def _unpacked(self, copy: str, row: Row) -> StoredLog | None:
        if self.has_checksums:
            return match_rows.from_packed(copy, row)
        with suppress(zlib.error, TypeError):
            if _is_match_row(row):
                number, evening, started, packed = row
                lines = tuple(zlib.decompress(packed).split(b"\n"))
                return StoredLog(number, match_id_of(number, started), evening, started, lines)
        self.damaged |= row[-1] is not None
        return None

    def _rows(self, table: str, columns: str | None = None) -> list[Row]:
        """Every row that can be reached, with its id first."""
        query = f"SELECT {f'id, {columns}' if columns else '*'} FROM {table}"
        rows: list[Row] = []
        with suppress(*READ_ERRORS):
            rows.extend(self._connection.execute(query))
            return rows
        self.damaged = True
        number = found = len(rows)
        while (number := number + 1) < found + MOST_MISSING_ROWS:
            if more := self._select(f"{query} WHERE id = ?", number):
                rows, found = rows + more, number
        return rows

    def _select(self, query: str, *values: object) -> list[Row]:
        try:
            return self._connection.execute(query, values).fetchall()
        except READ_ERRORS:
            self.damaged = True
            return []


def _is_match_row(row: Row) -> bool:
    return tuple(map(type, row[:-1])) == (int, int, float)


def _decodes(body: object) -> bool:
    return isinstance(body, bytes) and LostEntry() not in decode_entry(body).changes
