"""The input of a critic: the network that sees every card, and predicts the deal's reward."""

from dataclasses import dataclass

import numpy as np

from controller.bots.network import Array, Choices, Network


@dataclass(frozen=True, slots=True)
class CriticInput:
    """Deals in parts that are alike, such as seats or suits, so that one network scores them all.

    The seats keep their order whoever is on turn. The critic then makes much the same error before
    and after a move, so that the error drops out of the move's worth.
    """

    # By deal: the features that its parts share.
    context: Array
    # By deal and part: the part's own features.
    parts: Array
    # By deal and part: 1 if its score is added, -1 if it is taken off, and 0 if it is left out.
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
