"""Reads a folder of real tables' evidence, with the results that the players knew to be true."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from controller.fitting.evenings import Recorded
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS
from controller.store.evidence import read_deals
from controller.table.log import DealBegan
from controller.tracker.evidence import Corrected


def read_folder(folder: Path) -> Iterator[list[Recorded]]:
    """Yield the deals of each NAME.evidence, whose results are the records of NAME.truth."""
    if not (paths := sorted(folder.glob("*.evidence"))):
        raise ValueError(f"{folder}: there is no file that ends in .evidence")
    for path in paths:
        deals, truth = list(read_deals(path)), path.with_suffix(".truth")
        results = list(_results(truth))
        if len(results) != len(deals):
            raise ValueError(f"{truth}: it has {len(results)} records, for {len(deals)} deals")
        yield [
            Recorded(began.terms, [n for n in notes if not isinstance(n, DealBegan)], result)
            for (began, notes), result in zip(deals, results, strict=True)
            # What the players corrected, or scanned, is in the match's log and not in the evidence.
            if not any(isinstance(note, Corrected) for note in notes)
        ]


def _results(path: Path) -> Iterator[Result | None]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(lines, 1):
        try:
            yield from [_result(json.loads(line))] if line.strip() else ()
        except (ValueError, LookupError, TypeError):
            raise ValueError(f"{path}, line {number}: this is not a deal's record") from None


def _result(record: dict[str, Any]) -> Result | None:
    """A record with no result stands for a deal that was thrown in."""
    if "result" not in record:
        return None
    if "finish" not in record["result"]:
        return Points(SEATS[record["banker"]], int(record["result"]["points"]))
    order = [SEATS[seat] for seat in record["result"]["finish"]]
    return Finish((*order, *(seat for seat in SEATS if seat not in order)))
