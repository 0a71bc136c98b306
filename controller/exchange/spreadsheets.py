"""The rows of a list as people save it: text in any usual encoding, or a workbook."""

import csv
import io
import re
import zipfile
from bisect import bisect
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from controller.words.errors import WordedError
from controller.words.text import Text

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

LARGEST_LIST, MOST_ROWS = 10_000_000, 5000
# Room for a title and headings above the rows that count.
SPARE_ROWS = 20
_LARGEST_UNPACKED, _MOST_MERGED = 100_000_000, 100 * MOST_ROWS
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BOTH_GBK_AND_UTF_8 = re.compile(rb"(?:[\1-\x7f]|[\xc2-\xdf][\xa1-\xbf])*+")
_FOREIGN_WORD = re.compile("[A-Za-z][À-ɏ]|[À-ɏ][a-z]|[А-Я][а-я]{2}|[Α-Ω][α-ω]{2}")
TOO_LARGE = Text("The list is larger than 10 MB")
TOO_LONG = Text("The list has more than {count} rows", count=MOST_ROWS)
# A row that is not blank, after its number.
Row = tuple[int, list[str]]


class AsAbove(str):
    """A cell that is empty because it is merged with the one above."""


class ListError(WordedError):
    def __init__(self, cause: Text, row: int | None = None) -> None:
        super().__init__(
            cause if row is None else Text("line {row}: {cause}", row=row, cause=cause)
        )


def readings(raw: bytes) -> tuple[list[list[Row]], bool]:
    """Each sheet of a workbook, or the text cut at each usual separator; and whether it is text."""
    if len(raw) > LARGEST_LIST:
        raise ListError(TOO_LARGE)
    return (_sheets(raw), False) if raw.startswith(_WORKBOOKS) else (_cuts(raw), True)


def _filled(rows: Iterable[Iterable[str]]) -> list[Row]:
    stripped = (
        (number, [cell and cell.strip() for cell in row]) for number, row in enumerate(rows, 1)
    )
    found = list(islice((row for row in stripped if any(row[1])), MOST_ROWS + SPARE_ROWS + 1))
    if len(found) > MOST_ROWS + SPARE_ROWS:
        raise ListError(TOO_LONG)
    return found


def _possible_encodings(raw: bytes) -> list[str]:
    """A few names in GBK, such as 郑伟, are sound UTF-8 too, though of no word in any language."""
    if _BOTH_GBK_AND_UTF_8.fullmatch(raw) and not _FOREIGN_WORD.search(raw.decode()):
        return ["gb18030"]
    return ["utf_8", "utf_16", "gb18030", "cp1252"]


def _cuts(raw: bytes) -> list[list[Row]]:
    from charset_normalizer import from_bytes

    text = from_bytes(raw, cp_isolation=_possible_encodings(raw)).best()
    if text is None:
        raise ListError(
            Text("It is no list that can be read. Save it as a workbook, or as CSV in UTF-8")
        )
    lines = io.StringIO(str(text), newline="").readlines()
    try:
        return [_filled(csv.reader(lines, delimiter=d, skipinitialspace=True)) for d in ",;\t"]
    except csv.Error as error:
        raise ListError(Text("Cause: {detail}", detail=str(error))) from None


def _sheets(raw: bytes) -> list[list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if raw.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
            if sum(part.file_size for part in parts) > _LARGEST_UNPACKED:
                raise ListError(TOO_LARGE)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        shown = (each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
        # The library refuses to look for merged cells in OpenDocument.
        merges = b"opendocument" not in raw[:100]
        return [_rows(book, each.name, merges) for each in shown]
    except (CalamineError, zipfile.BadZipFile):
        raise ListError(Text("The workbook is damaged, or has a password")) from None


def _rows(book: "CalamineWorkbook", name: str, merges: bool) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows = _filled(map(_cell, row) for row in sheet.to_python(skip_empty_area=False))
    numbers = [number for number, _ in rows]
    merged = (
        (cells, column)
        for (top, column), (bottom, _) in (merges and sheet.merged_cell_ranges) or ()
        for _, cells in rows[bisect(numbers, top + 1) : bisect(numbers, bottom + 1)]
    )
    for cells, column in islice(merged, _MOST_MERGED):
        if cells[column : column + 1] == [""]:
            cells[column] = AsAbove()
    return rows


def _cell(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
