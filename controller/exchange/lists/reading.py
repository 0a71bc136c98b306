"""Reads a list's file with the choices that its user has made, and works out the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from controller.exchange.lists import columns, delimited, workbooks
from controller.exchange.lists.columns import Layout, Role
from controller.exchange.lists.delimited import Encoding
from controller.exchange.lists.rows import LARGEST_LIST, TOO_LARGE, ListError, Row
from controller.words.text import Text

ListFile = bytes | Mapping[str, list[Row]]
"""Text that is not decoded yet, or the rows of each sheet of a workbook."""


@dataclass(frozen=True, slots=True)
class ListChoices:
    """How to read a list. Whatever is None is worked out from the file."""

    encoding: Encoding | None = None
    sheet: str | None = None
    first_row: int | None = None
    columns: tuple[Role, ...] | None = None


@dataclass(frozen=True, slots=True)
class ListReading:
    """A list's rows, and how they are to be read."""

    rows: list[Row] = field(default_factory=list)
    layout: Layout = field(default=Layout(1, ()))
    encoding: Encoding | None = None
    sheet: str | None = None
    doubts: tuple[ListError, ...] = ()
    """The guesses that somebody must confirm, or else why there are no rows."""


def open_list(raw: bytes) -> ListFile:
    """Unpack a file if it is a workbook. Raises ListError."""
    if len(raw) > LARGEST_LIST:
        raise ListError(TOO_LARGE)
    return workbooks.read_sheets(raw) if raw.startswith(workbooks.SIGNATURES) else raw


def read_list(file: ListFile, chosen: ListChoices) -> ListReading:
    """Return the rows of a list and its layout, with a doubt for each guess that may be wrong."""
    try:
        reading = _text(file, chosen) if isinstance(file, bytes) else _sheet(file, chosen)
    except ListError as error:
        return ListReading(encoding=chosen.encoding, doubts=(error,))
    rows, doubts = reading.rows, reading.doubts
    above = [row for row in rows if not chosen.first_row or row[0] < chosen.first_row]
    below = [row for row in rows if row[0] >= (chosen.first_row or 0)]
    heading = columns.find_heading(above)
    layout = heading or columns.without_heading(below)
    if heading and not chosen.first_row and columns.may_be_a_name(rows, heading):
        cause = Text("This may be a heading or a name. Choose the first row of names")
        doubts += (ListError(cause, heading.first_row - 1, "first-row"),)
    layout = Layout(chosen.first_row or layout.first_row, chosen.columns or layout.columns)
    return replace(reading, layout=layout, doubts=doubts)


def _text(raw: bytes, chosen: ListChoices) -> ListReading:
    encoding = chosen.encoding or delimited.detect_encoding(raw)
    reading = ListReading(delimited.read_rows(raw, encoding), encoding=encoding)
    if chosen.encoding or not delimited.is_in_doubt(raw, encoding):
        return reading
    cause = Text(
        "The encoding is unclear. If it is not {encoding}, the names are garbled",
        encoding=encoding.upper(),
    )
    return replace(reading, doubts=(ListError(cause, option="encoding"),))


def _sheet(sheets: Mapping[str, list[Row]], chosen: ListChoices) -> ListReading:
    if chosen.sheet is not None:
        if chosen.sheet not in sheets:
            cause = Text("Its sheets are {names}", names=", ".join(sheets))
            raise ListError(cause, option="sheet")
        return ListReading(sheets[chosen.sheet], sheet=chosen.sheet)
    headed = [
        name
        for name, rows in sheets.items()
        if (heading := columns.find_heading(rows)) and rows[-1][0] >= heading.first_row
    ]
    if not (likely := headed or [name for name, rows in sheets.items() if rows]):
        return ListReading()
    cause = Text("Several sheets hold names: {names}. Choose one", names=", ".join(likely))
    doubts = (ListError(cause, option="sheet"),) if likely[1:] else ()
    return ListReading(sheets[likely[0]], sheet=likely[0], doubts=doubts)
