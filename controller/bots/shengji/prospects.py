"""Features of what a hand may yet win and lose, by the odds of the cards that it cannot see."""

import numpy as np

from controller.bots.network import Array, columns
from controller.bots.shengji.layout import TRUMP, FaceLayout
from controller.bots.shengji.odds import CardOdds

_NEXT, _PARTNER, _LAST = range(3)


class Prospects:
    """The hands of the seats on turn, and how each candidate would change them."""

    def __init__(self, layout: FaceLayout, odds: CardOdds, hands: Array) -> None:
        self._layout, self._odds, self._hands = layout, odds, hands
        trump, points = layout.in_suit[:, TRUMP], layout.point_values / 10
        ruffs = (odds.void * (1 - odds.void[:, :, TRUMP:]))[:, :, layout.suits] * (1 - trump)
        ruffed, topped = _either_opponent(ruffs), _either_opponent(odds.higher)
        stands, partner_ruffs = (1 - topped) * (1 - ruffed), ruffs[:, _PARTNER] * (1 - ruffed)
        side, pair_stands = 1 - trump, (1 - _either_opponent(odds.higher_pair)) * (hands == 2)
        of_card = (
            *(stands * each for each in (side, trump, points)),
            *(chance * each for chance in (ruffed, partner_ruffs) for each in (1, points)),
            *((odds.above == count) * each for count in (1, 2) for each in (side, trump)),
            topped * side * points,
            odds.above / (1 + odds.count[:, TRUMP:]) * trump,
        )
        # By deal, face and feature: what one card adds to the hand, and what a pair does.
        self._of_card = np.stack(of_card, axis=2, dtype=np.float32)
        self._of_pair = np.stack([pair_stands * side, pair_stands * trump], axis=2)
        self._by_suit_now = self._by_suit(np.arange(len(hands)), hands)

    def now(self) -> Array:
        """Describe each hand as it is."""
        cards = (self._hands[:, None] @ self._of_card)[:, 0]
        return columns(cards / 3, self._of_pair.sum(axis=1) / 2, self._by_suit_now)

    def changes(self, owner: Array, played: Array, kept: Array) -> Array:
        """Describe what each candidate takes out of its owner's hand."""
        rows, faces = np.nonzero(played)
        at, starts = (owner[rows], faces), np.searchsorted(rows, np.arange(len(played)))
        return columns(
            np.add.reduceat(self._of_card[at] * played[rows, faces, None], starts),
            np.add.reduceat(self._of_pair[at], starts),
            2 * (self._by_suit(owner, kept) - self._by_suit_now[owner]),
        )

    def _by_suit(self, owner: Array, hands: Array) -> Array:
        """Describe the chances to ruff, and to take the last trick with the top trump."""
        odds, lengths = self._odds, hands @ self._layout.in_suit
        trumps, sides = lengths[:, TRUMP], lengths[:, :TRUMP]
        followed = (1 - _either_opponent(odds.void))[owner, :TRUMP] * (trumps > 0)[:, None]
        at_stake = followed * odds.points[owner, :TRUMP] / 25
        # Trumps are the last faces, and run upwards.
        top = hands.shape[1] - 1 - (hands[:, ::-1] > 0).argmax(axis=1)
        longest = odds.length[:, ::2, TRUMP].max(axis=1)[owner]
        return columns(
            *(
                (each * (sides == length)).sum(axis=1)
                for each in (followed, at_stake)
                for length in (0, 1)
            ),
            (1 - odds.higher[owner, :, top]) * (trumps > 0)[:, None],
            np.tanh((trumps - longest) / 2),
            trumps / np.maximum(lengths.sum(axis=1), 1),
            sides.sum(axis=1)[:, None] <= np.arange(2),
        )


def _either_opponent(chances: Array) -> Array:
    return np.asarray(1 - (1 - chances[:, _NEXT]) * (1 - chances[:, _LAST]))
