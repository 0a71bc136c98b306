"""Finds a player's costliest decisions in a finished deal, by what that player knew.

The hint engine proposes another move wherever the player chose differently. Short playouts, which
the critic values, find the likeliest mistakes among those. There both moves are played out to the
end over the same fresh samples, and only a loss that stands clear of its error is reported.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from controller.bots.advice import ranked
from controller.bots.contrast import contrasted
from controller.bots.guandan import playout as guandan
from controller.bots.network import Array
from controller.bots.sampling import sampled_deals
from controller.bots.search import can_be_played_out
from controller.bots.shengji import playout as shengji
from controller.bots.view import Note, Playout, SeatView, Suggestion, seat_view
from controller.rules.cards import same_cards
from controller.rules.finished import FinishedDeal
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, Pass, Play
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal

MOST_NOTES = 3
# A loss must be this many standard errors above nothing.
CLEAR_BY = 2.0


@dataclass(frozen=True, slots=True)
class Effort:
    """How many sampled deals the coach plays out for one seat, and what loss is worth a note."""

    # The samples that each round of sifting shares out, and how many decisions go on from it.
    sifting: tuple[tuple[int, int], ...]
    # The fresh samples that each of the last decisions gets. One of them may get as many again.
    confirming: int
    least_loss: float


GUANDAN = Effort(((200, 6), (160, MOST_NOTES)), 65, least_loss=0.15)
SHENGJI = Effort(((160, 6), (120, MOST_NOTES)), 60, least_loss=2.0)
_FEWEST_SAMPLES = 8
# The decisions that are played while sifting, before the critic values a sampled deal.
_SIFTING_DEPTH = 12


@dataclass(frozen=True, slots=True)
class Decision:
    """A moment at which the engine would have made another move than the player did."""

    view: SeatView
    made: Action
    better: Suggestion

    @property
    def moment(self) -> int:
        return len(self.view.deal.actions)


def notes(deal: FinishedDeal, seat: Seat, seed: int = 0) -> tuple[Note, ...]:
    """Return the seat's clear mistakes, the costliest first. They depend on no other hand."""
    game, effort = (guandan, GUANDAN) if isinstance(deal.last, GuandanDeal) else (shengji, SHENGJI)
    estimate = partial(game.rewards, depth=_SIFTING_DEPTH)
    rng, doubted = np.random.default_rng([seed, seat]), list(decisions(deal, seat))
    so_far = {each.moment: np.zeros(0) for each in doubted}
    for samples, kept in effort.sifting:
        if len(doubted) > kept:
            each_gets = max(samples // len(doubted), _FEWEST_SAMPLES)
            for each, more in zip(doubted, losses(doubted, each_gets, rng, estimate), strict=True):
                so_far[each.moment] = np.concatenate([so_far[each.moment], more])
            doubted.sort(key=lambda each: -_lower_bound(so_far[each.moment], 0.5))
            del doubted[kept:]
    measure = partial(losses, samples=effort.confirming, rng=rng, results_of=game.outcomes)
    found = _confirmed(doubted, measure, effort.least_loss)
    return tuple(sorted(found, key=lambda note: -note.loss))


def _confirmed(
    doubted: Sequence[Decision],
    measure: Callable[[Sequence[Decision]], list[Array]],
    least_loss: float,
) -> Iterator[Note]:
    """Yield a note for each decision whose loss is large enough, and clear of its error.

    Of those that are large but not clear, the largest is measured once more.
    """
    lost = measure(doubted)
    large = [index for index, loss in enumerate(lost) if _lower_bound(loss, 0) >= least_loss]
    if unclear := [index for index in large if _lower_bound(lost[index], CLEAR_BY) <= 0]:
        index = max(unclear, key=lambda index: lost[index].mean())
        lost[index] = np.concatenate([lost[index], *measure([doubted[index]])])
    for each, loss in zip(doubted, lost, strict=True):
        if _lower_bound(loss, CLEAR_BY) > 0 and loss.mean() >= least_loss:
            yield Note(each.moment, each.better, round(float(loss.mean()), 2))


def view_at(deal: FinishedDeal, moment: int) -> SeatView:
    """Return what the seat on turn knew at a moment."""
    state, seat = deal.states[moment], deal.actions[moment].seat
    if isinstance(state, ShengjiDeal):
        state = replace(state, buried=deal.kitty)
    return seat_view(state, seat, deal.hand(moment, seat))


def decisions(deal: FinishedDeal, seat: Seat) -> Iterator[Decision]:
    """Yield the seat's decisions that the record is whole enough to judge, and that differ."""
    for moment, made in enumerate(deal.actions):
        state, is_foul = deal.states[moment], isinstance(made, Play) and made.forced
        if made.seat is not seat or is_foul or not can_be_played_out(state):
            continue
        if len(deal.hand(moment, seat)) != state.hands[seat].count:
            continue
        view = view_at(deal, moment)
        if (best := next(iter(ranked(view)), None)) and not _is_same(made, best):
            yield Decision(view, made, contrasted(view, made, best))


def losses(
    doubted: Sequence[Decision],
    samples: int,
    rng: Generator,
    results_of: Callable[[Sequence[Playout]], list[Array]],
) -> list[Array]:
    """Return what each decision lost in each sampled deal. It has none if none can be dealt."""
    dealt = [sampled_deals(each.view, samples, rng) for each in doubted]
    playouts = [
        Playout(each.view, move, deals)
        for each, deals in zip(doubted, dealt, strict=True)
        for move in (each.better.move, each.made)
        if deals is not None and isinstance(move, Action)
    ]
    results = iter(results_of(playouts) if playouts else ())
    return [np.zeros(0) if deals is None else next(results) - next(results) for deals in dealt]


def _lower_bound(loss: Array, errors: float) -> float:
    """Return the mean of a sampled loss, less so many of its standard errors."""
    return float(loss.mean() - errors * loss.std(ddof=1) / len(loss) ** 0.5) if len(loss) else -1e9


def _is_same(made: Action, best: Suggestion) -> bool:
    if isinstance(made, Play) and isinstance(move := best.move, Play):
        return made.reading == move.reading and same_cards(made.attempted or made.cards, move.cards)
    return isinstance(made, Pass) and isinstance(best.move, Pass)
