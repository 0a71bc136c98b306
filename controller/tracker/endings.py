"""Weighs how a deal has ended, if it has: played out, run out, claimed or thrown in."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, inf, log2
from typing import NamedTuple

from controller.rules.moves import EnterResult
from controller.rules.results import Result
from controller.tracker.classifier import ArrivalClassifier
from controller.tracker.confidence import wrong_cost
from controller.tracker.costs import either
from controller.tracker.hypotheses import Beam, DealPhase, Hypothesis
from controller.tracker.steps import Candidate, Step
from controller.tracker.tag_health import TagHealth
from controller.tracker.tricks import (
    MoveSequence,
    PastTricks,
    Placements,
    TrickParser,
    all_placements,
    unseen_cards,
)
from controller.tracker.unplayed import UnplayedSightings, unplayed_cards
from controller.tracker.verdict import seen_clearly

# A deal that ends with fewer cards played was thrown in. With more, it still may have been.
THROWN_IN = 30
# Once this many plays were seen, a deal was really played, whatever became of its record.
PLAYS_OF_A_DEAL = 16
# The chance that counts as sure, the most rival results offered, and the least chance of a rival.
SURE, RIVALS, LEAST_RIVAL = 0.9, 3, 0.0002
# The most that being wrong can cost, and the least chance that is given to any result.
SUREST, LEAST_CHANCE = 12.0, 0.00001
# A result that no hypothesis offers costs this much more than the best.
UNOFFERED = 7.0
# In seconds: a shorter silence than the first means nothing, and one beyond the second no more.
USUAL_SILENCE, LONGEST_SILENCE = 3.0, 300.0


class DealEnding(NamedTuple):
    """One way for the deal to have come out. A `result` of None means that it was thrown in."""

    cost: float
    result: Result | None
    sequence: MoveSequence
    hypothesis: Hypothesis


@dataclass(frozen=True, slots=True)
class Conclusion:
    """The tracker's final answer about a deal: its record, and the likely results."""

    # The whole record, which ends in the first candidate's result.
    steps: tuple[Step, ...]
    # Results that move the levels differently, the likeliest first.
    candidates: tuple[Candidate, ...]
    # The index of the `DealStart` that the record follows from.
    start: int
    # How many cards were played without being read.
    unseen: int = 0


