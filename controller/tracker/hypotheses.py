"""Hypotheses about the deal, and the beam that keeps the likeliest of them."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from controller.rules.deal import Stage
from controller.tracker.evidence import CardId
from controller.tracker.tricks import GameReader, MoveSequence, Past, Placements

# So many open tricks are kept of each phase, and so many more hypotheses that differ from one of
# those only in the past. None is kept that costs this much more than the best.
PRESENTS, PASTS, HOPELESS = 8, 6, 10.0


class Phase(IntEnum):
    PLAY = 0
    ENDED = 1
    SHUFFLED = 2


class Hypothesis(NamedTuple):
    """Which arrivals were plays and which were not, whether the deal has ended, and the cost."""

    past: Past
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
    phase: Phase = Phase.PLAY
    # Once it has ended, the cost of ending where it did.
    strain: float = 0

    @property
    def sequence(self) -> MoveSequence:
        return self.sequences[0]

    @property
    def cost(self) -> float:
        return self.sensed + self.explaining + self.strain + self.sequences[0].cost

    @property
    def is_over(self) -> bool:
        return self.phase is not Phase.PLAY or self.sequences[0].deal.stage is Stage.OVER

    def costing(self, cost: float) -> "Hypothesis":
        return self._replace(explaining=self.explaining + cost)


Beam = tuple[Hypothesis, ...]


def prune(reader: GameReader, hypotheses: Iterable[Hypothesis], width: int) -> Beam:
    """Return the cheapest first, in a beam of so many times the usual size.

    Those that have come to the same state are merged.
    """
    ranked = sorted(((each.cost, each) for each in hypotheses), key=lambda pair: pair[0])
    kept: list[Hypothesis] = []
    known: set[object] = set()
    counts: Counter[object] = Counter()
    for cost, hypothesis in ranked:
        if cost > ranked[0][0] + HOPELESS + width:
            break
        phase, before = hypothesis.phase, hypothesis.past.sequence.deal
        kind = phase, hypothesis.past.start, reader.trump(before)
        present = kind, before.stage, before.turn, *(each.key for each in hypothesis.placements)
        state, alike = (present, reader.tally(before), len(before.trick)), present in known
        # No later card can change the start or the trump, so each keeps a place while it has hope.
        full = counts[phase, alike] >= (PASTS if alike else PRESENTS * width) and kind in known
        if not (full or state in known):
            known.update((kind, present, state))
            counts[phase, alike] += 1
            kept.append(hypothesis)
    return tuple(kept)
