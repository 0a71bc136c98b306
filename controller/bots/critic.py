"""The input of a critic: the network that sees every card, and predicts the deal's reward."""

from dataclasses import dataclass

import numpy as np

from controller.bots.network import Array, Choices, Network


@dataclass(frozen=True, slots=True)
class CriticInput:
    """Deals in parts that are alike, such as seats or suits, so that one network scores them all.

    The input does not turn with the seat on turn. So the critic errs alike before and after a
    move, and the difference is more exact than either value.
    """

    # By deal; by deal and part; and again by deal and part.
    context: Array
    parts: Array
    signs: Array

    @property
    def as_choices(self) -> Choices:
        """The same numbers as a network takes them, with each part as an option."""
        deals, parts, _ = self.parts.shape
        return Choices(self.context, self.parts.reshape(deals * parts, -1), np.full(deals, parts))

    def rewards(self, critic: Network) -> Array:
        """Return each deal's expected reward: the sum of its parts' scores, each with its sign."""
        scores = critic.scores(self.as_choices).reshape(self.signs.shape)
        return np.asarray((scores * self.signs).sum(axis=1))
