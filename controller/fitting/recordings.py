"""Reads folders of tables' recordings, with the results that the players knew to be true."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from controller.exchange.evidence_files import read_deals
from controller.exchange.fields import describe
from controller.exchange.json_lines import read_lines
from controller.exchange.records import Json, read_object
from controller.fitting.labels import LabelledDeal
from controller.fitting.tapes import read_tape, timed_deal
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS
from controller.table.log import DealBegan
from controller.tracker.evidence import Corrected

T = TypeVar("T")


def recordings_in(folder: Path) -> list[Path]:
    """Return each NAME.evidence and NAME.tape."""
    if not (paths := sorted([*folder.glob("*.evidence"), *folder.glob("*.tape")])):
        raise ValueError(f"{folder}: there is no file that ends in .evidence or .tape")
    return paths


def read_recording(path: Path) -> list[LabelledDeal]:
    """Return its deals, whose records are in NAME.truth."""
    truth = path.with_suffix(".truth")
    if path.suffix == ".tape":
        own = path.with_suffix(".csv")
        tag_map = own if own.exists() else path.with_name("tags.csv")
        return read_tape(path, tag_map, _records(truth, timed_deal))
    deals, results = list(read_deals(path)), _records(truth, _result)
    if len(results) != len(deals):
        raise ValueError(f"{truth}: it has {len(results)} records, for {len(deals)} deals")
    return [
        LabelledDeal(began.terms, [n for n in notes if not isinstance(n, DealBegan)], result)
        for (began, notes), result in zip(deals, results, strict=True)
        # What the players corrected, or scanned, is in the match's log and not in the evidence.
        if not any(isinstance(note, Corrected) for note in notes)
    ]


def _records(path: Path, read: Callable[[Json], T]) -> list[T]:
    found = []
    with path.open("rb") as file:
        for line in read_lines(file):
            try:
                found.append(read(read_object(line.text())))
            except ValueError as error:
                raise ValueError(f"{path}, line {line.number}: {describe(error)}") from None
    return found


def _result(record: Json) -> Result | None:
    """A record with no result stands for a deal that was thrown in."""
    if "result" not in record:
        return None
    try:
        if "finish" not in record["result"]:
            return Points(SEATS[record["banker"]], int(record["result"]["points"]))
        return Finish.of([SEATS[seat] for seat in record["result"]["finish"]])
    except (LookupError, TypeError):
        raise ValueError("the result is neither a finish, nor points with a banker") from None