class Endings:
    """Weighs the results that a beam's hypotheses would have if the deal ended now."""

    def __init__(
        self, parser: TrickParser, classifier: ArrivalClassifier, health: TagHealth, weighed: int
    ) -> None:
        """Only the best `weighed` hypotheses of a beam are asked for their results."""
        self._parser, self._classifier, self._health = parser, classifier, health
        self._weighed = weighed
        self._costs, self._tabletop = parser.costs, classifier.tabletop
        # A cache of what it costs to end the deal at each open trick. None if it cannot end there.
        self._ending_costs: dict[tuple[PastTricks, Placements], float | None] = {}

    def was_a_deal(self, before: float = inf) -> bool:
        """Say whether enough plays were seen, by the time `before`, for this to be a real deal."""
        classified = zip(self._tabletop.arrivals, self._classifier.classifications, strict=False)
        sure = {arrival for arrival, classification in classified if classification.playing > SURE}
        plays = sure.union(seen_clearly(self._tabletop))
        return sum(each.at < before for each in plays) >= PLAYS_OF_A_DEAL

    def ended(self, hypothesis: Hypothesis, phase: DealPhase) -> Iterator[Hypothesis]:
        """Yield the hypothesis moved on to `phase`, with the cost of ending, if it can end here."""
        if (key := (hypothesis.past, hypothesis.placements)) not in self._ending_costs:
            costs = [
                cost - hypothesis.sequence.cost for cost, _, _ in self._possible_endings(hypothesis)
            ]
            self._ending_costs[key] = either(costs) if costs else None
        if (ending_cost := self._ending_costs[key]) is not None:
            yield hypothesis._replace(phase=phase, ending_cost=ending_cost)

    def after_silence(self, beam: Beam, seconds: float, shuffling: bool) -> tuple[Beam, Beam]:
        """Return the hypotheses in which the deal is over by now, and those in which it goes on."""
        costs, bare = self._costs, not any(self._tabletop.lying)
        rate = costs.silence + costs.silence_after_stirring * shuffling
        rate += costs.silence_at_bare_table * bare
        silence = rate * log2(min(max(seconds, USUAL_SILENCE), LONGEST_SILENCE) / USUAL_SILENCE)
        over = [each for each in beam if each.is_over]
        going = [each for each in beam if not each.is_over]
        if seconds > USUAL_SILENCE and not any(each.phase for each in over):
            over += [after for each in going[:2] for after in self.ended(each, DealPhase.ENDED)]
        return tuple(over), tuple(each.plus_cost(silence) for each in going)

    def by_level_effect(self, beam: Beam) -> list[list[DealEnding]]:
        """Return the possible endings in groups that move the levels alike, cheapest first."""
        groups: dict[object, list[DealEnding]] = {}
        # Hypotheses that differ only in their phase record the same play, so each counts once.
        distinct = {(h.past, h.placements): h for h in reversed(beam[: self._weighed])}
        for each in distinct.values():
            before = each.sensor_cost + each.explanation_cost
            for cost, result, sequence in self._possible_endings(each):
                ending = DealEnding(before + cost, result, sequence, each)
                groups.setdefault(result and self._parser.level_effect(result), []).append(ending)
        ranked = (sorted(group, key=lambda ending: ending.cost) for group in groups.values())
        return sorted(ranked, key=lambda group: either(ending.cost for ending in group))

    def wrong_cost(self, groups: list[list[DealEnding]]) -> float:
        """Return minus the logarithm of the odds that the first group's result is wrong."""
        cost, _, sequence, best = groups[0][0]
        first, *others = (either(ending.cost for ending in group) for group in groups)
        margin = float(either(others) - first) if others else inf
        ending_cost = float(cost - best.sensor_cost - best.explanation_cost - sequence.cost)
        fitted = wrong_cost(self._parser, self._classifier, best, sequence, margin, ending_cost)
        # However well a result fits, its rivals keep their own chance.
        return min(fitted, margin)

    def conclude(self, beam: Beam) -> Conclusion | None:
        """Return the likeliest result with its rivals, or None if the deal was thrown in."""
        first = beam[0].past
        if first.before is None and (entered := first.sequence.deal.result):
            return Conclusion(first.sequence.steps, (Candidate(entered, 1),), first.start)
        groups = self.by_level_effect(beam)
        if self.was_a_deal():
            groups = [group for group in groups if group[0].result]
        if not groups or (result := groups[0][0].result) is None:
            return None
        costs = [either(ending.cost for ending in group) for group in groups]
        doubt = 1 / (1 + exp(min(self.wrong_cost(groups), SUREST)))
        # The doubt is shared among the rivals and the results that no hypothesis offers. No rival
        # gets a higher chance than the best result.
        whole = either([*costs[1:], costs[0] + UNOFFERED])
        rivals = (min(doubt * exp(whole - cost), 1 - doubt) for cost in costs[1:])
        candidates = [
            Candidate(group[0].result, max(round(chance, 5), LEAST_CHANCE))
            for group, chance in zip(groups, [1 - doubt, *rivals], strict=True)
            if group[0].result and (group is groups[0] or chance > LEAST_RIVAL)
        ]
        _, _, sequence, best = groups[0][0]
        closing = () if sequence.deal.result == result else (Step(EnterResult(result), (), False),)
        steps, unseen = sequence.steps + closing, unseen_cards(sequence.deal)
        return Conclusion(steps, tuple(candidates[: 1 + RIVALS]), best.past.start, unseen)

    def _possible_endings(
        self, hypothesis: Hypothesis
    ) -> list[tuple[float, Result | None, MoveSequence]]:
        """Return each way for a hypothesis to end: its cost, its result and its moves.

        The cost includes that of the moves.
        """
        past, trick, sequence = hypothesis.past, hypothesis.placements, hypothesis.sequence
        deal = sequence.deal
        played = len(deal.played) + unseen_cards(deal) * bool(deal.actions)
        if deal.entered or (deal.result and not all_placements(past, trick)):
            return [(sequence.cost, deal.result, sequence)]
        least = THROWN_IN // 3 if self._tabletop.was_blind else THROWN_IN
        if played < least and not (played and self.was_a_deal()):
            return [(sequence.cost + self._costs.thrown_in, None, sequence)]
        endings = self._parser.endings(past, trick, self._unplayed(hypothesis))
        found: list[tuple[float, Result | None, MoveSequence]] = [
            (s.cost + o.cost, o.result, s) for s, outcomes in endings for o in outcomes
        ]
        if all(hand.count for hand in deal.hands) and not self.was_a_deal():
            late = self._costs.thrown_in_per_doubling * log2(played / least)
            found.append((sequence.cost + self._costs.thrown_in + late, None, sequence))
        return found

    def _unplayed(self, hypothesis: Hypothesis) -> UnplayedSightings:
        """Collect what was seen of the cards that a hypothesis has not played."""
        tabletop, played_ids = self._tabletop, hypothesis.played_ids
        unplayed = list(unplayed_cards(self._classifier, played_ids))
        glimpses = [each for each in tabletop.glimpses.values() if each.card.id not in played_ids]
        read = played_ids.union(each.card.id for each in unplayed)
        return UnplayedSightings(
            unplayed,
            glimpses,
            self._health.silence(read),
            tabletop.was_blind,
            tabletop.habits.excess_noise,
        )
