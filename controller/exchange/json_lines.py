"""Streams JSON Lines, holding one line at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

LONGEST_LINE = 1_000_000


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a file, numbered from 1."""

    number: int
    # None for a line past the limit.
    raw: bytes | None

    def text(self) -> str:
        """Return the line as text. Raises ValueError if it is too long or is not UTF-8."""
        if self.raw is None:
            raise ValueError("the line is longer than 1 MB")
        try:
            return self.raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError("the text is not UTF-8; save the file as UTF-8") from None


def read_lines(stream: BinaryIO) -> Iterator[Line]:
    """Yield every line that is not blank."""
    number = 0
    while raw := stream.readline(LONGEST_LINE + len(b"\r\n")):
        number += 1
        if len(raw.rstrip(b"\r\n")) > LONGEST_LINE:
            yield Line(number, None)
            while raw and not raw.endswith(b"\n"):
                raw = stream.readline(LONGEST_LINE)
        elif raw.decode("utf-8-sig", errors="replace").strip():
            yield Line(number, raw)
