"""Describes an arrival and its cards in numbers, which are the role network's inputs.

The features use hindsight, so they change as later evidence comes. On pads they use no face. Any
change to them needs `make fit`.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from math import log, log1p
from typing import NamedTuple

from controller.tracker.evidence import LIKELY
from controller.tracker.tabletop import PAUSE_SECONDS, Arrival, Stay, Tabletop

# This many arrivals on either side are looked at, and this many stays of one card.
NEIGHBOURS, STAYS = 12, 5
# Cards that leave within this time of each other have left together.
TOGETHER_SECONDS = 1.3
# The features of a neighbouring play, and of another stay, where there is none.
NO_PLAY, NO_STAY = [0.0] * 13, [0.0] * 11


class TrickContext(NamedTuple):
    """What the network is told about the game."""

    # Whether the game's players lay their cards in the order of their turns.
    in_turn: bool
    # Whether bids or tribute were due when the record began.
    opens: bool


class ArrivalFeatures(NamedTuple):
    """One row of features for an arrival, and one row for each of its cards."""

    arrival: list[float]
    cards: list[list[float]]


def describe(
    tabletop: Tabletop, arrival: Arrival, now: float, context: TrickContext
) -> ArrivalFeatures:
    """Return the features of an arrival, given all that is known at the time `now`."""
    number, arrivals = arrival.number, tabletop.arrivals
    earlier = arrivals[max(0, number - NEIGHBOURS) : number][::-1]
    later = arrivals[number + 1 : number + 1 + NEIGHBOURS]
    plays_before, plays_after = ([a for a in some if a.plausible] for some in (earlier, later))
    row = [
        *context,
        *_of_itself(arrival, now),
        *arrival.habits,
        *_of_its_stay(arrival, earlier, later, now),
        *_of_its_seat(arrival, earlier, later),
        *_of_the_deal(tabletop, arrival, now),
    ]
    for plays, count in ((plays_before, 3), (plays_after, 2)):
        for place in range(count):
            row += _of_neighbour(arrival, plays[place], now) if place < len(plays) else NO_PLAY
    stays = [stay.seconds(now) for stay in arrival.stays]
    cards = [_of_card(tabletop, stay, max(stays), now) for stay in arrival.stays]
    return ArrivalFeatures(row, cards)


def _time(seconds: float) -> float:
    """Return a duration on a logarithmic scale."""
    return log(min(max(seconds, 0), 300) + 0.15)


def _signed(seconds: float) -> float:
    """Return a difference of times on a logarithmic scale that keeps its sign."""
    return log1p(min(seconds, 60) * 2) if seconds > 0 else -log1p(min(-seconds, 60) * 2)


def _odds(chance: float) -> float:
    """Return a chance as log odds."""
    return log((chance + 0.001) / (1.001 - chance))


def _end(arrival: Arrival, now: float) -> float:
    """Return when an arrival's last card left, or `now` if any still lies there."""
    return now if arrival.gone_at is None else arrival.gone_at


def _of_itself(arrival: Arrival, now: float) -> list[float]:
    """Describe an arrival's size and timing, and any press for it."""
    laid = arrival.laid
    return [
        log(len(laid.cards)),
        log1p(arrival.size),
        _odds(max(laid.seats)),
        _time(laid.at - laid.since),
        _time(now - laid.at),
        arrival.gone_at is not None,
        _time(_end(arrival, now) - laid.at),
        arrival.pressed,
        arrival.disowned,
        log1p(min(arrival.blind_for, 30)),
    ]


def _of_its_stay(
    arrival: Arrival, earlier: Sequence[Arrival], later: Sequence[Arrival], now: float
) -> list[float]:
    """Describe what came and went while an arrival lay there, and what left along with it."""
    at, end, gone = arrival.at, _end(arrival, now), arrival.gone_at is not None
    others = [a for a in (*earlier, *later) if a.plausible and a.at < end]
    left = [(a, a.gone_at) for a in others if a.gone_at is not None and a.gone_at > at]
    along = [a for a, when in left if gone and abs(when - end) < TOGETHER_SECONDS]
    return [
        log1p(sum(a.at > at and a.seat is not arrival.seat for a in others)),
        log1p(sum(a.at > at and a.seat is arrival.seat for a in others)),
        len({a.seat for a in along} - {arrival.seat}),
        log1p(sum(a.seat is arrival.seat for a in along)),
        log1p(sum(a.at > at and when < end - TOGETHER_SECONDS for a, when in left)),
        log1p(sum(a.at < at and when < end - TOGETHER_SECONDS for a, when in left)),
        log1p(sum(gone and _end(a, now) > end + TOGETHER_SECONDS for a in others)),
        len({a.seat for a in others if a.at < at < _end(a, now) + 0.01} - {arrival.seat}),
    ]


def _of_its_seat(
    arrival: Arrival, earlier: Sequence[Arrival], later: Sequence[Arrival]
) -> list[float]:
    """Describe what else lay or came before the same seat."""
    seat, at = arrival.seat, arrival.at
    row = [log1p(arrival.lying[seat]), log1p(sum(arrival.lying) - arrival.lying[seat])]
    for some in (earlier, later):
        own = [a for a in some if a.seat is seat]
        near = [stay for a in own if abs(a.at - at) < 2.5 for stay in a.stays]
        row += [
            _time(abs(own[0].at - at)) if own else _time(60),
            log1p(own[0].size) if own else 0,
            log1p(len(near)),
            log1p(sum(stay.card.new < LIKELY for stay in near)),
        ]
    own_play = next((a for a in earlier if a.seat is seat and a.plausible), None)
    since = {a.seat for a in earlier if a.plausible and own_play and a.at > own_play.at}
    lies = own_play is not None and _end(own_play, at) >= at
    return [*row, lies, len(since), _time(at - own_play.at if own_play else 60)]


