"""Checks the network's choice late in a deal, by playing each suggestion out in sampled deals."""

from dataclasses import dataclass

import numpy as np

from controller.bots.guandan import playout as guandan
from controller.bots.network import Array
from controller.bots.sampling import sampled_deals
from controller.bots.shengji import playout as shengji
from controller.bots.view import Playout, SeatView, Suggestion
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, Play
from controller.rules.seats import SEATS


@dataclass(frozen=True, slots=True)
class SearchEffort:
    """When a search begins, how long it goes on, and what it takes to overrule the network."""

    # The cards in all four hands.
    most_cards: int
    # The cards in all the playouts together, which is what takes the time.
    cards_played: int
    # In standard errors.
    clear_by: float


GUANDAN = SearchEffort(most_cards=36, cards_played=6000, clear_by=2.0)
SHENGJI = SearchEffort(most_cards=36, cards_played=5000, clear_by=1.0)
_MOST_SAMPLES = 80


def searched(view: SeatView, ranked: tuple[Suggestion, ...]) -> tuple[Suggestion, ...]:
    """Return the suggestions in their order, but put first any that does clearly better."""
    deal = view.deal
    game, effort = (guandan, GUANDAN) if isinstance(deal, GuandanDeal) else (shengji, SHENGJI)
    cards = sum(hand.count for hand in deal.hands)
    if len(ranked) < 2 or cards > effort.most_cards or not can_be_played_out(deal):
        return ranked
    count = min(effort.cards_played // (cards * len(ranked)), _MOST_SAMPLES)
    # A fixed seed, so that the same question always gets the same answer.
    if (samples := sampled_deals(view, count, np.random.default_rng(0))) is None:
        return ranked
    moves = [each.move for each in ranked if isinstance(each.move, Action)]
    first, *others = game.rewards([Playout(view, move, samples) for move in moves])
    best = int(np.argmax([0, *(lower_bound(each - first, effort.clear_by) for each in others)]))
    return ranked[best], *ranked[:best], *ranked[best + 1 :]


def lower_bound(gain: Array, errors: float) -> float:
    """Return the mean of a sampled gain, less so many of its standard errors."""
    return float(gain.mean() - errors * gain.std(ddof=1) / len(gain) ** 0.5) if len(gain) else -1e9


def can_be_played_out(deal: Deal) -> bool:
    """Return whether the record has no gap, and the counts allow the deal to be finished."""
    if deal.stage is not Stage.PLAY or deal.gaps:
        return False
    if isinstance(deal, GuandanDeal):
        return all(deal.hands[seat].count > 0 for seat in SEATS if seat not in deal.out)
    laid = {each.seat: each.size for each in deal.trick if isinstance(each, Play)}
    before_trick = {deal.hands[seat].count + laid.get(seat, 0) for seat in SEATS}
    return len(before_trick) == 1 and len(set(laid.values())) <= 1
