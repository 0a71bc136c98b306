"""Records what the tracker sees: each play, the deal's result, and the start of the next deal."""

from collections.abc import Sequence
from itertools import takewhile
from math import log

from controller.rules.cards import Cards
from controller.rules.deal import Stage
from controller.rules.moves import EnterResult, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.table import dealing
from controller.table.log import Accept, Rewrite
from controller.table.match import Match
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.endings import SURE, Conclusion
from controller.tracker.evidence import Blind, CardId, Corrected, Evidence, Laid, Left, Sighting
from controller.tracker.experience import Experience
from controller.tracker.steps import Step
from controller.tracker.tracker import DealStart, Tracker

SAVE_NOTES_SECONDS = 1.0
# With no sensor to see the shuffle, a result stands once it has been shown for this long.
UNCONTESTED_SECONDS = 20.0
# After a restart, a camera sees the cards that still lie on the table within this many seconds,
# and within this many seconds of each other.
SEEN_AGAIN_WITHIN, SEEN_AGAIN_TOGETHER = 2.5, 1.2
# The next deal tests a guessed result. A rival result replaces the guess once the tracker finds
# it this much cheaper. A cost is a negative log of a probability.
RIVAL_WINS_BY = 2.0
# The guess is confirmed once every rival costs this much more.
GUESS_WINS_BY = 6.0
# No next deal can correct the end of a match, so ask if another outcome has even this chance.
MATCH_IN_DOUBT = 0.01


