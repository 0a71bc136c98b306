"""Hypotheses about the deal, and the beam that keeps the likeliest of them."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from controller.rules.deal import Stage
from controller.tracker.evidence import CardId
from controller.tracker.tricks import MoveSequence, PastTricks, Placements, TrickParser

# The beam keeps this many open tricks for each phase, and none that costs this much over the best.
OPEN_TRICKS, PRUNE_MARGIN = 8, 10.0
# The best hypothesis with other `fixed_facts` may cost this much more, since it could never return.
RIVAL_LEEWAY = 8.0
# Each value of `fixed_facts` keeps this many open tricks, however full the beam is.
OF_EACH_KIND = 2


class BeamWidth(NamedTuple):
    """How wide a beam is."""

    # How many hypotheses are kept although they differ from a better one only in past tricks.
    pasts: int
    # How many of the best hypotheses have their results weighed.
    endings: int


# The play is followed with `QUICK`. A deal that is over is explained again with `THOROUGH`.
QUICK, THOROUGH = BeamWidth(6, 20), BeamWidth(40, 60)


class DealPhase(IntEnum):
    """Whether the deal is still in play, has ended, or has ended and been shuffled."""

    PLAY = 0
    ENDED = 1
    SHUFFLED = 2


class Hypothesis(NamedTuple):
    """One explanation of the evidence: which arrivals were plays, and whether the deal is over."""

    past: PastTricks
    # The open trick, and the ways to read the deal up to its last placement, cheapest first.
    placements: Placements
    sequences: tuple[MoveSequence, ...]
    # The physical cards that have left the hands.
    played_ids: frozenset[CardId] = frozenset()
    # The classifier's slots that it pays, and their weighted sum when that was last worked out.
    paid_slots: tuple[int, ...] = ()
    sensor_cost: float = 0
    # What it costs besides those slots and its move sequence.
    explanation_cost: float = 0
    phase: DealPhase = DealPhase.PLAY
    # Once it has ended, the cost of ending where it did.
    ending_cost: float = 0

    @property
    def sequence(self) -> MoveSequence:
        """The cheapest way to read its placements as moves."""
        return self.sequences[0]

    @property
    def tricks(self) -> list[Placements]:
        """The placements of every trick so far, with bids and tribute first."""
        return [*(past.placements for past in self.past.history()), self.placements]

    @property
    def cost(self) -> float:
        """The total cost. The lower it is, the likelier the hypothesis."""
        return self.sensor_cost + self.explanation_cost + self.ending_cost + self.sequences[0].cost

    @property
    def is_over(self) -> bool:
        return self.phase is not DealPhase.PLAY or self.sequences[0].deal.stage is Stage.OVER

    def plus_cost(self, cost: float) -> "Hypothesis":
        return self._replace(explanation_cost=self.explanation_cost + cost)


# The hypotheses that are being followed, cheapest first.
Beam = tuple[Hypothesis, ...]


def fixed_facts(parser: TrickParser, hypothesis: Hypothesis) -> object:
    """Return what no later card can change: the phase, the start, the mode and the trump."""
    deal = hypothesis.past.sequence.deal
    return hypothesis.phase, hypothesis.past.start, deal.mode, parser.trump(deal)


def prune(parser: TrickParser, hypotheses: Iterable[Hypothesis], width: int, pasts: int) -> Beam:
    """Return the beam of the cheapest hypotheses, keeping one of any that reach the same state.

    It has `width` times the usual number of open tricks, and up to `pasts` hypotheses that differ
    from a better one only in past tricks.
    """
    ranked = sorted(((each.cost, each) for each in hypotheses), key=lambda pair: pair[0])
    kept: list[Hypothesis] = []
    known: set[object] = set()
    counts: Counter[object] = Counter()
    # Hypotheses in play are measured against the best of their own, so that some always survive. A
    # deal that is taken for over could never be resumed.
    playing = next((pair for pair in ranked if not pair[1].phase), None)
    for cost, hypothesis in ranked:
        phase, before = hypothesis.phase, hypothesis.past.sequence.deal
        kind, (least, best) = fixed_facts(parser, hypothesis), (not phase and playing) or ranked[0]
        # An end in mid-deal costs much at once, and only a whole shuffle makes up for that.
        excused = hypothesis.ending_cost + RIVAL_LEEWAY * (not (phase or best.past.opening))
        if cost - excused * (not counts[kind]) > least + PRUNE_MARGIN + width:
            continue
        present = kind, before.stage, before.turn, *(each.key for each in hypothesis.placements)
        state, alike = (present, parser.score_key(before), len(before.trick)), present in known
        full = counts[phase, alike] >= (pasts if alike else OPEN_TRICKS * width)
        if not (state in known or (full and (alike or counts[kind] >= OF_EACH_KIND))):
            known.update((present, state))
            counts.update([(phase, alike), *([] if alike else [kind])])
            kept.append(hypothesis)
    return tuple(kept)
