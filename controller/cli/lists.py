"""The options by which a command is told how to read a list of names."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from controller.exchange.lists.columns import Role
from controller.exchange.lists.delimited import Encoding
from controller.exchange.lists.reading import ListChoices, ListReading, open_list, read_list
from controller.exchange.lists.rows import LARGEST_LIST, ListError

T = TypeVar("T")
_ROLES = ", ".join(Role)
ListEncoding = Annotated[
    Encoding | None, typer.Option(case_sensitive=False, help="The list's, if it is text.")
]
ListSheet = Annotated[str | None, typer.Option(help="The name of the workbook's sheet.")]
ListFirstRow = Annotated[int | None, typer.Option(min=1, help="The list's first row of names.")]
ListColumns = Annotated[
    str | None, typer.Option(help=f"What each column holds, with commas between: {_ROLES}.")
]


def list_choices(
    encoding: Encoding | None, sheet: str | None, first_row: int | None, columns: str | None
) -> ListChoices:
    """Return the choices that those options make. Raises ValueError."""
    words = (columns or "").lower().replace("，", ",").split(",")
    try:
        roles = tuple(Role(word.strip() or Role.SKIP) for word in words) if columns else None
    except ValueError:
        raise ValueError(f"--columns takes these words, with commas between: {_ROLES}") from None
    return ListChoices(encoding, sheet, first_row, roles)


def from_list(path: Path, chosen: ListChoices, find: Callable[[ListReading], T]) -> T:
    """Return what `find` finds in a list. Raises ValueError, also if the list is ambiguous."""
    with path.open("rb") as file:
        raw = file.read(LARGEST_LIST + 1)
    try:
        reading = read_list(open_list(raw), chosen)
        if reading.doubts:
            raise reading.doubts[0]
        return find(reading)
    except ListError as error:
        remedy = f" (see --{error.option})" if error.option else ""
        raise ValueError(f"{path}: {error}{remedy}") from None
