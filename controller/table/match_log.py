"""Replays a match's log: the entries that are in force, and the match that they lead to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from controller.rules.refusals import NotNow, Refusal
from controller.table.gaps import guessed_setup, replay_across_gaps
from controller.table.log import (
    Accept,
    CorrectEarlier,
    LogEntry,
    LookedBack,
    LostEntry,
    NewMatch,
    Rewrite,
    Undo,
)
from controller.table.match import Match
from controller.tracker.steps import Step

# A number of entries, and the match after that many.
Checkpoint = tuple[int, Match]


@dataclass(frozen=True, slots=True)
class MatchLog:
    """The log entries that have not been undone, and the match that they replay to."""

    entries: tuple[LogEntry, ...]
    match: Match
    # The match's start and each deal's end, so that an undo replays one deal at most.
    checkpoints: tuple[Checkpoint, ...] = field(compare=False)
    # How many more entries the stored log has after `entries`, which do not replay.
    broken: int = 0
    # Whether the latest entry was a `CorrectEarlier`, which leaves no other trace here.
    corrected_earlier: bool = False

    def after(self, entry: LogEntry) -> "MatchLog | Refusal":
        """Return the log after one more entry, or why the entry is refused."""
        match entry.changes:
            case (LookedBack(),):
                return self
            case (CorrectEarlier(),):
                return replace(self, corrected_earlier=True)
            case (Undo(count),) if self.broken <= count < len(self.entries) + self.broken:
                entries = self.entries[: len(self.entries) + self.broken - count]
                kept = tuple(each for each in self.checkpoints if each[0] <= len(entries))
                if any(map(_is_lost, entries[kept[-1][0] :])):
                    # Only a whole replay can cross a gap.
                    return replay(entries) or NotNow()
                return _replay_from_checkpoint(entries, kept)
        match = NotNow() if self.broken else self.match.apply_all(entry.changes)
        if isinstance(match, Refusal):
            return match
        entries = (*self.entries, entry)
        reached = ((len(entries), match),) if _accepts(entry) else ()
        return MatchLog(entries, match, self.checkpoints + reached)


def _accepts(entry: LogEntry) -> bool:
    return isinstance(entry.changes[0], Accept)


def entries_in_force(log: Iterable[LogEntry]) -> tuple[LogEntry, ...]:
    """Return a stored log's entries without those that were undone or that change nothing."""
    entries: list[LogEntry] = []
    for entry in log:
        match entry.changes:
            case (Undo(count),):
                del entries[max(1, len(entries) - count) :]
            case (LookedBack() | CorrectEarlier(),):
                pass
            case _:
                entries.append(entry)
    return tuple(entries)


def replay(log: Iterable[LogEntry]) -> MatchLog | None:
    """Rebuild a match from its stored log, as far as that replays. Return None if nothing does."""
    entries = entries_in_force(log)
    if not (setup := _setup_of(entries)):
        return None
    gap = next((n for n, entry in enumerate(entries) if _is_lost(entry)), len(entries))
    checkpoints = [(1, Match.new(setup))]
    for end in _checkpoint_ends(entries):
        start, before = checkpoints[-1]
        changes = [change for entry in entries[start:end] for change in entry.changes]
        match = (
            before.apply_unchecked(changes) if end <= gap else replay_across_gaps(before, changes)
        )
        if isinstance(match, Refusal):
            break
        checkpoints.append((end, match))
    return _replay_from_checkpoint(entries, tuple(checkpoints))


def _is_lost(entry: LogEntry) -> bool:
    return isinstance(entry.changes[0], LostEntry)


def _setup_of(entries: tuple[LogEntry, ...]) -> NewMatch | None:
    changes = [change for entry in entries[:1] for change in entry.changes]
    if changes and isinstance(changes[0], NewMatch):
        return changes[0]
    return guessed_setup(change for entry in entries for change in entry.changes)


def _checkpoint_ends(entries: tuple[LogEntry, ...]) -> list[int]:
    """Return the numbers of entries after which a replay makes a checkpoint.

    There is one after each finished deal. If a gap follows the last, there is one more after the
    last decision beyond that gap, so that the decision is not lost with the gap.
    """
    ends = [number for number, entry in enumerate(entries, 1) if _accepts(entry)]
    rest = list(enumerate(entries, 1))[ends[-1] if ends else 1 :]
    beyond = dropwhile(lambda each: not _is_lost(each[1]), rest)
    moves = Step | Rewrite | LostEntry
    return ends + [n for n, entry in beyond if not isinstance(entry.changes[0], moves)][-1:]


def _replay_from_checkpoint(
    entries: tuple[LogEntry, ...], checkpoints: tuple[Checkpoint, ...]
) -> MatchLog:
    """Apply the entries after the last checkpoint, and count those that do not replay as broken."""
    good, match = checkpoints[-1]
    for entry in entries[good:]:
        after = match.apply_all(entry.changes)
        if isinstance(after, Refusal):
            break
        good, match = good + 1, after
    return MatchLog(entries[:good], match, checkpoints, broken=len(entries) - good)
