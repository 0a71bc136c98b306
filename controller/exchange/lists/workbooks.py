"""Reads the rows of each sheet of a workbook: .xlsx, .xls or .ods."""

import io
import re
import zipfile
import zlib
from bisect import bisect
from collections import defaultdict
from itertools import islice
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from controller.exchange.lists.rows import (
    MOST_ROWS,
    TOO_LARGE,
    AsAbove,
    ListError,
    Row,
    filled_rows,
)
from controller.words.text import Text

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DAMAGED = Text("The workbook is damaged, or has a password")
_LARGEST_UNPACKED, _MOST_MERGED, _MOST_CELLS = 100_000_000, 100 * MOST_ROWS, 2_000_000
_FILLED_CELL = re.compile(rb'[<:]c (?:[^<>]{0,99} )?r="([A-Z]{1,3})(\d{1,7})"[^<>/]{0,99}>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

# The row and column of a merged area's first cell and of its last, counted from 0.
_Area = tuple[tuple[int, int], tuple[int, int]]


def read_sheets(raw: bytes) -> dict[str, list[Row]]:
    """Return the rows of each visible sheet, by its name. Raises ListError."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if raw.startswith(b"PK"):
            _check_unpacked_size(zipfile.ZipFile(io.BytesIO(raw)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        shown = (each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
        areas = _opendocument_areas(raw) if b"opendocument" in raw[:100] else None
        return {
            each.name: _rows(book, each.name, None if areas is None else areas[each.name])
            for each in shown
        }
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ElementTree.ParseError,
    ):
        raise ListError(DAMAGED) from None


def column_letters(column: int) -> str:
    """Return a spreadsheet's name for a column that is counted from 0: A, B, and so on to AA."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _check_unpacked_size(book: zipfile.ZipFile) -> None:
    """Refuse a workbook before the library makes room for every cell up to its furthest."""
    if sum(part.file_size for part in book.infolist()) > _LARGEST_UNPACKED:
        raise ListError(TOO_LARGE)
    for name in (each for each in book.namelist() if each.startswith("xl/worksheets/")):
        if cells := _FILLED_CELL.findall(book.read(name)):
            letters = max({column for column, _ in cells}, key=lambda each: (len(each), each))
            width = sum(26**place * (code - 64) for place, code in enumerate(letters[::-1]))
            _check_extent(max(int(row) for _, row in cells), width)


def _check_extent(height: int, width: int) -> None:
    if height * width > _MOST_CELLS:
        cause = Text(
            "A sheet reaches row {row} and column {column}. Delete the stray cells there",
            row=height,
            column=column_letters(width - 1),
        )
        raise ListError(cause)


def _opendocument_areas(raw: bytes) -> defaultdict[str, list[_Area]]:
    """Return the cells that are merged downwards in each sheet, which the library cannot."""

    def count(element: ElementTree.Element, what: str) -> int:
        given = element.get(f"{_TABLE}number-{what}", "")
        return int(given[:9]) if given.isdecimal() else 1

    areas, name, row = defaultdict[str, list[_Area]](list), "", 0
    content = io.BytesIO(zipfile.ZipFile(io.BytesIO(raw)).read("content.xml"))
    for event, element in ElementTree.iterparse(content, ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            name, row = element.get(f"{_TABLE}name", ""), 0
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            column = 0
            for cell in element:
                if below := count(cell, "rows-spanned") - 1:
                    areas[name].append(((row, column), (row + below, column)))
                column += count(cell, "columns-repeated")
            row += count(element, "rows-repeated")
            element.clear()
    return areas


def _rows(book: "CalamineWorkbook", name: str, areas: list[_Area] | None) -> list[Row]:
    """Return a sheet's rows. With None for its merged `areas`, the library finds them."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=areas is None)
    _check_extent(*(last + 1 for last in sheet.end or (0, 0)))
    rows = filled_rows(map(_cell, row) for row in sheet.to_python(skip_empty_area=False))
    numbers = [number for number, _ in rows]
    merged = (
        (cells, column)
        for (top, column), (bottom, _) in (
            sheet.merged_cell_ranges or [] if areas is None else areas
        )
        for _, cells in rows[bisect(numbers, top + 1) : bisect(numbers, bottom + 1)]
    )
    for cells, column in islice(merged, _MOST_MERGED):
        if cells[column : column + 1] == [""]:
            cells[column] = AsAbove()
    return rows


def _cell(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
