"""The input of a belief network, which tells from the play so far where the hidden cards are."""

from dataclasses import dataclass

import numpy as np

from controller.bots.network import Array, Choices, Network


@dataclass(frozen=True, slots=True)
class BeliefInput:
    """What the seats on turn know of each hidden place, and of each group of like cards in it.

    The places are the other seats in playing order, and then any kitty. A group is a rank in
    Guandan, and a face in Shengji.
    """

    # By deal and place.
    context: Array
    # By deal, place and group.
    groups: Array

    @property
    def as_choices(self) -> Choices:
        """The same numbers as a network takes them, with each place's groups as its options."""
        deals, places, groups, features = self.groups.shape
        context = self.context.reshape(deals * places, -1)
        return Choices(context, self.groups.reshape(-1, features), np.full(len(context), groups))

    def odds(self, network: Network) -> Array:
        """Return by deal, place, group and number of cards how much likelier that is than blind."""
        scores = network.scores(self.as_choices).reshape(*self.groups.shape[:3], -1)
        return np.asarray(np.exp(scores - scores.max(axis=3, keepdims=True), dtype=np.float64))
