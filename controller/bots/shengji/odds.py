"""Card counting: where the unseen cards probably are, and who can beat what."""

from typing import NamedTuple

import numpy as np

from controller.bots.network import Array
from controller.bots.shengji.layout import SUITS, TRUMP, FaceLayout
from controller.bots.shengji.position import NO_PAIRS, VOID

_FITTING_ROUNDS = 4
# How much less likely a trump is to be in the kitty than another card.
BURIED_TRUMP = 0.05
# The chance that a higher pair is part of a tractor.
_IN_TRACTOR = 0.15


class TrickState(NamedTuple):
    """Row by row: the suit led, the lead's shape, and the top face of the play that holds."""

    suit: Array
    size: Array
    pairs: Array
    longest: Array
    is_throw: Array
    face: Array


class CardOdds:
    """By deal; then, where there is one, by other seat in playing order, and by suit or face."""

    def __init__(
        self, layout: FaceLayout, unseen: Array, shown: Array, lacks: Array, room: Array
    ) -> None:
        """`room` is how many unseen cards each other seat holds, and then the kitty."""
        self._suits = layout.suits
        pairs = (unseen == 2).astype(np.float32)
        self.count, self.pair_count = unseen @ layout.in_suit, pairs @ layout.in_suit
        self.points = (unseen * layout.point_values) @ layout.in_suit
        self.above, self.pairs_above = unseen @ layout.above, pairs @ layout.above
        # A shown card may have been buried since, or misread.
        shown = np.minimum(shown, unseen[:, None]) * (lacks != VOID)[:, :, layout.suits]
        hidden, shown_length = np.maximum(unseen - shown.sum(axis=1), 0), shown @ layout.in_suit
        room = room.copy()
        room[:, :3] = np.maximum(room[:, :3] - shown_length.sum(axis=2), 0)
        count = (hidden @ layout.in_suit)[:, None]
        share, in_kitty = np.split(_shares(count, lacks, room), [3], axis=1)
        self.kitty_points = (in_kitty[:, 0] * self.points).sum(axis=1)
        self.points_held = share * self.points[:, None]
        self.length = shown_length + share * count
        self.void = (1 - share) ** count * (shown_length == 0)
        # By seat and face: the logarithms of the chances that it has no copy, and no pair.
        of_face, may_pair = share[:, :, layout.suits], (lacks < NO_PAIRS)[:, :, layout.suits]
        no_copy = _log_of_not(of_face) * hidden[:, None] + _log_of_not(shown > 0)
        pair = of_face ** (2 - shown) * (shown + hidden[:, None] == 2) * may_pair
        no_pair = _log_of_not(pair)
        self.has_pair = 1 - np.exp(no_pair @ layout.in_suit)
        # By seat and face: the chances that it has a higher card of the suit, and a higher pair.
        self.higher = 1 - np.exp(no_copy @ layout.above)
        self.higher_pair = 1 - np.exp(no_pair @ layout.above)

    def threats(self, deals: Array, trick_state: TrickState) -> tuple[Array, Array]:
        """Each other seat's chances of beating the play in the led suit, and of ruffing it."""
        face, suit = trick_state.face, self._suits[trick_state.face]
        pairs, ruffed = trick_state.pairs[:, None], (suit != trick_state.suit)[:, None]
        single, pair = self.higher[deals, :, face], self.higher_pair[deals, :, face]
        higher = np.where(pairs > 0, pair, single) * np.where(pairs > 1, _IN_TRACTOR, 1)
        trumps = np.where(
            pairs > 0, self.has_pair[deals, :, TRUMP] ** (pairs**2), 1 - self.void[deals, :, TRUMP]
        )
        void = self.void[deals, :, trick_state.suit] * (trick_state.suit != TRUMP)[:, None]
        in_suit = higher * ~ruffed * (trick_state.is_throw == 0)[:, None]
        return in_suit, void * np.where(ruffed, higher, trumps)


def _shares(count: Array, lacks: Array, room: Array) -> Array:
    """Return the chance that a given hidden card of a suit is with each seat, and in the kitty."""
    weights = np.ones((len(room), 4, len(SUITS)), np.float32)
    weights[:, :3] = lacks != VOID
    weights[:, 3, TRUMP] = BURIED_TRUMP
    for _ in range(_FITTING_ROUNDS):
        weights *= room[:, :, None] / ((weights * count).sum(axis=2, keepdims=True) + 1e-3)
        weights /= weights.sum(axis=1, keepdims=True) + 1e-6
    return np.minimum(weights, 1)


def _log_of_not(chance: Array) -> Array:
    return np.asarray(np.log(np.maximum(1 - chance, 1e-9), dtype=np.float32))
