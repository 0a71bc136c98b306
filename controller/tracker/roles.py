"""The roles that an arrival can have, and the fitted network that gives the chance of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from controller.tracker.features import ArrivalFeatures

Floats = NDArray[np.float32]


class Role(IntEnum):
    """What an arrival really was."""

    # Cards that are shown, taken back, put down, gathered or misread while a deal goes on.
    NON_PLAY = 0
    # The first cards seen of a trick, the first of a later play to it, and the rest of a play.
    LEAD = 1
    FOLLOW = 2
    REST = 3
    # A bid or tribute.
    OPENING = 4
    # Cards that are handled after the last play, shuffled or drawn, and played in the next deal.
    AFTER_END = 5
    SHUFFLE = 6
    NEXT_DEAL = 7


PLAYING = (Role.LEAD, Role.FOLLOW, Role.REST, Role.OPENING)


class CardRole(IntEnum):
    """The yes-or-no questions that the network answers about each card of an arrival."""

    # If the arrival is a play, a bid or tribute: whether this card is part of it.
    IN_PLAY = 0
    # If the card is in no recorded play: whether it was played anyway,
    # and whether it is in the kitty.
    PLAYED_UNSEEN = 1
    IN_KITTY = 2


@dataclass(frozen=True, slots=True, eq=False)
class RoleNetwork:
    """A small neural network that classifies arrivals, run with NumPy.

    It encodes each card together with its arrival, pools the cards, and answers for the arrival and
    for each card. `controller.fitting.role_training` trains it.
    """

    layers: Mapping[str, Floats]

    def classify(self, described: Sequence[ArrivalFeatures]) -> list[tuple[Floats, Floats]]:
        """Return each arrival's chance of each `Role`, and each card's of each `CardRole`."""
        counts = [len(each.cards) for each in described]
        starts, owner = np.cumsum([0, *counts[:-1]]), np.repeat(np.arange(len(counts)), counts)
        arrivals = np.array([each.arrival for each in described], np.float32)
        rows = np.array([card for each in described for card in each.cards], np.float32)
        context = np.maximum(self._layer("arrival", arrivals), 0)
        cards = np.maximum(self._layer("card", rows) + self._layer("context", context)[owner], 0)
        mean = np.add.reduceat(cards, starts) / np.array(counts, np.float32)[:, None]
        pooled = np.hstack([context, mean, np.maximum.reduceat(cards, starts)])
        whole = np.maximum(self._layer("whole", pooled), 0)
        logits = self._layer("roles", whole)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        each = np.maximum(self._layer("each", np.hstack([cards, whole[owner]])), 0)
        card_roles = (1 + np.tanh(self._layer("fates", each) / 2)) / 2
        roles = odds / odds.sum(axis=1, keepdims=True)
        return list(zip(roles, np.split(card_roles, starts[1:]), strict=True))

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.layers[f"{name}.weight"] + self.layers[f"{name}.bias"]
