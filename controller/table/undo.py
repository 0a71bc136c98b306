"""Works out how many log entries an undo takes back: one step as the players see it."""

from collections.abc import Sequence
from itertools import takewhile

from controller.rules.moves import Pass, TrackingMode
from controller.table.commands import UndoStep
from controller.table.describe import describe_entry, describe_step
from controller.table.events import AnswerNeeded
from controller.table.log import (
    Abandon,
    Accept,
    LogEntry,
    LostEntry,
    Rewrite,
    StartDeal,
    Stop,
    Undo,
)
from controller.table.match_log import MatchLog
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.steps import Step
from controller.words.text import Text


def undo_step(keeper: Scorekeeper, log: MatchLog, keep: int | None) -> Text | AnswerNeeded | None:
    """Undo all but the first `keep` entries. With no number, ask whether to undo the last step."""
    if keep is not None:
        # The table may have gone on following since the question was put.
        return keeper.commit(Undo(len(log.entries) - keep))
    if not (found := _last_step(log.entries)):
        return Text("Nothing to undo")
    keep, what = found
    return AnswerNeeded(Text("Undo this?"), ((Text("Undo"), UndoStep(keep)),), (what,))


def entries_of_last_score(keeper: Scorekeeper) -> int:
    """Return how many entries to undo, to take back the last line of the score sheet.

    The count is 0 if anything has been decided since, or if the table followed that deal's cards.
    """
    log = keeper.log
    if not log or log.broken:
        return 0
    kinds = [type(entry.changes[-1]) for entry in log.entries[:-3:-1]]
    if kinds[0] in (Stop, Abandon):
        return 1
    if log.match.steps or not (kinds[0] is Accept or kinds == [StartDeal, Accept]):
        return 0
    if log.match.scored[-1].deal_log.start.mode is not TrackingMode.SCORE_ONLY:
        return 0
    # Only the moves that led straight to the result go with it. A correction before them stays.
    count = kinds.index(Accept) + 1
    count += len(list(takewhile(_holds_moves, reversed(log.entries[1:-count]))))
    after = log.after(LogEntry((Undo(count),)))
    is_open = isinstance(after, MatchLog) and not (after.match.deal and after.match.deal.result)
    return count if is_open else 0


def _holds_moves(entry: LogEntry) -> bool:
    return isinstance(entry.changes[0], Step | Rewrite | LostEntry)


def _last_step(entries: Sequence[LogEntry]) -> tuple[int, object] | None:
    """Return how many entries to keep to undo the last step, and that step's description.

    One step may be several entries: the table logs a play again as it reads more of it, and starts
    deals by itself. Return None if there is no step, or if a lost entry is in the way.
    """
    start = max(
        (n for n, e in enumerate(entries) if isinstance(e.changes[-1], StartDeal)), default=0
    )
    made = _moves_after_each(entries[start:])
    for keep in reversed(range(1, len(entries))):
        entry = entries[keep]
        first = entry.changes[0]
        if isinstance(first, LostEntry):
            break
        # Another reading of the last play is part of that play.
        automatic = entry.automatic or (isinstance(first, Rewrite) and first.automatic)
        if not automatic or not isinstance(first, Step | Rewrite | StartDeal):
            return keep, describe_entry(entry)
        if keep > start and len(made[keep - start - 1]) < len(made[-1]):
            return keep, describe_step(made[-1][-1])
        if keep < start and not isinstance(first, StartDeal):
            return keep + 1, describe_entry(entries[keep + 1])
    return None


def _moves_after_each(entries: Sequence[LogEntry]) -> list[list[Step]]:
    """Return the deal's steps after each of its entries, without the passes that were inferred."""
    steps: list[Step] = []
    found = []
    for entry in entries:
        for change in entry.changes:
            if isinstance(change, Rewrite):
                steps[change.keep :] = change.steps
            elif isinstance(change, Step):
                steps.append(change)
        found.append([s for s in steps if not (isinstance(s.move, Pass) and s.move.implied)])
    return found
