"""Deals out the cards that a seat cannot see, in ways that agree with all that it knows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from controller.bots.network import Array
from controller.bots.shengji.odds import BURIED_TRUMP
from controller.bots.shengji.position import pair_count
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
    # The most copies that the place may have, and how readily it gets a card.
    most: Array
    weight: Array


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
    found: list[Array] = []
    for _ in range(_MOST_TRIES):
        samples = _dealt(evidence, pool, room, count, rng)
        if isinstance(deal, ShengjiDeal):
            samples = samples[_follow_tractors(deal, samples)]
        found.append(samples)
        if sum(map(len, found)) >= count:
            return np.concatenate(found)[:count]
    return None


def _dealt(evidence: _Evidence, pool: Array, room: Array, count: int, rng: Generator) -> Array:
    """Deal `pool` so many times, and return those of the deals in which every card found room."""
    hands, rooms = np.tile(evidence.held, (count, 1, 1)), np.tile(room, (count, 1))
    allowed = np.clip(evidence.most - evidence.held, 0, pool) * (room > 0)[:, None]
    # How many of the cards that are still to be dealt each place could take.
    supply, samples = allowed.sum(axis=1), np.arange(count)
    for face in np.argsort(allowed.sum(axis=0), kind="stable"):
        for copy in range(pool[face]):
            need = rooms / np.maximum(supply - np.minimum(copy, allowed[:, face]), 1)
            fits = hands[:, :, face] < evidence.most[:, face]
            # A place that needs every card that it could still take must not miss this one.
            odds = fits * np.where(need < 1, need * evidence.weight[:, face], 1e6)
            totals = odds.cumsum(axis=1)
            place = (totals > rng.random((count, 1)) * totals[:, -1:]).argmax(axis=1)
            taken = totals[:, -1] > 0
            hands[samples, place, face] += taken
            rooms[samples, place] -= taken
        supply = supply - allowed[:, face]
    return np.asarray(hands[~rooms.any(axis=1)])


def _evidence(view: SeatView) -> _Evidence:
    deal, shape = view.deal, (_PLACES, len(FACES))
    evidence = _Evidence(np.zeros(shape, np.int64), np.full(shape, COPIES), np.ones(shape))
    evidence.held[:ASIDE] = [counts_of(cards) for cards in still_held(deal)]
    evidence.held[view.seat] = counts_of(view.hand)
    if isinstance(deal, GuandanDeal):
        evidence.most[:ASIDE] = [COPIES * (counts_of(tuple(f)) == 0) for f in ruled_out(deal)]
    elif isinstance(deal, ShengjiDeal):
        evidence.held[ASIDE] = counts_of(deal.buried)
        evidence.weight[ASIDE, [deal.is_special(face) for face in FACES]] = BURIED_TRUMP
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
