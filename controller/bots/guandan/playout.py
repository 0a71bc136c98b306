"""Plays many Guandan deals on in step, with all four hands known."""

from collections.abc import Sequence

import numpy as np

from controller.bots.guandan.deal_batch import DealBatch, batch_of
from controller.bots.guandan.features import candidate_shapes, options_at, preferences
from controller.bots.guandan.shapes import PASS, SHAPE_OF, by_slot, cards_taken, grid_of
from controller.bots.network import Array, Network, trained
from controller.bots.view import Playout
from controller.rules.cards import FACES
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play

_LAST = 3
# By the place of the first player's partner. Going out first counts for more than its one level,
# since it also brings the tribute and the next deal's level.
REWARDS = np.array([0, 1.0, 0.75, 0.55])
# In an attempt at A the partner's second and third places are alike, and its last is a failure.
REWARDS_AT_ACE = np.array([0, 1.0, 1.0, 0.1])


class OpenDeals(DealBatch):
    """Deals in which every seat has been given its hand, so that they can be played on."""

    # By deal and seat: the place in which it went out, and last until then.
    place: Array

    @property
    def unfinished(self) -> Array:
        return np.flatnonzero((self.left[:, :2] + self.left[:, 2:]).all(axis=1))

    def rewards(self, by_place: Array) -> Array:
        """Return team 0's reward, given the winners' by the place of the first player's partner."""
        first = self.place.argmin(axis=1)
        partner = self.place[np.arange(len(first)), (first + 2) % 4]
        return np.asarray(by_place[partner] * (1 - 2 * (first % 2)))

    def play(self, deals: Array, shapes: Array, taken: Array | None = None) -> None:
        """Make one action in each deal. `taken` has its very cards, if they are chosen already."""
        if taken is None:
            taken = cards_taken(self.hands[deals, self.turn[deals]], np.arange(len(deals)), shapes)
        if (plays := shapes != PASS).any():
            self._spend(deals[plays], taken[plays])
        self.note(deals, shapes)
        self._move_on(deals)

    def play_to_the_end(self, network: Network) -> None:
        """Have every seat make the network's best play, from its own hand alone."""
        while len(deals := self.unfinished):
            legal = candidate_shapes(self, deals)
            shapes, free = legal.argmax(axis=1), legal.sum(axis=1) > 1
            if len(deciding := deals[free]):
                options = options_at(self, deciding, legal[free])
                scores = preferences(self, deciding, options, network)
                shapes[free] = options.shapes[options.choices.best(scores)]
            self.play(deals, shapes)

    def _spend(self, deals: Array, taken: Array) -> None:
        at = deals, self.turn[deals]
        gone_out = (self.left[deals] == 0).sum(axis=1)
        self.give(*at, self.hands[at] - taken)
        self.unplayed[deals] -= (spent := by_slot(taken))
        self.shown[at] = np.maximum(self.shown[at] - spent, 0)
        self.place[at] = np.where(self.left[at] == 0, gone_out, _LAST)

    def _move_on(self, deals: Array) -> None:
        later = (self.turn[deals, None] + np.arange(1, 5)) % 4
        stops = (self.left[deals[:, None], later] > 0) | (later == self.top_seat[deals, None])
        turn = later[np.arange(len(deals)), stops.argmax(axis=1)]
        self.top[deals[turn == self.top_seat[deals]]] = PASS
        self.turn[deals] = np.where(self.left[deals, turn] > 0, turn, (turn + 2) % 4)


def network_for(deal: GuandanDeal) -> Network:
    """Return the network that plays at this deal's level."""
    return trained("guandan-ace" if _is_at_ace(deal) else "guandan")


def _is_at_ace(deal: GuandanDeal) -> bool:
    return deal.level is deal.terms.rules.last_level


def outcomes(playouts: Sequence[Playout]) -> list[Array]:
    """Return the levels that each playout's side wins, by sample. All are moments of one deal."""
    double_gain = _deals(playouts)[0].terms.rules.double_gain
    return _played_out(playouts, np.array([0, double_gain, 2, 1]))


def rewards(playouts: Sequence[Playout]) -> list[Array]:
    """Return the same results as `outcomes`, valued as they were when the network was trained."""
    return _played_out(playouts, REWARDS_AT_ACE if _is_at_ace(_deals(playouts)[0]) else REWARDS)


def _deals(playouts: Sequence[Playout]) -> list[GuandanDeal]:
    return [each.view.deal for each in playouts if isinstance(each.view.deal, GuandanDeal)]


def _played_out(playouts: Sequence[Playout], by_place: Array) -> list[Array]:
    deals = _deals(playouts)
    level, sizes = deals[0].level, [len(playout.samples) for playout in playouts]
    batch, every = OpenDeals(level, sum(sizes)), np.arange(sum(sizes))
    views = (batch_of(d, t.view.seat, t.view.hand) for d, t in zip(deals, playouts, strict=True))
    batch.repeat(list(views), sizes)
    places = [[d.out.index(s) if s in d.out else _LAST for s in range(4)] for d in deals]
    batch.place = np.repeat(places, sizes, axis=0)
    grids = np.array([grid_of((face,), level) for face in FACES])
    hands = np.concatenate([playout.samples[:, :4] for playout in playouts]).reshape(-1, len(FACES))
    batch.give(*np.divmod(np.arange(len(hands)), 4), np.tensordot(hands, grids, 1).astype(np.int8))
    plays = [playout.action if isinstance(playout.action, Play) else None for playout in playouts]
    shapes = [SHAPE_OF[play.reading] if play and play.reading else PASS for play in plays]
    taken = [grid_of(play.cards if play else (), level) for play in plays]
    batch.play(every, np.repeat(shapes, sizes), np.repeat(taken, sizes, axis=0))
    batch.play_to_the_end(network_for(deals[0]))
    sides = np.repeat([1 - 2 * playout.view.seat.team for playout in playouts], sizes)
    return np.split(batch.rewards(by_place) * sides, np.cumsum(sizes)[:-1])
