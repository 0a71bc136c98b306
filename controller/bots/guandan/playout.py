"""Plays a Guandan action out in many sampled deals, in step."""

from collections.abc import Sequence

import numpy as np

from controller.bots.guandan.critic_features import CriticFeatures
from controller.bots.guandan.deal_batch import batch_of
from controller.bots.guandan.features import candidate_shapes, options_at, preferences
from controller.bots.guandan.open_deals import LAST_PLACE, OpenDeals
from controller.bots.guandan.shapes import grid_of, shape_of
from controller.bots.network import Array, Network, trained
from controller.bots.view import TO_THE_END, Playout
from controller.rules.cards import FACES
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play

# By the place of the first player's partner. Going out first counts for more than its one level,
# since it also brings the tribute and the next deal's level.
REWARDS = np.array([0, 1.0, 0.75, 0.55])
# In an attempt at A the partner's second and third places are alike, and its last is a failure.
REWARDS_AT_ACE = np.array([0, 1.0, 1.0, 0.1])


def network_name(deal: GuandanDeal) -> str:
    """Return the name of the network that plays at this deal's level."""
    return "guandan-ace" if _is_at_ace(deal) else "guandan"


def _is_at_ace(deal: GuandanDeal) -> bool:
    return deal.level is deal.terms.rules.last_level


def outcomes(playouts: Sequence[Playout]) -> list[Array]:
    """Return the levels that each playout's side wins, by sample. All are moments of one deal."""
    double_gain = _deals(playouts)[0].terms.rules.double_gain
    return _played_out(playouts, np.array([0, double_gain, 2, 1]), TO_THE_END)


def rewards(playouts: Sequence[Playout], depth: int) -> list[Array]:
    """Return the results as training values them. The critic takes over after `depth` decisions."""
    by_place = REWARDS_AT_ACE if _is_at_ace(_deals(playouts)[0]) else REWARDS
    return _played_out(playouts, by_place, depth)


def _deals(playouts: Sequence[Playout]) -> list[GuandanDeal]:
    return [each.view.deal for each in playouts if isinstance(each.view.deal, GuandanDeal)]


def _played_out(playouts: Sequence[Playout], by_place: Array, depth: int) -> list[Array]:
    deals = _deals(playouts)
    level, sizes = deals[0].level, [len(playout.samples) for playout in playouts]
    batch, every = OpenDeals(level, sum(sizes)), np.arange(sum(sizes))
    views = (batch_of(d, t.view.seat, t.view.hand) for d, t in zip(deals, playouts, strict=True))
    batch.repeat(list(views), sizes)
    places = [[d.out.index(s) if s in d.out else LAST_PLACE for s in range(4)] for d in deals]
    batch.place = np.repeat(places, sizes, axis=0)
    grids = np.array([grid_of((face,), level) for face in FACES])
    hands = np.concatenate([playout.samples[:, :4] for playout in playouts]).reshape(-1, len(FACES))
    batch.give(*np.divmod(np.arange(len(hands)), 4), np.tensordot(hands, grids, 1).astype(np.int8))
    plays = [playout.action if isinstance(playout.action, Play) else None for playout in playouts]
    shapes = [shape_of(playout.action, level) for playout in playouts]
    taken = [grid_of(play.cards if play else (), level) for play in plays]
    batch.play(every, np.repeat(shapes, sizes), np.repeat(taken, sizes, axis=0))
    name = network_name(deals[0])
    _play_on(batch, trained(name), depth)
    results = batch.rewards(by_place)
    if len(going := batch.unfinished):
        results[going] = CriticFeatures(batch).of(going).rewards(trained(f"{name}-critic"))
    sides = np.repeat([1 - 2 * playout.view.seat.team for playout in playouts], sizes)
    return np.split(results * sides, np.cumsum(sizes)[:-1])


def _play_on(batch: OpenDeals, network: Network, depth: int) -> None:
    """Have each seat make the network's best play from its own hand, for so many decisions."""
    for _ in range(depth):
        deals, legal = play_forced(batch)
        if not len(deals):
            return
        options = options_at(batch, deals, legal)
        best = options.choices.best(preferences(batch, deals, options, network))
        batch.play(deals, options.shapes[best], options.taken[best])
    play_forced(batch)


def play_forced(batch: OpenDeals) -> tuple[Array, Array]:
    """Make the forced moves. Return the deals that have come to a decision, and their shapes."""
    deals = batch.unfinished
    legal = candidate_shapes(batch, deals)
    while len(rows := np.flatnonzero(legal.sum(axis=1) == 1)):
        batch.play(deals[rows], legal[rows].argmax(axis=1))
        legal[rows] = candidate_shapes(batch, deals[rows]) & batch.is_going(deals[rows])[:, None]
    deciding = legal.any(axis=1)
    return deals[deciding], legal[deciding]
