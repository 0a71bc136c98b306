"""Turns the changes in a table's state into events."""

from collections.abc import Iterator, Sequence

from controller.rules.moves import Move
from controller.rules.refusals import Foul
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.table import events
from controller.table.events import Event
from controller.table.match import Match
from controller.table.match_log import MatchLog
from controller.table.public_deal import PublicDeal, public_moves
from controller.table.public_knowledge import PublicKnowledge


class Reporter:
    """Remembers what was last reported of the table, and compares the present state with that."""

    def __init__(self, log: MatchLog | None) -> None:
        self._log = log
        self._moves: list[Move] = []
        # The seat and the trick of each foul that has been called in this deal.
        self._called: set[tuple[Seat, int | None]] = set()
        self._announced: Result | None = None

    def changes(
        self, log: MatchLog | None, knowledge: PublicKnowledge, corrected: bool
    ) -> list[Event]:
        """Return the events since the last call.

        `corrected` says that the players, and not the tracker, have just changed the record.
        """
        public, announced = knowledge.public, knowledge.announced
        found: list[Event] = []
        if log and log is not self._log:
            before = self._log.match if self._log else None
            same = self._log is not None and self._log.entries[0] is log.entries[0]
            found += [
                events.EntryRecorded(),
                *self._match_events(before if same else None, log.match),
            ]
            found += [events.EarlierMatchCorrected()] if log.corrected_earlier else []
        self._log = log
        if log and public:
            found += self._move_events(log.match, public, knowledge.fouls, corrected)
        if announced != self._announced:
            found += [events.ResultRetracted(self._announced)] if self._announced else []
            found += [events.ResultAnnounced(announced)] if announced else []
            self._announced = announced
        return found

    def _match_events(self, before: Match | None, after: Match) -> Iterator[Event]:
        if before is None:
            yield events.MatchStarted(after.setup)
        elif _record_of(before) != _record_of(after) or (before.over and not after.over):
            if len(after.scored) > len(before.scored):
                yield from self._result_events(after)
            yield events.ScoreChanged(len(after.scored), after.standing.levels)
        if after.over and not (before and before.over):
            yield events.MatchEnded(after.winner)
        old, new = before and before.deal_log, after.deal_log
        if new and after.deal and not (old and old.start is new.start):
            self._moves, self._called = [], set()
            yield events.DealStarted(len(after.scored) + 1, after.deal.level)

    def _result_events(self, match: Match) -> Iterator[Event]:
        """Yield what the room must still be told of the deal that has just been scored."""
        accepted, announced = match.scored[-1].deal_log.accepted, self._announced
        assert accepted
        self._announced = None
        if announced and announced != accepted.result:
            yield events.ResultRetracted(announced)
        if accepted.asked:
            results = (accepted.result, *(rival.result for rival in accepted.rivals))
            yield events.QuestionAsked(len(match.scored), results)
        elif announced != accepted.result:
            yield events.ResultAnnounced(accepted.result)

    def _move_events(
        self, match: Match, public: PublicDeal, fouls: Sequence[Foul], corrected: bool
    ) -> Iterator[Event]:
        """Yield the moves that were retracted, then the new moves, then any new fouls."""
        old, new = self._moves, public_moves(match, public)
        if old == new:
            return
        self._moves = new
        pairs = zip(old, new, strict=False)
        same = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(old), len(new)))
        if same < len(old):
            yield events.MovesRetracted(len(old) - same, corrected)
        yield from map(events.MoveMade, new[same:])
        for foul in fouls:
            # Amending an earlier trick can renumber the plays, so a foul is known by its trick.
            trick = None if foul.play is None else public.deal.trick_number(foul.play)
            if (foul.seat, trick) not in self._called:
                self._called.add((foul.seat, trick))
                yield events.FoulCalled(foul)


def _record_of(match: Match) -> object:
    """Return all that a score sheet shows of a match."""
    return match.finished, match.setup, match.substitutes, match.stopped
