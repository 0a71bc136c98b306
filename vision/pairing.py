"""Which indices are corners of one card. Geometry decides, so that twins count twice.

Every way of sharing the indices out among cards has a cost, in units of log odds: each card
costs the same, and each link costs by how badly it fits a card's shape. The cheapest wins.
"""

import cmath
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

from vision.indices import Index
from vision.names import JOKERS

CARD_COST = 5.0
FOUR_CORNER_COST = 2.5
"""Most decks print two indices, so four need some evidence."""
MOST_HAND_COST = 5.0
BEAM = 24
CLEAR = 0.9
NARROWEST = 1.7
"""In index heights, between the two top indices of a card."""


class Shape(NamedTuple):
    """The way from one index of a card to another."""

    bearings: tuple[float, float]
    """Degrees below the top edge."""
    slant: float
    """By how many degrees a view from the side may change that."""
    shortest: float
    longest: float
    """In index heights."""


_DIAGONAL = Shape((45, 62), 11, 2.2, 6.2)
_LONG_SIDE = Shape((86, 94), 7, 1.7, 5.0)
_SHORT_SIDE = Shape((-6, 6), 14, 1.45, 3.9)


class Corner(NamedTuple):
    print: Index
    right_hand: bool


Group = tuple[Corner, ...]
Link = Callable[[Corner, Corner], float]


@dataclass(frozen=True)
class Sharing:
    groups: tuple[Group, ...] = ()
    cost: float = 0


def pair(indices: list[Index], four_corners: bool | None = None) -> list[tuple[Group, float]]:
    """Each card's corners, and how much more it would cost to count those corners otherwise."""
    clear = [index for index in indices if index.presence > CLEAR]
    diagonal = _usual_diagonal(clear)
    height = statistics.median([i.height for i in clear if i.card not in JOKERS] or [0])

    @cache
    def link(one: Corner, other: Corner) -> float:
        cost = _shape_cost(one, other) + _name_cost(one.print, other.print)
        if cost > 3 * CARD_COST or _are_parted(one.print, other.print, clear):
            return math.inf
        # A joker's mark may be so small that its twin's seems a card's width away.
        if one.print.card in JOKERS and abs(one.print.at - other.print.at) < NARROWEST * height:
            return math.inf
        return cost + _overreach_cost(one.print, other.print, clear, diagonal)

    clusters = _clusters(indices, link)
    two, four = ([_share(c, hands, link) for c in clusters] for hands in ((False,), (False, True)))
    if four_corners is None:
        four_corners = sum(s[0].cost for s in four) + FOUR_CORNER_COST < sum(s[0].cost for s in two)
    beams = four if four_corners else two
    return [(group, _margin(group, beam)) for beam in beams for group in beam[0].groups]


def _margin(group: Group, beam: list[Sharing]) -> float:
    def clear(corners: Group) -> set[Index]:
        return {corner.print for corner in corners if corner.print.presence > CLEAR}

    def count(sharing: Sharing) -> int:
        return sum(bool(clear(each)) for each in sharing.groups)

    best = beam[0]
    rivals = (
        s for s in beam if count(s) != count(best) and clear(group) not in map(clear, s.groups)
    )
    return next((rival.cost - best.cost for rival in rivals), math.inf)


def _length(one: Index, other: Index) -> float:
    return 2 * abs(one.at - other.at) / (one.height + other.height)


def _usual_diagonal(indices: list[Index]) -> float:
    """This deck's, in index heights, if several cards plainly show both ends."""
    lengths = [
        _length(a, b)
        for a, b in combinations(indices, 2)
        if a.card == b.card
        and a.card not in JOKERS
        and _shape_cost(Corner(a, False), Corner(b, False)) == 0
    ]
    return statistics.median(lengths) if len(lengths) >= 3 else math.inf


def _overreach_cost(one: Index, other: Index, indices: list[Index], diagonal: float) -> float:
    """Two fans can hold twins that face each other, but seldom at just a card's length."""
    excess = _length(one, other) / diagonal - 1.12
    if excess <= 0 or one.card in JOKERS:
        return 0
    in_fans = all(
        any(0 < abs(third.at - end.at) < 1.2 * end.height for third in indices)
        for end in (one, other)
    )
    return (excess / 0.05) ** 2 / 2 if in_fans else 0


