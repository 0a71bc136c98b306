"""The rows of a list, the limits on their number, and the errors that name a row."""

from collections.abc import Iterable
from itertools import islice

from controller.words.errors import WordedError
from controller.words.text import Text

LARGEST_LIST, MOST_ROWS = 10_000_000, 5000
# Room for a title and headings above the rows that count.
SPARE_ROWS = 20
TOO_LARGE = Text("The list is larger than 10 MB")
TOO_LONG = Text("The list has more than {count} rows", count=MOST_ROWS)
CHINESE = "\u3400-\u9fff"

Row = tuple[int, list[str]]
"""A row that is not blank: its number from 1, and its cells."""


class AsAbove(str):
    """A cell that is empty because it is merged with the one above."""


class ListError(WordedError):
    """A list cannot be read. `option` names the choice that would settle it, if any would."""

    def __init__(self, cause: Text, row: int | None = None, option: str = "") -> None:
        super().__init__(
            cause if row is None else Text("line {row}: {cause}", row=row, cause=cause)
        )
        self.option = option


def filled_rows(rows: Iterable[Iterable[str]]) -> list[Row]:
    """Number the rows, strip their cells, and drop those that are blank. Raises ListError."""
    stripped = (
        (number, [cell and cell.strip() for cell in row]) for number, row in enumerate(rows, 1)
    )
    found = list(islice((row for row in stripped if any(row[1])), MOST_ROWS + SPARE_ROWS + 1))
    if len(found) > MOST_ROWS + SPARE_ROWS:
        raise ListError(TOO_LONG)
    return found
