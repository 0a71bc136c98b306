"""What the Shengji critic sees: the deal suit by suit, with the seats in order from the banker."""

from collections.abc import Sequence

import numpy as np

from controller.bots.critic import CriticInput
from controller.bots.network import Array, columns
from controller.bots.shengji.features import hand_features, rows_of, trick_state_of
from controller.bots.shengji.layout import SUITS, TRUMP, FaceLayout
from controller.bots.shengji.odds import TrickState
from controller.bots.shengji.position import Position
from controller.rules.shengji.options import TAKEOVER

_SEATS, _SUITS = np.arange(4), np.arange(len(SUITS))
# Each seat's two opponents.
_NEXT, _LAST = (_SEATS + 1) % 4, (_SEATS + 3) % 4


def critic_input(positions: Sequence[Position]) -> CriticInput:
    """Describe positions that have one layout and one banker, for the bankers' reward."""
    layout, count, trick = positions[0].layout, len(positions), trick_state_of(positions)
    hands = rows_of(hand for p in positions for hand in p.hands).reshape(count, 4, -1)
    hands = np.roll(hands, -positions[0].banker, axis=1)
    above, pairs_above = (
        (each[:, _NEXT] + each[:, _LAST]) @ layout.above
        for each in (hands, (hands == 2).astype(np.float32))
    )
    lengths = hands @ layout.in_suit
    # How many more rounds of a suit the opponents must follow than each seat.
    shorter = np.maximum(np.minimum(lengths[:, _NEXT], lengths[:, _LAST]) - lengths, 0)
    sizes = np.stack([lengths == 0, 1 / (1 + lengths), shorter / 2], axis=1)
    by_suit = np.concatenate([_holdings(layout, hands, above, pairs_above), sizes], axis=1)
    is_led = (trick.size > 0)[:, None] & (trick.suit[:, None] == _SUITS)
    parts = columns(
        by_suit.transpose(0, 3, 1, 2).reshape(is_led.size, -1),
        is_led.ravel(),
        np.tile(_SUITS == TRUMP, count),
    )
    flat = (each.reshape(4 * count, -1) for each in (hands, above, pairs_above))
    context = columns(
        hand_features(layout, *flat).reshape(count, -1),
        shorter[:, :, :TRUMP].sum(axis=2) / 3,
        _trick(positions, trick, hands),
        _score(positions),
    )
    # The trump's printed suit has no cards, and so does not count.
    signs = np.tile(layout.in_suit.max(axis=0), (count, 1))
    return CriticInput(context, parts.reshape(count, len(SUITS), -1), signs)


def _holdings(layout: FaceLayout, hands: Array, above: Array, pairs_above: Array) -> Array:
    """Return by deal, feature, seat and suit what is held, and how it stands to the opponents."""
    pairs, safety = hands == 2, hands / (1 + above)
    by_face = (
        hands / 4,
        hands * layout.point_values / 15,
        pairs,
        hands * (above == 0) / 2,
        safety / 2,
        safety * layout.point_values / 10,
        pairs / (1 + pairs_above),
    )
    return np.asarray(np.stack(by_face, axis=1) @ layout.in_suit)


def _trick(positions: Sequence[Position], trick: TrickState, hands: Array) -> Array:
    """Describe the trick, and what the seats that are still to play can do to it."""
    layout = positions[0].layout
    facts = [(p.turn, p.holder, p.banker, len(p.trick), p.trick_points) for p in positions]
    turn, holder, banker, place, points = np.array(facts).T[:, :, None]
    turn, holder, trumps = (turn - banker) % 4, (holder - banker) % 4, layout.in_suit[:, TRUMP]
    to_play = (place > 0) & ((_SEATS - turn) % 4 < 4 - place)
    waiting = hands * to_play[:, :, None]
    led = waiting * layout.in_suit.T[trick.suit, None]
    may_ruff = to_play & ~led.any(axis=2)
    usable = led + waiting * may_ruff[:, :, None] * trumps
    winning = layout.above.T[trick.face] + (layout.suits[trick.face, None] != TRUMP) * trumps
    can_take = (usable * winning[:, None] > (trick.pairs > 0)[:, None, None]).any(axis=2)
    return columns(
        turn == _SEATS,
        (holder == _SEATS) & (place > 0),
        to_play,
        may_ruff,
        can_take,
        can_take * points / 15,
        led @ layout.point_values / 15,
        points / 15,
        points * (holder % 2) / 15,
        np.minimum(trick.pairs, 2),
        trick.is_throw,
        np.minimum(trick.size, 6) / 3,
    )


def _score(positions: Sequence[Position]) -> Array:
    facts = [(p.captured, p.trick_points, p.left[p.turn], p.to_bury) for p in positions]
    captured, trick_points, left, to_bury = np.array(facts).T[:, :, None]
    return columns(
        (captured - 50) / 40,
        captured >= TAKEOVER - np.array([20, 10, 0]),
        captured + trick_points >= TAKEOVER,
        left / 12,
        left <= np.array([2, 4, 8]),
        to_bury / 4,
        rows_of(p.buried for p in positions) @ positions[0].layout.point_values / 20,
    )
