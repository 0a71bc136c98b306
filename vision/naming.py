"""The odds on a card's name, as a table that has been watching the deck would give them."""

import math

from vision.names import JOKERS, PACK
from vision.sightings import Sighting

TEMPER = 0.75
"""The reader is surer than it should be, so its odds are raised to this power."""
LOOKALIKE = {True: 0.004, False: 0.1}
"""The least odds on the other black suit or the other joker, for a sure card and an unsure one."""
LEAST_ODDS = 0.003
_LOOKALIKES = {"S": "C", "C": "S", "B": "L", "L": "B"}


class Names:
    """A joker with black letters and a coloured figure is 小王 in some decks, and 大王 in others.

    The deck's other joker settles it: one with red letters, or one with no colour at all.
    """

    def __init__(self) -> None:
        self._ambiguous_joker: str | None = None

    def odds(self, card: Sighting) -> tuple[tuple[str, float], ...]:
        """The names that a card may have with their chances, the likeliest first."""
        if card.card == "BJ" and card.indices[0].card == "LJ" and not card.sure:
            name = self._ambiguous_joker or "LJ"
            chance = 0.98 if self._ambiguous_joker else 0.5
            return (name, chance), (JOKERS[name == "BJ"], round(1 - chance, 2))
        if card.card == "BJ" and card.sure:
            self._ambiguous_joker = "LJ"
        elif card.card == "LJ" and card.sure and card.diagonal and not self._ambiguous_joker:
            self._ambiguous_joker = "BJ"
        odds = {
            name: math.prod(float(i.odds[n]) ** (TEMPER * i.presence) for i in card.indices)
            for n, name in enumerate(PACK)
        }
        best, top = card.card, max(odds.values())
        lookalike = _LOOKALIKES.get(best[0], best[0]) + best[1]
        odds[lookalike] = min(top, max(odds[lookalike], top * LOOKALIKE[card.sure]))
        odds[best] = top * 1.01
        whole = sum(odds.values())
        likeliest = sorted(odds, key=lambda name: -odds[name])[:3]
        return tuple(
            (n, round(odds[n] / whole, 4)) for n in likeliest if odds[n] > LEAST_ODDS * top
        )
