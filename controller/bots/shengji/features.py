"""The numbers by which the network judges the candidates of the seats on turn."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from controller.bots.network import Array, Choices, columns
from controller.bots.shengji.layout import TRUMP, Counts, FaceLayout
from controller.bots.shengji.odds import CardOdds, TrickState
from controller.bots.shengji.position import Position, shape_of
from controller.bots.shengji.prospects import Prospects
from controller.rules.cards import FACES, Cards, Rank
from controller.rules.shengji.deal import KITTY_SIZE

_NO_LEAD = (0,) * 5
_POINT_MARKS = np.array([5, 40, 60, 70, 80, 120])
_FEW_CARDS = np.array([2, 3, 5, 8, 12])
_FACE_NUMBERS = np.arange(1, len(FACES) + 1, dtype=np.float32)


def rows_of(counts: Iterable[Counts]) -> Array:
    return np.frombuffer(b"".join(counts), np.uint8).reshape(-1, len(FACES)).astype(np.float32)


def counted(layout: FaceLayout, plays: Sequence[Cards]) -> Array:
    width = len(FACES)
    at = [row * width + layout.index[card] for row, cards in enumerate(plays) for card in cards]
    counts = np.bincount(np.array(at, np.int64), minlength=len(plays) * width)
    return counts.reshape(-1, width).astype(np.float32)


def top_face(plays: Array, by_pair: Array) -> Array:
    """The face that decides a play: its highest pair's, where pairs were led."""
    return np.asarray(((plays > by_pair[:, None]) * _FACE_NUMBERS).argmax(axis=1))


def trick_state_of(positions: Sequence[Position]) -> TrickState:
    """Return the tricks of positions that have one layout. One that is not led yet is all zeros."""
    layout = positions[0].layout
    leads = [
        (layout.suit[p.trick[0][0]], *shape_of(layout.order, p.trick[0])) if p.trick else _NO_LEAD
        for p in positions
    ]
    suit, size, pairs, longest, is_throw = np.array(leads).T
    best = top_face(counted(layout, [p.best for p in positions]), pairs > 0)
    return TrickState(suit, size, pairs, longest, is_throw, best)


@cache
def _face_features(layout: FaceLayout) -> Array:
    """What each face adds to a hand."""
    trump, ranks = layout.suits == TRUMP, np.array([card.rank for card in layout.faces])
    side, height = ~trump, layout.steps / 12
    return columns(
        trump / 4,
        trump * height**2 / 3,
        trump * layout.point_values / 20,
        ranks == Rank.BIG_JOKER,
        ranks == Rank.LITTLE_JOKER,
        (ranks == layout.order.level) / 2,
        side * height**2 / 3,
        side * layout.point_values / 20,
    )


def hand_features(layout: FaceLayout, hands: Array, above: Array, pairs_above: Array) -> Array:
    """What each hand is made of, given how many rival cards and pairs lie above each face."""
    kinds = columns(layout.suits == TRUMP, layout.suits != TRUMP) / 2
    pairs = (hands == 2).astype(np.float32)
    lengths = hands @ layout.in_suit
    # The trump's printed suit is always empty, and is no void.
    sides = np.sort(lengths[:, :TRUMP] + 30 * (layout.in_suit.sum(axis=0)[:TRUMP] == 0), axis=1)
    rivals_of_top = np.where(hands > 0, above, 12)[:, layout.suits == TRUMP].min(axis=1)
    return columns(
        hands @ _face_features(layout),
        pairs @ kinds,
        (pairs[:, 1:] * pairs[:, :-1]).sum(axis=1),
        (hands * (above == 0)) @ kinds,
        (hands / (1 + above)) @ kinds,
        (pairs / (1 + pairs_above)) @ kinds,
        sides[:, :3] == 0,
        1 / (1 + sides[:, :3]),
        lengths[:, TRUMP] == 0,
        rivals_of_top == 0,
        1 / (1 + rivals_of_top),
    )


