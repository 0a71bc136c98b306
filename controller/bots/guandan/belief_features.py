"""What the Guandan belief network sees of each other seat, slot by slot."""

from functools import cache

import numpy as np

from controller.bots.beliefs import BeliefInput
from controller.bots.guandan.deal_batch import DealBatch
from controller.bots.guandan.shapes import FACE_SLOTS, SLOTS, WILD, ShapeRanking, by_slot
from controller.bots.network import Array, columns
from controller.rules.cards import COPIES, Suit

# The most cards of one slot.
MOST_ALIKE = COPIES * len(Suit)
_FEW_CARDS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 15, 20])


def unseen_by_slot(batch: DealBatch, deals: Array) -> Array:
    """Return the cards that the seats on turn cannot see."""
    return np.asarray(batch.unplayed[deals] - by_slot(batch.hands[deals, batch.turn[deals]]))


@cache
def _slot_features(ranking: ShapeRanking) -> Array:
    """Describe each slot by its power, and by the number of straights that it could be in."""
    slots = np.arange(SLOTS)
    in_straights = np.clip(np.minimum(slots + 2, FACE_SLOTS - slots), 2, 5) * (slots < FACE_SLOTS)
    power = np.append(ranking.power, WILD)
    return columns(np.eye(SLOTS)[power], power / WILD, in_straights / 5)


def belief_input(batch: DealBatch, deals: Array) -> BeliefInput:
    """Describe the other three seats of each deal, as the seat on turn knows them."""
    seats, rows = batch.round_from_turn(deals), 3 * len(deals)
    left, signals = batch.left[seats], np.sqrt(batch.signals[seats][:, 1:].swapaxes(2, 3))
    unseen = np.repeat(np.maximum(unseen_by_slot(batch, deals), 0), 3, axis=0)
    own = left[:, 1:].reshape(rows, 1)
    share = own / np.maximum(unseen.sum(axis=1, keepdims=True), 1)
    # The cards of each one's partner, and of the shorter hand among its opponents.
    partner, rivals = left[:, [3, 0, 1]], np.minimum(left[:, [0, 1, 2]], left[:, [2, 3, 0]])
    context = columns(
        own / 14,
        own <= _FEW_CARDS,
        share,
        partner.ravel() / 14,
        rivals.ravel() / 14,
        batch.bombs_played[seats][:, 1:].ravel() / 2,
        np.minimum(batch.passes_running[seats][:, 1:], 6).ravel() / 3,
        2 * signals.mean(axis=2).reshape(rows, -1),
    )
    slots = columns(
        signals.reshape(rows * SLOTS, -1),
        np.tile(_slot_features(batch.ranking), (rows, 1)),
        unseen.reshape(-1, 1) > np.arange(1, MOST_ALIKE),
        (unseen * share).ravel() / 2,
    )
    return BeliefInput(context.reshape(len(deals), 3, -1), slots.reshape(len(deals), 3, SLOTS, -1))