def _are_parted(one: Index, other: Index, indices: list[Index]) -> bool:
    """Whether a third index stands in line between them. Its card would hide one of the two."""
    if (one.up / other.up).real < 0:
        return False
    for third in indices:
        along = (third.at - one.at) / (other.at - one.at + 1e-9)
        in_line = (
            0.12 < along.real < 0.88 and abs(along.imag * (other.at - one.at)) < 0.4 * one.height
        )
        if in_line and abs(cmath.phase(third.up / one.up)) < 0.4:
            return True
    return False


def could_share_a_card(one: Index, other: Index) -> bool:
    """By their places alone, whatever they read as."""
    return any(_shape_cost(*corners) < CARD_COST / 2 for corners in _handings(one, other))


def _handings(one: Index, other: Index) -> list[tuple[Corner, Corner]]:
    return [(Corner(one, a), Corner(other, b)) for a in (False, True) for b in (False, True)]


def _clusters(indices: list[Index], link: Link) -> list[list[Index]]:
    cluster_of = {index: [index] for index in indices}
    for one, other in combinations(indices, 2):
        near = abs(one.at - other.at) < 9 * one.height
        if not near or cluster_of[one] is cluster_of[other] or _name_cost(one, other) > CARD_COST:
            continue
        if any(link(*corners) < 2 * CARD_COST for corners in _handings(one, other)):
            joined = cluster_of[one] + cluster_of[other]
            cluster_of.update(dict.fromkeys(joined, joined))
    return list({id(cluster): cluster for cluster in cluster_of.values()}.values())


def _share(cluster: list[Index], hands: tuple[bool, ...], link: Link) -> list[Sharing]:
    """The cheapest sharings, cheapest first."""

    def cost_of(group: Group) -> float:
        links = [link(*corners) for corners in combinations(group, 2)]
        return CARD_COST + 2 * sum(links) / len(group) + sum(map(_hand_cost, group))

    def extended(sharing: Sharing, corner: Corner) -> list[Sharing]:
        groups = sharing.groups
        choices = [Sharing((*groups, (corner,)), sharing.cost + cost_of((corner,)))]
        for at, group in enumerate(groups):
            extra = cost_of((*group, corner)) - cost_of(group)
            if extra < 3 * CARD_COST:
                grown = (*groups[:at], (*group, corner), *groups[at + 1 :])
                choices.append(Sharing(grown, sharing.cost + extra))
        return choices

    beam = [Sharing()]
    for index in cluster:
        choices = [
            new for old in beam for hand in hands for new in extended(old, Corner(index, hand))
        ]
        beam = sorted(choices, key=lambda sharing: sharing.cost)[:BEAM]
    return beam


def _hand_cost(corner: Corner) -> float:
    chance = corner.print.right_hand if corner.right_hand else 1 - corner.print.right_hand
    return min(MOST_HAND_COST, -math.log(chance + 1e-9))


def _name_cost(one: Index, other: Index) -> float:
    return -math.log(float(one.odds @ other.odds) + 1e-9)


def _shape_cost(one: Corner, other: Corner) -> float:
    a, b = one.print, other.print
    opposite = (a.up / b.up).real < 0
    same_hand = one.right_hand == other.right_hand
    if same_hand and not opposite:
        return math.inf
    b_up = -b.up if opposite else b.up
    # From `a` towards the inside of its card and down, in index heights.
    offset = (b.at - a.at) / ((a.up + b_up) * 0.5j)
    offset = complex(-offset.real if one.right_hand else offset.real, offset.imag)
    shape = _DIAGONAL if same_hand else _LONG_SIDE if opposite else _SHORT_SIDE
    # A joker's three letters say less about the size of its card than a rank and suit do.
    slack = 1.6 if a.card in JOKERS else 1
    shortest, longest = math.log(shape.shortest), math.log(shape.longest * slack)
    length = math.log(abs(offset) + 1e-9)
    # Twins in a fan differ from a card's two top corners mainly in being nearer.
    misfits = (
        _beyond(math.degrees(cmath.phase(offset)), *shape.bearings) / shape.slant,
        _beyond(length, shortest, math.inf) / (0.16 if opposite else 0.06),
        _beyond(length, -math.inf, longest) / 0.16,
        _beyond(math.degrees(cmath.phase(b_up / a.up)), -6, 6) / 15,
        _beyond(math.log(a.height / b.height), -0.15, 0.15) / 0.25,
    )
    return sum(misfit**2 for misfit in misfits) / 2


def _beyond(value: float, low: float, high: float) -> float:
    return max(low - value, value - high, 0)