def _of_the_deal(tabletop: Tabletop, arrival: Arrival, now: float) -> list[float]:
    """Describe how far the deal has come, and any pauses, shuffles and old cards round it."""
    at, totals = arrival.at, arrival.totals
    own, partner = totals.fresh[arrival.seat], totals.fresh[arrival.seat.partner]
    teams = (min(totals.fresh[first::2]) for first in (0, 1))
    row = [log1p(sum(totals.fresh)), min(sum(totals.fresh), 120) / 100, min(own, 32) / 27]
    row += [min(count, 32) / 27 for count in (partner, max(teams), min(totals.fresh))]
    row += [log1p(abs(own - 26)), log1p(totals.back_elsewhere)]
    for seconds in (-90, -20, -4, 4, 20, 90):
        then = tabletop.totals_at(at + seconds)
        row += [
            log1p(abs(then.cards - totals.cards)),
            log1p(abs(then.back_at_same_seat - totals.back_at_same_seat)),
            log1p(abs(then.back_elsewhere - totals.back_elsewhere)),
        ]
        row += [log1p(abs(then.paused - totals.paused))] if abs(seconds) > PAUSE_SECONDS else []
    shuffles = tabletop.shuffled_at
    after = bisect_left(shuffles, at)
    last = tabletop.arrivals[arrival.number - 1].at if arrival.number else at
    return [
        *row,
        log1p(min(arrival.number, 20)),
        _time(at - last),
        _time(now - tabletop.arrivals[-1].at),
        _time(at - shuffles[after - 1] if after else 300),
        _time(shuffles[after] - at if after < len(shuffles) else 300),
        log1p(after),
    ]


def _of_neighbour(arrival: Arrival, other: Arrival, now: float) -> list[float]:
    """Describe an earlier or later arrival that could be a play."""
    first, second = (other, arrival) if other.number < arrival.number else (arrival, other)
    gap, offset = _time(second.at - first.at), (second.seat - first.seat) % 4
    return [
        *(offset == each for each in range(4)),
        gap,
        gap - arrival.habits.gap,
        log(other.size),
        other.size == arrival.size,
        _signed(_end(first, now + 60) - second.at),
        _time(_end(other, now) - other.at),
        sum(stay.first_seat is not None for stay in other.stays) / len(other.stays),
        sum(stay.after is not None for stay in other.stays) / len(other.stays),
        other.pressed,
    ]


def _of_card(tabletop: Tabletop, stay: Stay, longest: float, now: float) -> list[float]:
    """Describe one card of an arrival, and where else that card has lain."""
    seat, card = stay.arrival.seat, stay.card
    earlier, later = list(islice(stay.earlier(), STAYS)), list(islice(stay.later(), STAYS))
    again = next((s for s in later if s.arrival.seat is seat and _is_plausible(s)), None)
    played = next(filter(_is_plausible, earlier), None)
    return [
        _odds(card.new),
        _odds(card.faces[0].chance) if card.faces else -7,
        stay.left_at is not None,
        _time(stay.seconds(now)),
        _time(longest - stay.seconds(now)),
        stay.flickered,
        stay.first_seat is seat,
        stay.first_seat not in (None, seat),
        (card.id, seat) in tabletop.glimpses,
        log1p(len(earlier)),
        log1p(len(later)),
        sum(s.card.new for s in earlier if not s.flickered),
        sum(s.card.new for s in later if not s.flickered),
        _time(sum(s.seconds(now) for s in later if s.flickered)),
        *_of_other_stay(stay, stay.before, now),
        *_of_other_stay(stay, played, now),
        *_of_other_stay(stay, stay.after, now),
        *_of_other_stay(stay, again, now),
    ]


def _is_plausible(stay: Stay) -> bool:
    """Say whether a card lay like part of a play during this stay."""
    return stay.card.new > LIKELY and not stay.flickered and stay.arrival.plausible


def _of_other_stay(stay: Stay, other: Stay | None, now: float) -> list[float]:
    """Describe another stay of the same card, and what happened at the table between the two."""
    if other is None:
        return NO_STAY
    first, second = (other, stay) if other.arrival.number < stay.arrival.number else (stay, other)
    one, two, same_arrival = first.arrival, second.arrival, other.arrival.stays
    return [
        1,
        one.seat is two.seat,
        _time(two.at - one.at - first.seconds(two.at)),
        _time(other.seconds(now)),
        _odds(other.card.new),
        log(len(same_arrival)),
        sum(each.first_seat not in (None, other.arrival.seat) for each in same_arrival)
        / len(same_arrival),
        log1p(two.totals.paused - one.totals.paused),
        log1p(two.totals.back_elsewhere - one.totals.back_elsewhere),
        log1p(sum(two.totals.fresh) - sum(one.totals.fresh)),
        other.arrival.pressed,
    ]
