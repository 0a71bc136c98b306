"""Checks the network's choice, by playing its best few suggestions on in sampled deals."""

from dataclasses import dataclass

import numpy as np

from controller.bots.guandan import playout as guandan
from controller.bots.sampling import sampled_deals
from controller.bots.shengji import playout as shengji
from controller.bots.view import Playout, SeatView, Suggestion
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, Play
from controller.rules.seats import SEATS


@dataclass(frozen=True, slots=True)
class SearchEffort:
    """How far a search looks, and what it takes to overrule the network."""

    # The decisions that are played before the critic values a sampled deal.
    depth: int
    # The reward that a move must gain for each point by which the network scores it lower.
    score_worth: float


GUANDAN = SearchEffort(depth=12, score_worth=0.01)
SHENGJI = SearchEffort(depth=10, score_worth=0.005)
# The playouts that the moves share, which is what takes the time.
_PLAYOUTS = 144
# Only so many moves are searched, and only those whose score is this near the first's.
_MOST_MOVES, _WIDEST_GAP = 4, 7.0


def searched(view: SeatView, ranked: tuple[Suggestion, ...]) -> tuple[Suggestion, ...]:
    """Return the suggestions in their order, but put first any that does clearly better."""
    deal = view.deal
    game, effort = (guandan, GUANDAN) if isinstance(deal, GuandanDeal) else (shengji, SHENGJI)
    rivals = [each for each in ranked if each.score > ranked[0].score - _WIDEST_GAP][:_MOST_MOVES]
    if len(rivals) < 2 or not can_be_played_out(deal):
        return ranked
    # A fixed seed, so that the same question always gets the same answer.
    samples = sampled_deals(view, _PLAYOUTS // len(rivals), np.random.default_rng(0))
    if samples is None:
        return ranked
    moves = [each.move for each in rivals if isinstance(each.move, Action)]
    playouts = [Playout(view, move, samples) for move in moves]
    rewards = np.mean(game.rewards(playouts, effort.depth), axis=1)
    scores = np.array([each.score for each in rivals])
    best = rivals[np.argmax(rewards + effort.score_worth * scores)]
    return best, *(each for each in ranked if each is not best)


def can_be_played_out(deal: Deal) -> bool:
    """Return whether the record has no gap, and the counts allow the deal to be finished."""
    if deal.stage is not Stage.PLAY or deal.gaps:
        return False
    if isinstance(deal, GuandanDeal):
        return all(deal.hands[seat].count > 0 for seat in SEATS if seat not in deal.out)
    laid = {each.seat: each.size for each in deal.trick if isinstance(each, Play)}
    before_trick = {deal.hands[seat].count + laid.get(seat, 0) for seat in SEATS}
    return len(before_trick) == 1 and len(set(laid.values())) <= 1
