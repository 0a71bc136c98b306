"""The entries of a match that still stand, and the match that they replay to."""

from collections.abc import Iterable
from dataclasses import dataclass

from controller.rules.refusals import NotNow, Refusal
from controller.table.log import Accept, Entry, LookedBack, NewMatch, Undo
from controller.table.match import Match


@dataclass(frozen=True, slots=True)
class Ledger:
    entries: tuple[Entry, ...]
    match: Match
    # Entries after `entries` that are in the log but do not replay.
    broken: int = 0

    @property
    def can_undo(self) -> bool:
        return len(self.entries) > 1

    def after(self, entry: Entry) -> "Ledger | Refusal":
        match entry.changes:
            case (LookedBack(),):
                return self
            case (Undo(count),) if self.broken <= count < len(self.entries) + self.broken:
                return replay(self.entries[: len(self.entries) + self.broken - count]) or NotNow()
        match = NotNow() if self.broken else self.match.apply_all(entry.changes)
        return match if isinstance(match, Refusal) else Ledger((*self.entries, entry), match)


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


def replay(log: Iterable[Entry]) -> Ledger | None:
    """Rebuild a match from its log, as far as it replays. None if not even its start does."""
    entries = standing_entries(log)
    if not entries or not isinstance(setup := entries[0].changes[0], NewMatch):
        return None
    accepts = [i for i, entry in enumerate(entries) if isinstance(entry.changes[0], Accept)]
    good, match = 1, Match.new(setup)
    for end in reversed(accepts):
        finished = match.copy_in([c for entry in entries[1 : end + 1] for c in entry.changes])
        if not isinstance(finished, Refusal):
            good, match = end + 1, finished
            break
    for entry in entries[good:]:
        after = match.apply_all(entry.changes)
        if isinstance(after, Refusal):
            break
        good, match = good + 1, after
    return Ledger(entries[:good], match, broken=len(entries) - good)
