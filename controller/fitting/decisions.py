"""Follows recorded deals, and notes each decision of the tracker with its right answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from controller.fitting.dual_numbers import Vector, gradient_of, with_gradients
from controller.fitting.labels import Label, LabelledDeal
from controller.rules.moves import TrackingMode
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.tracker.classifier import REVIEW_SECONDS, CardUse, Interpretation
from controller.tracker.costs import either
from controller.tracker.evidence import Laid
from controller.tracker.experience import Experience
from controller.tracker.fitted import Fitted
from controller.tracker.hypotheses import Beam
from controller.tracker.roles import Role
from controller.tracker.tracker import DealStart, Tracker

# The tracker is given a deal at once up to so many plays before its end, and the rest in time.
LAST_PLAYS = 8
# Of the beams along a deal, every so many are noted. The others are much the same.
EVERY = 4
# How much a decision counts: of what was played, of whether the deal is over, of its result,
# and of whether that result is right.
OF_PLAYS, OF_ENDING, OF_RESULT, OF_SURENESS = 0.03, 0.05, 1.0, 3.0


class Decision(NamedTuple):
    """Some alternatives: their costs, how those depend on each fitted cost, and which are right."""

    costs: Vector
    gradients: Vector
    right: Vector
    weight: float


class TrackedEvening(NamedTuple):
    decisions: list[Decision]
    # For each deal that was played out, the chance given to its result, and whether it was right.
    results: list[tuple[float, bool]]


def track_evening(evening: Sequence[LabelledDeal], fitted: Fitted) -> TrackedEvening:
    fitted, experience = replace(fitted, costs=with_gradients(fitted.costs)), Experience()
    tracked = TrackedEvening([], [])
    for deal in evening:
        laid = [each for each in deal.evidence if isinstance(each, Laid)]
        labelled = zip(laid, deal.labels or (), strict=False)
        plays = [each.at for each, label in labelled if label.playing][-LAST_PLAYS:]
        known = [each for each in deal.evidence if plays and each.at < plays[0]]
        camera = any(each.face_up for each in laid)
        start = DealStart(deal.terms.open(TrackingMode.WATCHED))
        tracker = Tracker(fitted, camera, [start], experience, known)
        found = [*_of_ending(tracker, deal, len(known)), *_of_result(tracker, deal.result)]
        labels = {(e.at, e.seat): label for e, label in zip(laid, deal.labels or (), strict=False)}
        found += _of_plays(tracker, labels) if labels else ()
        tracked.decisions.extend(each for each in found if 0 < each.right.sum() < len(each.right))
        conclusion = tracker.conclusion
        if deal.result:
            best = conclusion.candidates[0] if conclusion else None
            level_effect = tracker.parser.level_effect
            right = best is not None and level_effect(best.result) == level_effect(deal.result)
            tracked.results.append((best.chance if best else 0, right))
        experience = tracker.experience_after(conclusion)
    return tracked


def _decision(costs: Sequence[float], right: Sequence[bool], weight: float) -> Decision:
    gradients = np.array([gradient_of(cost) for cost in costs])
    return Decision(np.array(costs, float), gradients, np.array(right, float), weight)


def _of_ending(tracker: Tracker, deal: LabelledDeal, known: int) -> Iterator[Decision]:
    """Give the tracker the rest of a deal, until it takes it for over."""
    rest = deal.evidence[known:]
    for evidence, following in zip(rest, [*rest[1:], None], strict=True):
        tracker.take(evidence)
        times = [evidence.at + seconds for seconds in REVIEW_SECONDS]
        for now in (at for at in times if following is None or at < following.at):
            if not (tracker.wait(now) and deal.labels):
                continue
            sides = tracker.end.over, tracker.end.going
            if all(sides):
                costs = [either(each.cost for each in side) for side in sides]
                yield _decision(costs, [now > deal.ended, now <= deal.ended], OF_ENDING)
        if tracker.ended():
            return


def _of_result(tracker: Tracker, result: Result | None) -> Iterator[Decision]:
    if result is None or not (groups := tracker.endings.by_level_effect(tracker.beam)):
        return
    level_effect = tracker.parser.level_effect
    found = [group[0].result for group in groups]
    if found[0] is None:
        # So little was played that the table takes it for thrown in, and gives no result.
        return
    right = [each is not None and level_effect(each) == level_effect(result) for each in found]
    costs = [either(ending.cost for ending in group) for group in groups]
    yield _decision(costs, right, OF_RESULT)
    yield _decision([0, tracker.endings.wrong_cost(groups)], [right[0], not right[0]], OF_SURENESS)


def _of_plays(tracker: Tracker, labels: Mapping[tuple[float, Seat], Label]) -> Iterator[Decision]:
    """The right hypotheses of a beam are those that mistake the fewest arrivals and cards."""
    classifier, wrong = tracker.classifier, set[int]()
    for arrival in classifier.tabletop.arrivals:
        label = labels[arrival.at, arrival.seat]
        for choice in Interpretation:
            named = Role(choice) if Role.LEAD <= choice <= Role.OPENING else None
            if named is not label.playing:
                wrong.add(classifier.slot(arrival, choice))
        for stay in arrival.stays if label.playing else ():
            left_out, kept = (CardUse.LEFT_OUT, CardUse.NOT_SHOWN), (CardUse.KEPT, CardUse.SHOWN)
            uses = left_out if stay.card.id in label.in_play else kept
            wrong.update(classifier.card_slot(stay, use) for use in uses)
    beams: Sequence[Beam] = tracker.search.beams[::EVERY]
    for beam in beams:
        errors = [len(wrong.intersection(each.paid_slots)) for each in beam]
        right = [count == min(errors) for count in errors]
        yield _decision([each.cost for each in beam], right, OF_PLAYS)
