"""Reads the evidence that `cardtable evidence` wrote to a file."""

from collections.abc import Iterator
from pathlib import Path

from controller.exchange.fields import describe
from controller.exchange.json_lines import read_lines
from controller.storage import format as stored
from controller.table.log import DealBegan, EvidenceNote


def read_deals(path: Path) -> Iterator[tuple[DealBegan, list[EvidenceNote]]]:
    """Yield the start of each deal in the file, with the evidence that follows it."""
    deal: tuple[DealBegan, list[EvidenceNote]] | None = None
    with path.open("rb") as opened:
        for line in read_lines(opened):
            try:
                note = stored.decode_note(line.text())
            except ValueError as error:
                cause = f"not a table's evidence: {describe(error)}"
                raise ValueError(f"{path}, line {line.number}: {cause}") from None
            if isinstance(note, DealBegan):
                yield from [deal] if deal else ()
                deal = note, []
            elif deal:
                deal[1].append(note)
            else:
                raise ValueError(f"{path}: the evidence does not start at the beginning of a deal")
    yield from [deal] if deal else ()
