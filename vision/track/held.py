"""Remembers where cards were taken to be held, since a player's hand keeps to about one place."""

from collections import deque

import numpy as np

from vision.classifiers import sigmoid
from vision.detect.cards import LIKELY
from vision.pixels import Floats
from vision.track.card_features import LATELY, LONG_AGO, NEARBY, CardPositions, FeatureColumns

MOST_SIGHTINGS = 600


class HeldPlaces:
    """Where and when cards were lately seen in a hand."""

    def __init__(self) -> None:
        # When, where, and the likeliest name's place in the pack.
        self._sightings: deque[tuple[float, complex, int]] = deque(maxlen=MOST_SIGHTINGS)

    def note(self, cards: CardPositions, logits: Floats, now: float) -> None:
        """Remember the cards that seem held. `logits` has the log odds that each is."""
        held = sigmoid(logits) > LIKELY
        places, names = cards.corner[held].tolist(), cards.odds[held].argmax(axis=1).tolist()
        self._sightings += ((now, place, name) for place, name in zip(places, names, strict=True))

    def features(self, cards: CardPositions, now: float) -> FeatureColumns:
        """Describe how many cards were held near each card, and how many of them had its name."""
        at, places, names = np.array(self._sightings, complex).reshape(-1, 3).T
        apart = abs(places - cards.corner[:, None]) / cards.height[:, None]
        # A play that is on its way to the table is held there too, but only for a moment.
        ago = now - at.real
        near = np.exp(-ago / LONG_AGO - apart / NEARBY) * np.tanh(ago / LATELY) ** 2
        alike = cards.odds[:, names.real.astype(int)]
        return {
            "cards were held near it": np.log1p(near.sum(axis=1)),
            "its name was held near it": np.log1p((near * alike).sum(axis=1)),
        }
