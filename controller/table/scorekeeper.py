"""Holds the match. Every change to it is applied and saved here."""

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
    """A decision by the players that the disk refused. It has no effect until `retry` succeeds."""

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
        """Resume from the last match's stored `entries` and the last deal's stored `notes`."""
        self.config, self.store = config, store
        self.log = replay(entries)
        self.seconds_played = max((entry.played for entry in entries), default=0.0)
        # The time on the evidence's clock, which goes on across restarts.
        self.now = 0.0
        self.unsaved: Unsaved | None = None
        # The deal's evidence. The list is replaced whenever the tracker must be rebuilt.
        self.evidence: list[Evidence] = []
        # How many of the deal's steps are in tricks that have been gathered.
        self.gathered = 0
        self._unsaved_notes: list[EvidenceNote] = []
        self._resume(notes)

    @property
    def match(self) -> Match | None:
        return self.log.match if self.log else None

    @property
    def deal(self) -> Deal | None:
        """The deal in play. There is none while the log has entries that do not replay."""
        return self.log.match.deal if self.log and not self.log.broken else None

    @property
    def minutes_left(self) -> int | None:
        return self.match.minutes_left(self.seconds_played) if self.match else None

    @property
    def time_up(self) -> bool:
        return self.minutes_left == 0

    def add_evidence(self, evidence: Evidence) -> None:
        """Add to the deal's evidence. It is saved with the next entry, or by `save_notes`."""
        self.evidence.append(evidence)
        self._unsaved_notes.append(evidence)

    def save_notes(self) -> None:
        """Save the evidence that no entry has taken with it yet."""
        if self._unsaved_notes:
            self.store.note(self._unsaved_notes)
            self._unsaved_notes = []

    def commit(
        self, *changes: Change, automatic: bool = False, evidence: Sequence[Evidence] = ()
    ) -> Text | None:
        """Apply and save a decision that the tracker may not amend, or return why it is refused.

        If the disk refuses the entry, nothing changes, None is returned, and `unsaved` is set. An
        `automatic` decision is the table's own: it takes effect anyway, and is saved when the disk
        allows. If the decision begins a deal, `evidence` is what has been seen of that deal
        already.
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
        self._add_notes(notes)
        return None

    def record(self, *changes: Change) -> None:
        """Log the tracker's present reading of the deal, which the tracker may still amend."""
        entry = LogEntry(changes, self._played, automatic=True)
        log = self._after(entry)
        assert isinstance(log, MatchLog), log
        self._save(entry, log, [])

    def move(self, *moves: Move) -> Text | None:
        """Commit moves that the players say were made, or return why they are refused."""
        return self.commit(*(Step(move) for move in moves))

    def start_deal(
        self,
        terms: Terms | None = None,
        automatic: bool = False,
        evidence: Sequence[Evidence] = (),
    ) -> Text | None:
        """Begin a deal, throwing in any deal in play. By default the levels give its terms."""
        assert self.match
        standing, levels = self.match.standing, self.match.next_levels
        standing = standing.reset(levels.levels, levels.seat) if levels else standing
        mode = self.config.nearest_mode(self.match.mode)
        start = StartDeal(terms or standing.terms(self.config.draw_seat()), mode)
        return self.commit(start, automatic=automatic, evidence=evidence)

    def mend_result(self, number: int, result: Result, automatic: bool = False) -> Text | None:
        """Change the result of a finished deal, which is counted from 0."""
        return self.commit_standing_change(MendResult(number, result, automatic), automatic)

    def commit_standing_change(self, change: Change, automatic: bool = False) -> Text | None:
        """Commit a change to the levels or to a result, and give the deal in play its new terms.

        The deal is tracked again from its evidence, since its level, banker or tribute may differ.
        A deal keeps its old terms if the players have corrected it, or if it has moves and is not
        in the watched mode.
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
        """Return the log after an entry. A `NewMatch` begins a new log."""
        if isinstance(entry.changes[0], NewMatch) or self.log is None:
            return replay([entry]) or NotNow()
        return self.log.after(entry)

    def _save(self, entry: LogEntry, log: MatchLog, notes: Sequence[EvidenceNote]) -> None:
        # The table's own decisions must not stop to ask about the disk, so they wait in memory.
        if entry.automatic:
            self.store.defer()
        self.store.append(entry, [*self._unsaved_notes, *notes])
        self.log, self.unsaved, self._unsaved_notes = log, None, []
        self.seconds_played = 0 if isinstance(entry.changes[0], NewMatch) else self.seconds_played

    def _notes_for(self, after: Match, evidence: Sequence[Evidence]) -> list[EvidenceNote]:
        """Return the notes that tell the tracker of a decision: a new deal, or corrected steps."""
        old, new = self.match.deal_log if self.match else None, after.deal_log
        if new is None or after.over or new.start.mode is TrackingMode.SCORE_ONLY:
            return []
        if old and old.start is new.start and self.deal:
            same = (a is b for a, b in zip(old.steps, new.steps, strict=False))
            gathered = min(self.gathered, sum(same))
            return [] if old.steps == new.steps else [Corrected(self.now, len(new.steps), gathered)]
        return self._opening_notes(after, evidence)

    def _opening_notes(self, match: Match, evidence: Sequence[Evidence]) -> list[EvidenceNote]:
        """Return the notes that begin a deal's evidence. Steps already logged count as settled."""
        assert match.deal_log
        start, steps = match.deal_log.start, len(match.steps)
        began = DealBegan(
            self.now, start.terms, start.mode, match.standing.levels, match.standing.playing
        )
        return [began, *evidence, *([Corrected(self.now, steps, steps)] if steps else [])]

    def _add_notes(self, notes: Sequence[EvidenceNote]) -> None:
        """Add notes to the deal's evidence, in a new list so that the tracker is rebuilt."""
        for note in notes:
            if isinstance(note, DealBegan):
                self.evidence, self.gathered = [], 0
            else:
                self.evidence = [*self.evidence, note]

    def _resume(self, notes: Sequence[EvidenceNote]) -> None:
        """Take up the stored evidence of the deal in play, if it fits the log."""
        match = self.match
        if not (match and match.deal_log and self.deal):
            return
        began = notes[0] if notes else None
        settled = [note.steps for note in notes if isinstance(note, Corrected)][-1:]
        fits = isinstance(began, DealBegan) and began.terms == match.deal_log.start.terms
        if not fits or any(steps > len(match.steps) for steps in settled):
            # With no evidence, all that was logged is taken as settled.
            notes = self._unsaved_notes = self._opening_notes(match, ())
        self._add_notes(notes)
        self.now = max(note.at for note in notes)
