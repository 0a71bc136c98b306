"""Hypotheses about the deal, and the beam that keeps the likeliest of them."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from controller.rules.deal import Stage
from controller.tracker.evidence import CardId
from controller.tracker.tricks import GameReader, MoveSequence, PastTricks, Placements

# So many open tricks are kept of each phase. None is kept that costs this much more than the best.
PRESENTS, HOPELESS = 8, 10.0
# The best with another trump or start may cost this much more, as it could never come back.
RIVAL_LEEWAY = 8.0
# Each trump and start keeps so many open tricks, however full the beam is.
OF_EACH_KIND = 2


class BeamWidth(NamedTuple):
    """How wide a beam is."""

    # Hypotheses that are kept although they differ from a better one only in past tricks.
    pasts: int
    # The best hypotheses whose results are weighed.
    endings: int


# The play is followed with the first. A deal that is over is explained again with the second.
QUICK, THOROUGH = BeamWidth(6, 20), BeamWidth(40, 60)


class DealPhase(IntEnum):
    PLAY = 0
    ENDED = 1
    SHUFFLED = 2


class Hypothesis(NamedTuple):
    """Which arrivals were plays and which were not, whether the deal has ended, and the cost."""

    past: PastTricks
    # The open trick, and the ways to read the deal up to its last placement, cheapest first.
    placements: Placements
    sequences: tuple[MoveSequence, ...]
    # The physical cards that have left the hands.
    spent: frozenset[CardId] = frozenset()
    # The slots of the appraisal that it pays for, and their price when that was last added up.
    picks: tuple[int, ...] = ()
    sensed: float = 0
    # What it costs besides those and its move sequence.
    explaining: float = 0
    phase: DealPhase = DealPhase.PLAY
    # Once it has ended, the cost of ending where it did.
    strain: float = 0

    @property
    def sequence(self) -> MoveSequence:
        return self.sequences[0]

    @property
    def tricks(self) -> list[Placements]:
        """The placements of every trick so far, with bids and tribute first."""
        return [*(past.placements for past in self.past.line()), self.placements]

    @property
    def cost(self) -> float:
        return self.sensed + self.explaining + self.strain + self.sequences[0].cost

    @property
    def is_over(self) -> bool:
        return self.phase is not DealPhase.PLAY or self.sequences[0].deal.stage is Stage.OVER

    def costing(self, cost: float) -> "Hypothesis":
        return self._replace(explaining=self.explaining + cost)


Beam = tuple[Hypothesis, ...]


def kind_of(reader: GameReader, hypothesis: Hypothesis) -> object:
    """Return what no later card can change: the start, the trump, and that the deal has ended."""
    deal = hypothesis.past.sequence.deal
    return hypothesis.phase, hypothesis.past.start, deal.mode, reader.trump(deal)


def prune(reader: GameReader, hypotheses: Iterable[Hypothesis], width: int, pasts: int) -> Beam:
    """Return the cheapest first, with `width` times the usual number of open tricks.

    Those that have come to the same state are merged.
    """
    ranked = sorted(((each.cost, each) for each in hypotheses), key=lambda pair: pair[0])
    kept: list[Hypothesis] = []
    known: set[object] = set()
    counts: Counter[object] = Counter()
    # The play is always followed on, since a deal that is taken for over could never be resumed.
    playing = next((pair for pair in ranked if not pair[1].phase), None)
    for cost, hypothesis in ranked:
        phase, before = hypothesis.phase, hypothesis.past.sequence.deal
        kind, (least, best) = kind_of(reader, hypothesis), (not phase and playing) or ranked[0]
        # An end in mid-deal costs much at once, and only the whole shuffle can pay for it.
        excused = hypothesis.strain + RIVAL_LEEWAY * (not (phase or best.past.opening))
        if cost - excused * (not counts[kind]) > least + HOPELESS + width:
            continue
        present = kind, before.stage, before.turn, *(each.key for each in hypothesis.placements)
        state, alike = (present, reader.tally(before), len(before.trick)), present in known
        full = counts[phase, alike] >= (pasts if alike else PRESENTS * width)
        if not (state in known or (full and (alike or counts[kind] >= OF_EACH_KIND))):
            known.update((present, state))
            counts.update([(phase, alike), *([] if alike else [kind])])
            kept.append(hypothesis)
    return tuple(kept)
