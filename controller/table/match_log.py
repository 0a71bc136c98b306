"""The entries of a match's log that still stand, and the match that they replay to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from controller.rules.refusals import NotNow, Refusal
from controller.table.log import Accept, Entry, LookedBack, NewMatch, Undo
from controller.table.match import Match

# So many entries, and the match after them.
Checkpoint = tuple[int, Match]


@dataclass(frozen=True, slots=True)
class MatchLog:
    entries: tuple[Entry, ...]
    match: Match
    # The start and the end of each deal, so that an undo replays one deal at most.
    checkpoints: tuple[Checkpoint, ...] = field(compare=False)
    # Entries after `entries` that are in the log but do not replay.
    broken: int = 0

    def after(self, entry: Entry) -> "MatchLog | Refusal":
        match entry.changes:
            case (LookedBack(),):
                return self
            case (Undo(count),) if self.broken <= count < len(self.entries) + self.broken:
                entries = self.entries[: len(self.entries) + self.broken - count]
                kept = tuple(each for each in self.checkpoints if each[0] <= len(entries))
                return _resumed(entries, kept)
        match = NotNow() if self.broken else self.match.apply_all(entry.changes)
        if isinstance(match, Refusal):
            return match
        entries = (*self.entries, entry)
        reached = ((len(entries), match),) if _accepts(entry) else ()
        return MatchLog(entries, match, self.checkpoints + reached)


def _accepts(entry: Entry) -> bool:
    return isinstance(entry.changes[0], Accept)


def standing_entries(log: Iterable[Entry]) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    for entry in log:
        match entry.changes:
            case (Undo(count),):
                del entries[max(1, len(entries) - count) :]
            case (LookedBack(),):
                pass
            case _:
                entries.append(entry)
    return tuple(entries)


def replay(log: Iterable[Entry]) -> MatchLog | None:
    """Rebuild a match from its log, as far as it replays. None if not even its start does."""
    entries = standing_entries(log)
    if not entries or not isinstance(setup := entries[0].changes[0], NewMatch):
        return None
    checkpoints = [(1, Match.new(setup))]
    for end in (number for number, entry in enumerate(entries, 1) if _accepts(entry)):
        start, before = checkpoints[-1]
        match = before.copy_in([change for e in entries[start:end] for change in e.changes])
        if isinstance(match, Refusal):
            break
        checkpoints.append((end, match))
    return _resumed(entries, tuple(checkpoints))


def _resumed(entries: tuple[Entry, ...], checkpoints: tuple[Checkpoint, ...]) -> MatchLog:
    good, match = checkpoints[-1]
    for entry in entries[good:]:
        after = match.apply_all(entry.changes)
        if isinstance(after, Refusal):
            break
        good, match = good + 1, after
    return MatchLog(entries[:good], match, checkpoints, broken=len(entries) - good)
