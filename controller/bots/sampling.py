"""Deals out the cards that a seat cannot see, in likely ways that agree with what it knows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from controller.bots.dealing import dealt
from controller.bots.guandan import belief_features as guandan
from controller.bots.guandan.deal_batch import ONLY, batch_of
from controller.bots.guandan.shapes import place
from controller.bots.network import Array, trained
from controller.bots.shengji import belief_features as shengji
from controller.bots.shengji.position import pair_count, position_of
from controller.bots.shown import ruled_out, still_held
from controller.bots.view import SeatView
from controller.rules.cards import COPIES, FACES, PACK, Cards
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.tricks import check_follow

# The place after the four seats: the kitty, and cards that were played unseen.
ASIDE = len(SEATS)
_PLACES = ASIDE + 1
_INDEX = {card: index for index, card in enumerate(FACES)}
_MOST_TRIES = 20


@dataclass(frozen=True, slots=True)
class _Evidence:
    """What the play has shown, in arrays by place and by face."""

    held: Array
    # The most copies that the place may have.
    most: Array


def counts_of(cards: Cards) -> Array:
    """Return how many copies there are of each of `FACES`."""
    return np.bincount([_INDEX[card] for card in cards], minlength=len(FACES))


def sampled_deals(view: SeatView, count: int, rng: Generator) -> Array | None:
    """Return the copies by sample, place and face, or None if no deal agrees with the record."""
    deal, evidence = view.deal, _evidence(view)
    pool = counts_of(deal.unplayed(PACK)) - evidence.held.sum(axis=0)
    room = np.array([*(hand.count for hand in deal.hands), 0]) - evidence.held.sum(axis=1)
    room[ASIDE] = pool.sum() - room[:ASIDE].sum()
    if pool.min() < 0 or room.min() < 0:
        return None
    group_of, beliefs = _beliefs(view)
    in_group = np.eye(beliefs.shape[1], dtype=np.int64)[group_of]
    odds = _odds_of_more(evidence, pool, in_group, beliefs, view.seat)
    found: list[Array] = []
    for _ in range(_MOST_TRIES):
        if (by_group := dealt(odds, pool @ in_group, room, count, rng)) is None:
            return None
        samples = evidence.held + _by_face(by_group, group_of, pool, rng)
        if isinstance(deal, ShengjiDeal):
            samples = samples[_follow_tractors(deal, samples)]
        found.append(samples)
        if sum(map(len, found)) >= count:
            return np.concatenate(found)[:count]
    return None


def _beliefs(view: SeatView) -> tuple[Array, Array]:
    """Return each face's group, and the belief network's odds by place, group and number."""
    deal = view.deal
    if isinstance(deal, GuandanDeal):
        seen = guandan.belief_input(batch_of(deal, view.seat, view.hand), ONLY)
        slots = np.array([place(face, deal.level)[1] for face in FACES])
        return slots, seen.odds(trained("guandan-beliefs"))[0]
    assert isinstance(deal, ShengjiDeal)
    position = position_of(deal, view.seat, view.hand)
    seen = shengji.belief_input(position, deal.bid.seat if deal.bid else position.banker)
    indices = np.array([position.layout.index[face] for face in FACES])
    return indices, seen.odds(trained("shengji-beliefs"))[0]


def _odds_of_more(
    evidence: _Evidence, pool: Array, in_group: Array, beliefs: Array, seat: Seat
) -> Array:
    """Return by group, place and number the odds of so many cards beside those known to be held."""
    whole = np.ones((_PLACES, *beliefs.shape[1:]))
    whole[[*seat.others, ASIDE][: len(beliefs)]] = beliefs
    more = np.arange(whole.shape[2])
    in_all = np.minimum((evidence.held @ in_group)[:, :, None] + more, more[-1])
    most = np.clip(evidence.most - evidence.held, 0, pool) @ in_group
    odds = np.take_along_axis(whole, in_all, axis=2) * (more <= most[:, :, None])
    return np.asarray(odds.swapaxes(0, 1))


def _by_face(by_group: Array, group_of: Array, pool: Array, rng: Generator) -> Array:
    """Shuffle each group's faces among its places. Return the copies by sample, place and face."""
    count, faces = len(by_group), np.repeat(np.arange(len(FACES)), pool)
    shuffled = faces[np.argsort(group_of[faces] + rng.random((count, len(faces))), axis=1)]
    places = np.repeat(np.arange(by_group.size) % _PLACES, by_group.ravel())
    samples = np.zeros((count, _PLACES, len(FACES)), np.int64)
    np.add.at(samples, (np.arange(count)[:, None], places.reshape(shuffled.shape), shuffled), 1)
    return samples


def _evidence(view: SeatView) -> _Evidence:
    deal, shape = view.deal, (_PLACES, len(FACES))
    evidence = _Evidence(np.zeros(shape, np.int64), np.full(shape, COPIES))
    evidence.held[:ASIDE] = [counts_of(cards) for cards in still_held(deal)]
    evidence.held[view.seat] = counts_of(view.hand)
    if isinstance(deal, GuandanDeal):
        evidence.most[:ASIDE] = [COPIES * (counts_of(tuple(f)) == 0) for f in ruled_out(deal)]
    elif isinstance(deal, ShengjiDeal):
        evidence.held[ASIDE] = counts_of(deal.buried)
        for seat, moment, faces, most in _limits_from_tricks(deal):
            left = np.maximum(most - counts_of(deal.played_since(moment, seat)), 0)
            evidence.most[seat, faces] = np.minimum(evidence.most[seat], left)[faces]
    return evidence


def _follow_tractors(deal: ShengjiDeal, samples: Array) -> Array:
    """Return for each sample whether no seat in it would have held back a tractor (拖拉机)."""
    agrees = np.ones(len(samples), np.bool_)
    for moment, lead, play in _sound_plays(deal):
        if play is not lead and pair_count(play.cards) > 1:
            since = deal.played_since(moment, play.seat)
            for row, counts in enumerate(samples[:, play.seat].tolist()):
                kept = (face for face, n in zip(FACES, counts, strict=True) for _ in range(n))
                agrees[row] &= not check_follow(deal.order, lead.cards, (*since, *kept), play.cards)
    return agrees


def _sound_plays(deal: ShengjiDeal) -> Iterator[tuple[int, Play, Play]]:
    """Yield each moment with its trick's lead and its play, where both were seen and legal."""
    plays = [each for each in deal.actions if isinstance(each, Play)]
    for moment, play in enumerate(plays):
        lead = plays[moment - moment % 4]
        if not (lead.unseen or play.unseen or lead.forced or play.forced):
            yield moment, lead, play


def _limits_from_tricks(deal: ShengjiDeal) -> Iterator[tuple[Seat, int, list[bool], int]]:
    """Yield a seat, a moment, some faces, and the most copies of each that it held from then on.

    It lacks what it failed to follow with, and what would have beaten a throw (甩牌) that stood.
    """
    order = deal.order
    for moment, lead, play in _sound_plays(deal):
        suit = order.suit[lead.cards[0]]
        in_suit = [order.suit[face] is suit for face in FACES]
        if len(order.of_suit(play.cards, suit)) < len(play.cards):
            yield play.seat, moment + 1, in_suit, 0
        elif pair_count(play.cards) < pair_count(lead.cards):
            yield play.seat, moment, in_suit, 1
        elif not moment % 4 and len(units := order.split(play.cards)) > 1:
            for unit in (each for each in units if each.pairs < 2):
                above = [order.suit[f] is suit and order.step[f] > unit.step for f in FACES]
                yield from ((seat, moment, above, unit.pairs) for seat in play.seat.others)
