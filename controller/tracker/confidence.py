"""How likely the best result is to be wrong, by its lead over others and how well it fits."""

from math import log1p

from controller.rules.moves import Play
from controller.tracker.appraisal import Appraisal
from controller.tracker.hypotheses import Hypothesis
from controller.tracker.sightings import spares
from controller.tracker.tricks import GameReader, MoveSequence, is_flawless, unseen_cards
from controller.tracker.verdict import was_lost

# A margin counts up to this, for a result may be wrong in a way that no hypothesis has.
WIDE_MARGIN = 6.0
# A price above this is a disagreement with the network. One below it is only a doubt.
DISAGREEMENT = 2.0


def wrong_cost(
    reader: GameReader,
    appraisal: Appraisal,
    best: Hypothesis,
    sequence: MoveSequence,
    margin: float,
    strain: float,
) -> float:
    """Return minus the logarithm of the odds that the result is wrong.

    All other results cost `margin` more, and it costs `strain` to end the deal where it stands.
    """
    costs, prices = reader.costs, [appraisal.prices[slot] for slot in best.picks]
    deal = sequence.deal
    fouls = sum(isinstance(action, Play) and action.forced for action in deal.actions)
    likely_played = {spare.card.id: spare.played for spare in spares(appraisal, best.spent)}
    margin, unseen = min(margin, WIDE_MARGIN), log1p(unseen_cards(deal))
    noise = appraisal.tabletop.manner.excess_noise
    flawless = is_flawless(deal) and not fouls
    return (
        costs.wrong
        + costs.wrong_per_margin * margin
        + costs.wrong_per_margin_unseen * (margin * unseen)
        + costs.wrong_in_turn * reader.in_turn
        + costs.wrong_per_doubt * log1p(sum(min(price, DISAGREEMENT) for price in prices))
        + costs.wrong_per_disagreement * log1p(sum(max(p - DISAGREEMENT, 0) for p in prices))
        + costs.wrong_if_lost * was_lost(sequence, appraisal.tabletop)
        + costs.wrong_per_gap * len(deal.gaps)
        + costs.wrong_per_foul * fouls
        + costs.wrong_per_spare * log1p(sum(likely_played.values()))
        + costs.wrong_per_strain * max(strain, 0)
        + costs.wrong_if_flawless_in_noise * (noise * flawless)
    )
