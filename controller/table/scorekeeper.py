"""Holds the match, and is the one place where a decision is made to stand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from controller.rules.deal import Deal
from controller.rules.games import Terms
from controller.rules.moves import Move, TrackingMode
from controller.rules.refusals import NotNow, Refusal
from controller.rules.results import Result
from controller.table.config import TableConfig
from controller.table.log import (
    Change,
    DealBegan,
    EvidenceNote,
    LogEntry,
    LogStore,
    MendResult,
    NewMatch,
    SaveError,
    StartDeal,
)
from controller.table.match import Match
from controller.table.match_log import MatchLog, replay
from controller.tracker.evidence import Corrected, Evidence
from controller.tracker.steps import Step
from controller.words.refusals import explain
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class Unsaved:
    """A decision of the players' that the disk refused, and that has not been made."""

    retry: Callable[[], Text | None]
    cause: Text


class Scorekeeper:
    """Keeps the log of the match and the evidence of the deal in play, and saves both.

    A change is applied, then saved, and only then seen by anybody.
    """

    def __init__(
        self,
        config: TableConfig,
        store: LogStore,
        entries: Sequence[LogEntry] = (),
        notes: Sequence[EvidenceNote] = (),
    ) -> None:
        """`entries` and `notes` are what the store holds of the last match and the last deal."""
        self.config, self.store = config, store
        self.log = replay(entries)
        # Seconds of play in this match, and the time on the evidence's clock.
        self.seconds_played = max((entry.played for entry in entries), default=0.0)
        self.now = 0.0
        self.unsaved: Unsaved | None = None
        # The deal's evidence. It is a new list whenever the tracker must start again.
        self.evidence: list[Evidence] = []
        # How many of the deal's steps are in tricks that have been gathered.
        self.gathered = 0
        self._unstored: list[EvidenceNote] = []
        self._resume(notes)

    @property
    def match(self) -> Match | None:
        return self.log.match if self.log else None

    @property
    def deal(self) -> Deal | None:
        return self.log.match.deal if self.log and not self.log.broken else None

    @property
    def minutes_left(self) -> int | None:
        return self.match.minutes_left(self.seconds_played) if self.match else None

    @property
    def time_up(self) -> bool:
        return self.minutes_left == 0

    def add_evidence(self, evidence: Evidence) -> None:
        """Keep evidence. It is saved with the next entry, or by `save_notes`."""
        self.evidence.append(evidence)
        self._unstored.append(evidence)

    def save_notes(self) -> None:
        if self._unstored:
            self.store.note(self._unstored)
            self._unstored = []

    def commit(
        self, *changes: Change, automatic: bool = False, evidence: Sequence[Evidence] = ()
    ) -> Text | None:
        """Make a decision that the tracker must build on. Says why if it cannot stand.

        If it begins a deal, `evidence` is what has been seen of that deal already.
        """
        entry = LogEntry(
            changes, 0 if isinstance(changes[0], NewMatch) else self._played, automatic
        )
        log = self._after(entry)
        if not isinstance(log, MatchLog):
            return Text("Not possible: {why}", why=explain(log))
        notes = self._notes_for(log.match, evidence)
        try:
            self._save(entry, log, notes)
        except SaveError as error:
            self.unsaved = Unsaved(lambda: self.commit(*changes, evidence=evidence), error.cause)
            return None
        self._take(notes)
        return None

    def record(self, *changes: Change) -> None:
        """Log what the tracker now makes of the deal, which it may yet amend."""
        entry = LogEntry(changes, self._played, automatic=True)
        log = self._after(entry)
        assert isinstance(log, MatchLog), log
        self._save(entry, log, [])

    def move(self, *moves: Move) -> Text | None:
        return self.commit(*(Step(move) for move in moves))

    def start_deal(
        self,
        terms: Terms | None = None,
        automatic: bool = False,
        evidence: Sequence[Evidence] = (),
    ) -> Text | None:
        """Begin the next deal, throwing in the one in play if there is any."""
        assert self.match
        standing, levels = self.match.standing, self.match.next_levels
        standing = standing.reset(levels.levels, levels.seat) if levels else standing
        mode = self.config.nearest_mode(self.match.mode)
        start = StartDeal(terms or standing.terms(self.config.draw_seat()), mode)
        return self.commit(start, automatic=automatic, evidence=evidence)

    def mend_result(self, number: int, result: Result, automatic: bool = False) -> Text | None:
        """Change a finished deal's result, counted from 0, and the terms of the deal in play."""
        return self.commit_standing_change(MendResult(number, result, automatic), automatic)

    def commit_standing_change(self, change: Change, automatic: bool = False) -> Text | None:
        """Change the standing. The deal in play is followed afresh on the terms that it gives.

        A deal that the players have corrected, or whose hands were scanned, stays as it is.
        """
        match, deal = self.match, self.deal
        after = match.apply(change) if match else None
        if not (match and match.deal_log and deal and isinstance(after, Match)) or after.over:
            return self.commit(change, automatic=automatic)
        old = match.deal_log.start
        new = StartDeal(after.standing.terms(old.terms.first_draw), old.mode)
        untouched = not any(isinstance(each, Corrected) and each.steps for each in self.evidence)
        if new == old or not (untouched and (old.mode is TrackingMode.WATCHED or not match.steps)):
            return self.commit(change, automatic=automatic)
        return self.commit(change, new, automatic=automatic, evidence=self.evidence)

    @property
    def _played(self) -> float:
        return round(self.seconds_played, 1)

    def _after(self, entry: LogEntry) -> MatchLog | Refusal:
        if isinstance(entry.changes[0], NewMatch) or self.log is None:
            return replay([entry]) or NotNow()
        return self.log.after(entry)

    def _save(self, entry: LogEntry, log: MatchLog, notes: Sequence[EvidenceNote]) -> None:
        # Nobody may be there to answer, so what the table decides by itself waits in memory.
        if entry.automatic:
            self.store.defer()
        self.store.append(entry, [*self._unstored, *notes])
        self.log, self.unsaved, self._unstored = log, None, []
        self.seconds_played = 0 if isinstance(entry.changes[0], NewMatch) else self.seconds_played

    def _notes_for(self, after: Match, evidence: Sequence[Evidence]) -> list[EvidenceNote]:
        """What a restart must know, to take the tracker up from this decision."""
        old, new = self.match.deal_log if self.match else None, after.deal_log
        if new is None or after.over or new.start.mode is TrackingMode.SCORE_ONLY:
            return []
        if old and old.start is new.start and self.deal:
            same = (a is b for a, b in zip(old.steps, new.steps, strict=False))
            gathered = min(self.gathered, sum(same))
            return [] if old.steps == new.steps else [Corrected(self.now, len(new.steps), gathered)]
        return self._beginning(after, evidence)

    def _beginning(self, match: Match, evidence: Sequence[Evidence]) -> list[EvidenceNote]:
        assert match.deal_log
        start, steps = match.deal_log.start, len(match.steps)
        began = DealBegan(
            self.now, start.terms, start.mode, match.standing.levels, match.standing.playing
        )
        return [began, *evidence, *([Corrected(self.now, steps, steps)] if steps else [])]

    def _take(self, notes: Sequence[EvidenceNote]) -> None:
        for note in notes:
            if isinstance(note, DealBegan):
                self.evidence, self.gathered = [], 0
            else:
                self.evidence = [*self.evidence, note]

    def _resume(self, notes: Sequence[EvidenceNote]) -> None:
        match = self.match
        if not (match and match.deal_log and self.deal):
            return
        began = notes[0] if notes else None
        settled = [note.steps for note in notes if isinstance(note, Corrected)][-1:]
        fits = isinstance(began, DealBegan) and began.terms == match.deal_log.start.terms
        if not fits or any(steps > len(match.steps) for steps in settled):
            # With no evidence, all that was logged is taken as settled.
            notes = self._unstored = self._beginning(match, ())
        self._take(notes)
        self.now = max(note.at for note in notes)
