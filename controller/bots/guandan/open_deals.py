"""Guandan deals with all four hands known, which can be played on in step."""

import numpy as np

from controller.bots.guandan.deal_batch import DealBatch
from controller.bots.guandan.shapes import PASS, by_slot, cards_taken
from controller.bots.network import Array

LAST_PLACE = 3


class OpenDeals(DealBatch):
    """Deals in which every seat has been given its hand, so that they can be played on."""

    # By deal and seat: the place in which it went out, and last until then.
    place: Array

    @property
    def unfinished(self) -> Array:
        return np.flatnonzero(self.is_going(np.arange(len(self.left))))

    def is_going(self, deals: Array) -> Array:
        """Return whether both teams still hold cards, in each of these deals."""
        return np.asarray((self.left[deals, :2] + self.left[deals, 2:]).all(axis=1))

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

    def _spend(self, deals: Array, taken: Array) -> None:
        at = deals, self.turn[deals]
        gone_out = (self.left[deals] == 0).sum(axis=1)
        self.give(*at, self.hands[at] - taken)
        self.unplayed[deals] -= (spent := by_slot(taken))
        self.shown[at] = np.maximum(self.shown[at] - spent, 0)
        self.place[at] = np.where(self.left[at] == 0, gone_out, LAST_PLACE)

    def _move_on(self, deals: Array) -> None:
        later = (self.turn[deals, None] + np.arange(1, 5)) % 4
        stops = (self.left[deals[:, None], later] > 0) | (later == self.top_seat[deals, None])
        turn = later[np.arange(len(deals)), stops.argmax(axis=1)]
        self.top[deals[turn == self.top_seat[deals]]] = PASS
        self.turn[deals] = np.where(self.left[deals, turn] > 0, turn, (turn + 2) % 4)
