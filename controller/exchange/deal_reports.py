"""Saves a finished deal's evidence with its result, in the form that `make fit` takes."""

import json
import sqlite3
from pathlib import Path

from controller.exchange.export import record_of
from controller.rules.moves import TrackingMode
from controller.storage import evidence
from controller.storage import format as stored
from controller.storage.folder import unused
from controller.storage.safe_writes import write_text
from controller.table.log import DealBegan
from controller.table.match import Match
from controller.tracker.evidence import Corrected
from controller.words.errors import WordedError
from controller.words.text import Text


def save_deal(connection: sqlite3.Connection, match: Match, number: int, folder: Path) -> Path:
    """Write NAME.evidence and NAME.truth for a scored deal of the latest match, counted from 1.

    Return the first file. Neither holds a player's name. Raises WordedError or OSError.
    """
    if not 1 <= number <= len(match.scored):
        raise WordedError(Text("The match has no finished deal {number}", number=number))
    deal_log = match.scored[number - 1].deal_log
    record = record_of(match, number, deal_log)
    record.pop("players", None)
    lines = _evidence_of(connection, match, number)
    if len(lines) < 2:
        raise WordedError(Text("Nothing is kept of what the sensors saw in that deal"))
    if deal_log.start.mode is TrackingMode.WATCHED:
        # Fitting leaves out a deal with the players' corrections, and asks what the sensors saw.
        lines = [line for line in lines if not isinstance(stored.decode_note(line), Corrected)]
    path = unused(folder / "deal-{}.evidence")
    write_text(path.with_suffix(".truth"), json.dumps(record, ensure_ascii=False) + "\n")
    write_text(path, "".join(f"{line}\n" for line in lines))
    return path


def _evidence_of(connection: sqlite3.Connection, match: Match, number: int) -> list[str]:
    """Return a deal's evidence. It is found by walking back through both the log and the evidence.

    Evidence carries no deal's number, and an undo or a redeal can leave some that has no deal.
    """
    wanted, stored_deals = match.scored[number - 1].deal_log, evidence.by_deal(connection)
    finished = [each.deal_log for each in reversed(match.scored)]
    for deal_log in filter(None, [match.deal_log, *finished]):
        lines = next((each for each in stored_deals if _terms(each) == deal_log.start.terms), [])
        if deal_log is wanted:
            return lines
    return []


def _terms(lines: list[str]) -> object:
    first = stored.decode_note(lines[0])
    return first.terms if isinstance(first, DealBegan) else None
