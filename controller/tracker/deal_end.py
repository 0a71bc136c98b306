"""Decides when a deal's result shows, and when it counts."""

from functools import cached_property
from math import exp, inf

from controller.tracker.classifier import RECENT, ArrivalClassifier
from controller.tracker.costs import either
from controller.tracker.endings import Conclusion, Endings
from controller.tracker.evidence import LIKELY
from controller.tracker.hypotheses import Beam, DealPhase

# The chance that the deal is over at which its result shows, at which it counts after a quiet
# minute, and at which it counts at once because the cards have been shuffled.
SHOWS_AT, COUNTS_WHEN_QUIET_AT, COUNTS_AT = 0.9, 0.98, 0.997
QUIET_SECONDS = 60.0
# A result shows only if ending the deal there costs less than this. Silence alone may be a break,
# so its limit is lower. Any other deal counts after a long shuffle, or this calm after a shuffle.
NEARLY_OVER, NEARLY_OVER_IN_SILENCE, CALM_SECONDS = 5.5, 4.5, 12.0


class DealEnd:
    """Whether the deal is over, judged from a beam and the seconds of `silence` since then."""

    def __init__(
        self,
        endings: Endings,
        classifier: ArrivalClassifier,
        beam: Beam,
        silence: float,
        shuffling: bool,
    ) -> None:
        self._endings, self._classifier = endings, classifier
        self._beam, self._silence = beam, silence
        # The hypotheses in which the deal is over by now, and those in which it goes on.
        self.over, self.going = endings.after_silence(beam, silence, shuffling)
        whole = either(each.cost for each in (*self.over, *self.going))
        shuffled = (each for each in self.over if each.phase is DealPhase.SHUFFLED)
        self._chance_over = sum(exp(whole - each.cost) for each in self.over)
        self._chance_shuffled = sum(exp(whole - each.cost) for each in shuffled)

    @cached_property
    def result(self) -> Conclusion | None:
        """How the deal came out, if it is likely to be over and few cards are missing."""
        ending_cost = min(self.over, key=lambda each: each.cost).ending_cost if self.over else inf
        most = NEARLY_OVER if self._beam[0].is_over else NEARLY_OVER_IN_SILENCE
        shows = self._chance_over >= SHOWS_AT and ending_cost < most
        return self._endings.conclude(self._beam) if shows else None

    @property
    def counts(self) -> bool:
        """Whether the deal is surely over, and its result has had time to show."""
        if self._chance_shuffled >= COUNTS_AT:
            return self.result is not None or self._shuffle_has_lasted
        quiet = self._silence >= QUIET_SECONDS and self._chance_over >= COUNTS_WHEN_QUIET_AT
        return quiet and not self._may_be_a_break and self.result is not None

    @property
    def _may_be_a_break(self) -> bool:
        """Whether a last trick still lies there that may be four hands put down for a break."""
        trick = (p for p in self._beam[0].placements if len(p.cards) > 1 and not p.public)
        lying = {stay.card.id for stay in self._classifier.tabletop.lying}
        return not self._classifier.context.in_turn and any(lying & {*p.card_ids} for p in trick)

    @property
    def _shuffle_has_lasted(self) -> bool:
        """Whether a shuffle in mid-deal has gone on long enough for hindsight to confirm it."""
        classified = self._classifier.classifications[-2 * RECENT :]
        lasted = sum(each.after_shuffle > LIKELY for each in classified) >= RECENT
        return lasted or self._silence >= CALM_SECONDS