class Decisions:
    """What the seats on turn know, in several positions under one layout."""

    def __init__(self, positions: Sequence[Position]) -> None:
        self._positions, self.layout = positions, positions[0].layout
        facts = [(p.turn, p.banker, p.holder, len(p.trick), p.to_bury) for p in positions]
        self.turn, banker, holder, self._place, self._to_bury = np.array(facts).T
        self._banker, self._holder = (banker - self.turn) % 4, (holder - self.turn) % 4
        self._trick_points, self._captured = np.array(
            [(p.trick_points, p.captured) for p in positions]
        ).T
        self.deals = np.arange(len(positions))
        self.seats = self.deals[:, None], (self.turn[:, None] + np.arange(4)) % 4
        self._left = np.maximum([p.left for p in positions], 0)[self.seats].astype(np.float32)
        self._times_led = self._by_seat(p.times_led for p in positions)
        self._hands = rows_of(p.hands[p.turn] for p in positions)
        self._buried = rows_of(p.buried for p in positions) * (self._banker == 0)[:, None]
        unplayed = rows_of(p.unplayed for p in positions)
        self._unseen = np.maximum(unplayed - self._hands - self._buried, 0)
        hidden = KITTY_SIZE - self._to_bury - self._buried.sum(axis=1)
        lacks = self._by_seat(p.lacks for p in positions)[:, 1:]
        shown = self._by_seat(p.shown for p in positions)[:, 1:]
        room = columns(self._left[:, 1:], hidden)
        self.odds = CardOdds(self.layout, self._unseen, shown, lacks, room)
        self._lost_high = self._heights_lost_with(self._by_seat(p.lost_with for p in positions))
        self._gave_points = self._by_seat(p.gave_points for p in positions)[:, 1:]
        self._to_act = (np.arange(3) < 3 - self._place[:, None]) & (self._to_bury == 0)[:, None]
        self.trick_state = trick_state_of(positions)
        self._lead = np.stack(self.trick_state[1:-1], axis=1)
        self.following = self._place > 0

    def _by_seat(self, rows: Iterable[bytearray]) -> Array:
        joined = np.frombuffer(b"".join(rows), np.uint8).reshape(len(self.deals), 4, -1)
        return np.asarray(joined[self.seats])

    def _heights_lost_with(self, lost_with: Array) -> Array:
        """Return by deal, other seat and suit how high a card it lost with, from 0 to 1.

        Whoever loses with a high card has few left of the suit.
        """
        faces = lost_with[:, 1:].astype(np.int64) - 1
        above = self.odds.above[self.deals[:, None, None], faces]
        return np.asarray((1 - above / np.maximum(self.odds.count[:, None], 1)) * (faces >= 0))

    def choices(self, candidates: Sequence[Sequence[Cards]]) -> Choices:
        layout, odds = self.layout, self.odds
        sizes = np.array([len(plays) for plays in candidates])
        owner = np.repeat(self.deals, sizes)
        pairs = [
            (p, cards) for p, c in zip(self._positions, candidates, strict=True) for cards in c
        ]
        played = counted(layout, [cards for _, cards in pairs])
        kept = self._hands[owner] - played
        takes = np.array([p.takes(cards) for p, cards in pairs]) & (self._to_bury == 0)[owner]
        shapes = self._lead[owner]
        if leads := [shape_of(layout.order, cards) for p, cards in pairs if not p.trick]:
            shapes[~self.following[owner]] = leads
        now = hand_features(layout, self._hands, odds.above, odds.pairs_above)
        after = hand_features(layout, kept, odds.above[owner], odds.pairs_above[owner])
        face = top_face(played, takes & (shapes[:, 1] > 0))
        prospects = Prospects(layout, odds, self._hands)
        options = columns(
            2 * (after - now[owner]),
            self._in_trick(owner, played, takes, shapes, face),
            self._in_suit(owner, kept, face),
            prospects.changes(owner, played, kept),
        )
        context = now, self._score(), self._trick(), self._rivals(), self._hidden(), prospects.now()
        return Choices(columns(*context), options, sizes)

    def _score(self) -> Array:
        return columns(
            self._banker[:, None] == np.arange(4),
            self._banker % 2,
            self._to_bury > 0,
            self._to_bury / 4,
            self._left[:, 0] / 12,
            self._left[:, :1] <= _FEW_CARDS,
            (self._captured - 50) / 40,
            (self._captured - 50) / 40 * (self._banker % 2),
            self._captured[:, None] >= _POINT_MARKS,
            self._captured + self._trick_points >= 80,
            self.odds.points.sum(axis=1) / 80,
            self._buried @ self.layout.point_values / 20,
            np.full(len(self.deals), self.layout.order.trump is None),
        )

    def _trick(self) -> Array:
        following, trick_state = self.following[:, None], self.trick_state
        in_suit, ruff = self.odds.threats(self.deals, trick_state)
        return columns(
            self._place[:, None] == np.arange(4),
            following & (self._holder == 2)[:, None],
            self._trick_points / 15,
            self._trick_points > 0,
            np.minimum(self._lead, 6) / (3, 2, 2, 1),
            trick_state.suit == TRUMP,
            following * columns(self.layout.suits[trick_state.face] != trick_state.suit),
            following * columns(in_suit * self._to_act, ruff * self._to_act),
            following * self.odds.points[self.deals, trick_state.suit, None] / 25,
        )

    def _rivals(self) -> Array:
        odds = self.odds
        live = (odds.count[:, None, :TRUMP] > 0) * odds.void[:, :, :TRUMP]
        return columns(
            self._unseen @ _face_features(self.layout)[:, :6] / 2,
            odds.pair_count[:, TRUMP] / 4,
            odds.length[:, :, TRUMP] / 5,
            odds.void[:, :, TRUMP],
            odds.has_pair[:, :, TRUMP],
            live.sum(axis=2),
        )

    def _hidden(self) -> Array:
        """Where the unseen points are, and what the others have shown in the suit that is led."""
        odds, led = self.odds, self.trick_state.suit
        by_seat = self._lost_high, self._gave_points, odds.void, odds.points_held / 10
        in_led = (*(each[self.deals, :, led] for each in by_seat), odds.count[self.deals, led] / 12)
        return columns(
            odds.kitty_points / 20,
            odds.points_held.sum(axis=2) / 30,
            self._lost_high[:, :, TRUMP],
            self.following[:, None] * columns(*in_led),
        )

    def _in_trick(
        self, owner: Array, played: Array, takes: Array, shapes: Array, face: Array
    ) -> Array:
        """Who is likely to win the trick after each candidate, and what it is worth."""
        before, to_act = self.trick_state, self._to_act[owner]
        following = self.following[owner]
        led = np.where(following, before.suit[owner], self.layout.suits[face])
        trick_state = TrickState._make((led, *shapes.T, np.where(takes, face, before.face[owner])))
        in_suit, ruff = (chances * to_act for chances in self.odds.threats(owner, trick_state))
        after, partner, last = np.minimum(in_suit + ruff, 1).T
        stands = (1 - after) * (1 - last)
        ours = takes | (following & (self._holder[owner] == 2))
        wins = np.where(ours, stands + (1 - stands) * partner / 2, partner * (1 + stands) / 2)
        points = played @ self.layout.point_values / 10
        lean = (2 * wins - 1) * (self._to_bury == 0)[owner]
        return columns(
            takes,
            takes * stands,
            ours,
            lean,
            in_suit,
            ruff,
            points,
            points * lean,
            self._trick_points[owner] / 10 * lean,
            np.minimum(shapes, 6) / (3, 2, 2, 1) * ~following[:, None],
            shapes[:, 0] == self._left[owner, 0],
            ((played == 1) & (self._hands[owner] == 2)).any(axis=1),
        )

    def _in_suit(self, owner: Array, kept: Array, face: Array) -> Array:
        """How things stand in the suit of each candidate's top card."""
        layout, odds, suit = self.layout, self.odds, self.layout.suits[face]
        rest = kept * layout.in_suit.T[suit]
        length, above = rest.sum(axis=1), odds.above[owner, face]
        rivals_of_top = np.where(rest > 0, odds.above[owner], 12).min(axis=1)
        return columns(
            suit == TRUMP,
            layout.steps[face] / 12,
            above == 0,
            1 / (1 + above),
            above / 12,
            1 / (1 + odds.pairs_above[owner, face]),
            length / 5,
            length[:, None] <= np.arange(2),
            length < self._to_bury[owner],
            rest @ layout.point_values / 15,
            (rest == 2).sum(axis=1) / 2,
            rivals_of_top == 0,
            1 / (1 + rivals_of_top),
            odds.count[owner, suit] / 12,
            odds.points[owner, suit] / 25,
            odds.void[owner, :, suit],
            odds.has_pair[owner, :, suit],
            self._times_led[owner, :, suit] > 0,
            self._lost_high[owner, :, suit],
            self._gave_points[owner, :, suit],
            odds.higher[owner, :, face],
            np.minimum(odds.length[owner, :, suit], 4) / 3,
            np.minimum((rest * layout.above.T[face]).sum(axis=1), 3) / 2,
            np.minimum((rest * layout.above[face]).sum(axis=1), 3) / 2,
        )
