"""Estimates how likely the best result is to be wrong, from its margin and how well it fits."""

from math import log1p

from controller.rules.moves import Play
from controller.tracker.classifier import ArrivalClassifier
from controller.tracker.hypotheses import Hypothesis
from controller.tracker.tricks import MoveSequence, TrickParser, is_flawless, unseen_cards
from controller.tracker.unplayed import unplayed_cards
from controller.tracker.verdict import was_lost

# A wider margin counts as this, since a result may be wrong in a way that no hypothesis covers.
WIDE_MARGIN = 6.0
# The part of a slot's cost above this counts as disagreeing with the network, the rest as doubt.
DISAGREEMENT = 2.0


def wrong_cost(
    parser: TrickParser,
    classifier: ArrivalClassifier,
    best: Hypothesis,
    sequence: MoveSequence,
    margin: float,
    ending_cost: float,
) -> float:
    """Return minus the logarithm of the odds that the best result is wrong.

    This is a fitted logistic model. All the other results together cost `margin` more than the
    best, and `ending_cost` is the cost of the deal ending where it stands.
    """
    costs, slot_costs = parser.costs, [classifier.slot_costs[slot] for slot in best.paid_slots]
    deal = sequence.deal
    fouls = sum(isinstance(action, Play) and action.forced for action in deal.actions)
    likely_played = {
        each.card.id: each.played for each in unplayed_cards(classifier, best.played_ids)
    }
    margin, unseen = min(margin, WIDE_MARGIN), log1p(unseen_cards(deal))
    noise = classifier.tabletop.habits.excess_noise
    flawless = is_flawless(deal) and not fouls
    return (
        costs.wrong
        + costs.wrong_per_margin * margin
        + costs.wrong_per_margin_unseen * (margin * unseen)
        + costs.wrong_in_turn * parser.in_turn
        + costs.wrong_per_doubt * log1p(sum(min(cost, DISAGREEMENT) for cost in slot_costs))
        + costs.wrong_per_disagreement * log1p(sum(max(p - DISAGREEMENT, 0) for p in slot_costs))
        + costs.wrong_if_lost * was_lost(sequence, classifier.tabletop)
        + costs.wrong_per_gap * len(deal.gaps)
        + costs.wrong_per_foul * fouls
        + costs.wrong_per_spare * log1p(sum(likely_played.values()))
        + costs.wrong_per_strain * max(ending_cost, 0)
        + costs.wrong_if_flawless_in_noise * (noise * flawless)
    )