class DealRecorder:
    """Gives evidence to the tracker, and has the scorekeeper log what the tracker concludes.

    The tracker is rebuilt from the deal's evidence whenever the players correct the record. There
    is no tracker in the score-only mode, or while the hands are being scanned.
    """

    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper = keeper
        self.tracker: Tracker | None = None
        self._experience = Experience()
        # True from start-up until the first tick or evidence.
        self._is_starting = True
        self.trump_in_doubt = False
        # The seat whose visible cards make no legal move yet, and why.
        self.refused: tuple[Seat, Refusal] | None = None
        # When the tracker lost track of the play, for as long as it stays lost.
        self.lost_since: float | None = None
        # The last deal ended with no guess at its result, and the next has had no play yet.
        self.lost_last_deal = False
        # The scorekeeper's list of evidence from which the tracker was built.
        self._built_on: list[Evidence] | None = None
        # For each of the tracker's starts, the last deal's result that it assumes. None stands
        # for the result in the log.
        self._assumed_results: list[Result | None] = []
        self._saved_at = keeper.now
        self._over_since: float | None = None
        # The cards that lay under the camera before a restart, and have not been seen since.
        self._not_seen_again: set[CardId] = set()
        self._see_again_by = keeper.now

    @property
    def result(self) -> Result | None:
        """The result of the deal in play, if the deal is over and the result needs no question."""
        deal = self._keeper.deal
        if not (deal and self.tracker):
            return deal.result if deal else None
        found = self.tracker.end.result
        return found.candidates[0].result if found and self._is_sure(found) else None

    @property
    def dead_tags(self) -> Cards:
        """The cards whose tags have been silent for so many deals that they are surely dead."""
        return tuple(card for health in self._experience.decks.values() for card in health.dead)

    @property
    def lying(self) -> list[tuple[Seat, Sighting]]:
        """The cards that are on the table now, each with the seat before which it lies."""
        return self.tracker.lying if self.tracker else []

    @property
    def tracker_is_stale(self) -> bool:
        """Whether a deal has begun or been corrected since the tracker was built."""
        return self._keeper.evidence is not self._built_on

    def resume(self, since: float) -> None:
        """Pick the deal up again at start-up. The sensors have seen nothing from `since` until now.

        Cards that a camera does not soon see again are taken to have left meanwhile. Pads know
        their cards by the tags, and report for themselves which have left.
        """
        self.catch_up()
        self._is_starting = False
        if self.tracker and self._keeper.evidence:
            if self._keeper.config.camera:
                self._not_seen_again = {card.id for _, card in self.lying}
            self._see_again_by = self._keeper.now + SEEN_AGAIN_WITHIN
            self.take(Blind(self._keeper.now, since))

    def take(self, evidence: Evidence) -> None:
        """Take one piece of evidence, and log whatever follows from it."""
        keeper, self._is_starting = self._keeper, False
        if not (keeper.match and (deal := keeper.deal)) or deal.mode is TrackingMode.SCORE_ONLY:
            return
        if deal.stage is Stage.DEALING and dealing.is_first_play(keeper, evidence):
            dealing.end(keeper)
            self.catch_up()
        keeper.add_evidence(evidence)
        if isinstance(evidence, Laid):
            self._not_seen_again -= {card.id for card in evidence.cards}
            self._see_again_by = min(self._see_again_by, evidence.at + SEEN_AGAIN_TOGETHER)
        if self.tracker:
            self.tracker.take(evidence)
        else:
            dealing.take(keeper, evidence)
        self.catch_up()

    def tick(self) -> bool:
        """Do what time alone brings about, such as scoring a deal. Say if anything changed."""
        keeper = self._keeper
        before, deal = keeper.log, keeper.deal
        reviewed = self.tracker is not None and self.tracker.wait(keeper.now)
        if keeper.now - self._saved_at >= SAVE_NOTES_SECONDS:
            self._saved_at = keeper.now
            keeper.save_notes()
        missed = self._not_seen_again and keeper.now >= self._see_again_by
        if missed:
            card_ids, self._not_seen_again = tuple(sorted(self._not_seen_again)), set()
            self.take(Left(keeper.now, card_ids))
        if self.tracker and (ended := self.tracker.ended()):
            self._experience = self.tracker.experience_after(ended.conclusion)
            if ended.conclusion:
                self._score(ended.conclusion)
            self._begin_next(ended.later)
            self.lost_last_deal = ended.lost
        elif deal and deal.stage is Stage.DEALING:
            dealing.end_after_pause(keeper)
        elif deal and deal.result and self._was_uncontested():
            keeper.commit(Accept(deal.result, keeper.time_up), automatic=True)
        if keeper.log is not before or reviewed:
            self.catch_up()
        return keeper.log is not before or bool(missed) or reviewed

    def accept(self, result: Result, automatic: bool = False) -> None:
        """Score the deal in play with this result now, without waiting for the shuffle."""
        keeper = self._keeper
        if self.tracker and (found := self.tracker.conclusion):
            self._log_steps(found.steps)
            self._experience = self.tracker.experience_after(found)
        if keeper.deal and keeper.deal.result != result:
            keeper.record(Step(EnterResult(result), public=False))
        keeper.commit(Accept(result, keeper.time_up), automatic=automatic)

    def catch_up(self) -> None:
        """Bring the tracker and the log into line with each other.

        Start the next deal if none is in play, rebuild the tracker if it is stale, and log its
        verdict.
        """
        keeper = self._keeper
        if keeper.log and not (keeper.log.broken or keeper.log.match.over or keeper.deal):
            keeper.start_deal(automatic=True)
        match, deal = keeper.match, keeper.deal
        self.refused = self.lost_since = None
        self.lost_last_deal &= bool(deal and not deal.actions)
        if not (deal and deal.result and self.tracker is None):
            self._over_since = None
        if (
            not (match and deal)
            or deal.mode is TrackingMode.SCORE_ONLY
            or deal.stage is Stage.DEALING
        ):
            self.tracker = None
            return
        if self.tracker is None or self.tracker_is_stale:
            config, starts = keeper.config, self._possible_starts(match)
            self.tracker = Tracker(
                config.fitted(), config.camera, starts, self._experience, keeper.evidence
            )
            self._built_on = keeper.evidence
        verdict = self.tracker.verdict
        if self._is_starting and verdict.steps != match.steps:
            # While starting up, the saved record outranks the rebuilt tracker.
            same = takewhile(
                lambda pair: pair[0] == pair[1], zip(verdict.steps, match.steps, strict=False)
            )
            keeper.gathered = min(verdict.gathered, len(list(same)))
        elif not verdict.start:
            self._log_steps(verdict.steps)
            keeper.gathered, self.refused = verdict.gathered, verdict.refused
            self.lost_since, self.trump_in_doubt = verdict.lost_since, verdict.trump_in_doubt
            if len(self._assumed_results) > 1 and verdict.start_leads_by >= GUESS_WINS_BY:
                self._confirm_guess(match, verdict.gathered)
        elif verdict.start_leads_by >= RIVAL_WINS_BY and verdict.gathered:
            self._overturn(match, verdict.start)

    def _possible_starts(self, match: Match) -> list[DealStart]:
        """Return the positions from which the tracker should follow this deal.

        The first is the deal up to the players' last correction. While the last deal's result is in
        doubt, each rival result that would give this deal other terms adds a start.
        """
        assert match.deal_log
        self._assumed_results = [None]
        corrections = [each for each in self._keeper.evidence if isinstance(each, Corrected)]
        settled = corrections[-1].steps if corrections else 0
        starts = [DealStart(match.states[settled], match.steps[:settled])]
        last = match.finished[-1] if match.finished else None
        if settled or not match.scored or last is not match.scored[-1].deal_log:
            return starts
        scored, start = match.scored[-1], match.deal_log.start
        accepted = scored.deal_log.accepted
        for rival in accepted.rivals if accepted and not scored.deal_log.confirmed else ():
            assert accepted
            standing = scored.before.after(rival.result)
            terms = standing.terms(start.terms.first_draw)
            if standing.winner is None and terms != start.terms:
                starts.append(
                    DealStart(terms.open(start.mode), (), log(accepted.chance / rival.chance))
                )
                self._assumed_results.append(rival.result)
        return starts

    def _confirm_guess(self, match: Match, gathered: int) -> None:
        """Confirm the last deal's guessed result, once this deal has ruled out every rival."""
        last = match.scored[-1].deal_log
        assert last.accepted
        offered = last.accepted.chance + sum(rival.chance for rival in last.accepted.rivals)
        # This deal cannot rule out a rival that would have given it the same terms.
        all_tried = len(self._assumed_results) > len(last.accepted.rivals)
        if last.unconfirmed and gathered and all_tried and offered >= SURE:
            self._keeper.mend_result(len(match.scored) - 1, last.accepted.result, automatic=True)

    def _overturn(self, match: Match, start: int) -> None:
        """Replace the last deal's result by the rival that this deal's play has shown."""
        result = self._assumed_results[start]
        assert result
        self._keeper.mend_result(len(match.scored) - 1, result, automatic=True)
        self._built_on = None
        self.catch_up()

    def _log_steps(self, steps: tuple[Step, ...]) -> None:
        """Make the deal's logged steps equal to `steps`, rewriting from the first that differs."""
        assert self._keeper.match
        logged = self._keeper.match.steps
        if steps[: len(logged)] != logged:
            pairs = zip(logged, steps, strict=False)
            keep = next((n for n, (old, new) in enumerate(pairs) if old != new), len(steps))
            self._keeper.record(Rewrite(keep, steps[keep:], automatic=True))
        elif more := steps[len(logged) :]:
            self._keeper.record(*more)

    def _score(self, conclusion: Conclusion) -> None:
        """Score a deal that the tracker has concluded. An unsure result is marked as a guess."""
        keeper, (best, *rivals) = self._keeper, conclusion.candidates
        assert keeper.match
        if result := self._assumed_results[conclusion.start]:
            keeper.mend_result(len(keeper.match.scored) - 1, result, automatic=True)
        self._log_steps(conclusion.steps)
        asks = not self._is_sure(conclusion)
        accept = Accept(best.result, keeper.time_up, best.chance, tuple(rivals), asks)
        keeper.commit(accept, automatic=True)

    def _is_sure(self, conclusion: Conclusion) -> bool:
        """Say whether a result needs no question."""
        assert self._keeper.match
        standing, (best, *rivals) = self._keeper.match.standing, conclusion.candidates
        winner = standing.after(best.result).winner
        others = (each for each in rivals if standing.after(each.result).winner is not winner)
        return best.chance >= SURE and sum(each.chance for each in others) < MATCH_IN_DOUBT

    def _begin_next(self, seen_since: Sequence[Evidence]) -> None:
        """Start the next deal, and give it the evidence that has come since the last deal ended."""
        match = self._keeper.match
        if not match or match.over:
            return
        # A deal that was thrown in keeps the seat that was drawn for it.
        again = match.deal_log.start.terms if match.deal_log and not match.next_levels else None
        self._keeper.start_deal(again, automatic=True)
        self.catch_up()
        for evidence in seen_since:
            self.take(evidence)

    def _was_uncontested(self) -> bool:
        """Say whether a result with no tracker has been shown for long enough to count."""
        if self.tracker:
            return False
        if self._over_since is None:
            self._over_since = self._keeper.now
        return self._keeper.now - self._over_since >= UNCONTESTED_SECONDS
