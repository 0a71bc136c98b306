"""What the Shengji belief network sees of each other seat and the kitty, face by face.

For each face it counts the plays in which a seat could have used that face and did not, such as
an ace that it did not lead, or a 10 that it did not give to its partner. The network weighs them.
"""

import numpy as np

from controller.bots.beliefs import BeliefInput
from controller.bots.network import Array, columns
from controller.bots.shengji.features import counted, rows_of, top_face
from controller.bots.shengji.layout import SUITS, TRUMP
from controller.bots.shengji.position import NO_PAIRS, VOID, Position, pair_count
from controller.rules.cards import FACES

_PLACES = 4
_SITUATIONS, _RELATIONS = 12, 6


def belief_input(position: Position, bidder: int) -> BeliefInput:
    """Describe the other three seats and the kitty, as the seat on turn knows them."""
    layout, others = position.layout, (position.turn + np.arange(1, 4)) % 4
    unseen = rows_of([position.unseen()])[0]
    played, passed_over = _past_plays(position)
    lacks, times_led = (
        np.frombuffer(each, np.uint8).reshape(4, len(SUITS))[:, layout.suits]
        for each in (position.lacks, position.times_led)
    )
    same_suit = layout.in_suit @ layout.in_suit.T
    by_seat = columns(
        passed_over.reshape(played.size, -1),
        played.ravel(),
        (played @ same_suit).ravel() / 5,
        (played @ layout.above).ravel() / 2,
        lacks.reshape(-1, 1) >= (NO_PAIRS, VOID),
        times_led.ravel() / 2,
    ).reshape(4, len(FACES), -1)
    # The kitty is described by the play of the banker, who chose it.
    seats = np.append(others, position.banker)
    above = unseen @ layout.above
    by_face = columns(
        layout.suits == TRUMP,
        layout.steps / 12,
        layout.point_values / 10,
        layout.point_values > 0,
        layout.above.sum(axis=0)[:, None] <= np.arange(3),
        1 / (1 + above),
        above == 0,
        unseen == 2,
        unseen @ same_suit / 12,
    )
    context = columns(
        np.arange(_PLACES) == _PLACES - 1,
        (seats[:, None] - position.banker) % 4 == np.arange(4),
        (seats == bidder) & (layout.order.trump is not None),
        np.full(_PLACES, layout.order.trump is None),
        np.array(position.left)[seats] / 12,
    )
    faces = np.concatenate([by_seat[seats], np.tile(by_face, (_PLACES, 1, 1))], axis=2)
    return BeliefInput(context[None], faces[None])


def _past_plays(position: Position) -> tuple[Array, Array]:
    """Return by seat and face the copies that it played, and the times that it chose otherwise.

    Those times are counted by the situation, and by how the face stands to the cards chosen.
    """
    shape = 4, len(FACES), _SITUATIONS * _RELATIONS
    if not position.past:
        return np.zeros(shape[:2], np.float32), np.zeros(shape, np.float32)
    cards = counted(position.layout, [each.cards for each in position.past])
    seats = np.array([each.seat for each in position.past]) == np.arange(4)[:, None]
    weights = seats[:, None] * _situations(position, cards).T
    times = weights.reshape(-1, len(cards)) @ _relations(position, cards)
    by_face = times.reshape(4, _SITUATIONS, len(FACES), _RELATIONS).swapaxes(1, 2)
    return seats @ cards, np.sqrt(by_face.reshape(shape))


def _situations(position: Position, cards: Array) -> Array:
    """Return by past play whether it was a lead or a follow, and what was at stake."""
    facts = [
        (not p.lead, pair_count(p.lead or p.cards) > 0, p.partner_holds, p.takes, p.points > 0)
        for p in position.past
    ]
    leads, pairs, partner_holds, takes, has_points = np.array(facts, np.bool_).T
    gives_points = cards @ position.layout.point_values > 0
    is_last = np.arange(len(cards)) % 4 == 3
    supports, loses = ~leads & ~takes & partner_holds, ~leads & ~takes & ~partner_holds
    return columns(
        leads & ~pairs,
        leads & pairs,
        ~leads & takes & ~pairs,
        ~leads & takes & pairs,
        supports & gives_points,
        supports & ~gives_points,
        loses & gives_points,
        loses & ~gives_points,
        loses & has_points & ~pairs,
        loses & pairs,
        ~leads & is_last,
        ~leads & ~takes & (cards == 2).any(axis=1) & ~pairs,
    )


def _relations(position: Position, cards: Array) -> Array:
    """Return by past play, for each face in turn, how it stands to the cards that were chosen."""
    layout, past = position.layout, position.past
    plain = np.zeros(len(cards))
    top, best = top_face(cards, plain), top_face(counted(layout, [p.best for p in past]), plain)
    led = np.array([layout.suit[p.lead[0]] if p.lead else -1 for p in past])
    # A lead, or a follow that is out of the suit, may come from any suit.
    elsewhere = (layout.suits[top] != led)[:, None] & (layout.suits != layout.suits[top, None])
    higher, lower = layout.above.T[top] > 0, layout.above[top] > 0
    is_trump = layout.suits == TRUMP
    ruffs = is_trump & (layout.suits[best, None] != TRUMP)
    wins = (layout.above.T[best] > 0) | ruffs
    unplayed = rows_of([position.unplayed]) + cards[::-1].cumsum(axis=0)[::-1]
    is_best = np.where(led[:, None] < 0, unplayed @ layout.above == 0, wins)
    relations = (
        lower,
        higher & is_best,
        higher & ~is_best,
        elsewhere & is_best,
        elsewhere & ~is_best & is_trump,
        elsewhere & ~is_best & ~is_trump,
    )
    return np.stack(relations, axis=2, dtype=np.float32).reshape(len(cards), -1)
