"""Undo, which takes back one thing that the players would call a step."""

from collections.abc import Sequence

from controller.rules.moves import Pass, Way
from controller.table import notices
from controller.table.dialogue.describe import describe_entry, describe_step
from controller.table.dialogue.dialog import Next, confirm
from controller.table.log import Accept, Entry, Rewrite, StartDeal, Undo
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.steps import Step
from controller.words.text import Text


def undo(keeper: Scorekeeper) -> Next:
    if not keeper.log or not (found := _last_step(keeper.log.entries)):
        return notices.info(Text("Nothing to undo"))
    keep, what = found

    def take_back() -> Next:
        # The table may have gone on following since the question was put.
        return keeper.commit(Undo(len(keeper.log.entries) - keep)) if keeper.log else None

    return confirm("undo", Text("Undo this?"), Text("Undo"), take_back, what)


def since_last_score(keeper: Scorekeeper) -> int:
    """How many entries to undo, to be at the start of the last deal that was scored.

    None, unless that deal was score only and nothing has been decided since.
    """
    match = keeper.match
    if not (keeper.log and match and match.scored) or keeper.log.broken or match.steps:
        return 0
    kinds = [type(entry.changes[-1]) for entry in reversed(keeper.log.entries)]
    is_last = Accept in kinds[:1] or kinds[:2] == [StartDeal, Accept]
    is_plain = match.scored[-1].deal_log.start.way is Way.SCORE_ONLY
    return kinds.index(StartDeal, kinds.index(Accept)) if is_last and is_plain else 0


def _last_step(entries: Sequence[Entry]) -> tuple[int, object] | None:
    """How many entries to keep, and what the others did.

    The table may log one play several times as it makes it out, and starts deals by itself.
    """
    start = max(
        (n for n, e in enumerate(entries) if isinstance(e.changes[-1], StartDeal)), default=0
    )
    made = _moves_after_each(entries[start:])
    for keep in reversed(range(1, len(entries))):
        entry = entries[keep]
        first = entry.changes[0]
        # Another reading of the last play is part of that play.
        automatic = entry.automatic or (isinstance(first, Rewrite) and first.automatic)
        if not automatic or not isinstance(first, Step | Rewrite | StartDeal):
            return keep, describe_entry(entry)
        if keep > start and len(made[keep - start - 1]) < len(made[-1]):
            return keep, describe_step(made[-1][-1])
        if keep < start and not isinstance(first, StartDeal):
            return keep + 1, describe_entry(entries[keep + 1])
    return None


def _moves_after_each(entries: Sequence[Entry]) -> list[list[Step]]:
    """The deal's steps after each of its entries, without the passes that were only inferred."""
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
