"""Which indices are corners of one card. Geometry decides, so that twins count twice.

Every way of sharing the indices out among cards has a cost, in units of log odds: each card
costs the same, and each link costs by how badly it fits a card's shape. The cheapest wins.
"""

import cmath
import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

from vision.indices import Index
from vision.names import JOKERS

CARD_COST = 5.0
FOUR_CORNER_COST = 2.0
"""Most decks print two indices, so four need some evidence."""
MOST_HAND_COST = 3.5
BEAM = 24


class Corner(NamedTuple):
    print: Index
    right_hand: bool


Group = tuple[Corner, ...]


@dataclass(frozen=True)
class Sharing:
    groups: tuple[Group, ...] = ()
    cost: float = 0
    margin: float = math.inf
    """How much more the best sharing with another number of cards costs."""


def pair(indices: list[Index], four_corners: bool | None = None) -> list[Sharing]:
    """A sharing for each cluster of indices that could belong together."""
    clusters = _clusters(indices)
    two, four = ([_share(c, hands) for c in clusters] for hands in ((False,), (False, True)))
    if four_corners is None:
        four_corners = sum(s.cost for s in four) + FOUR_CORNER_COST < sum(s.cost for s in two)
    return four if four_corners else two


def link_cost(one: Corner, other: Corner) -> float:
    return _shape_cost(one, other) + _name_cost(one.print, other.print)


def could_share_a_card(one: Index, other: Index) -> bool:
    """By their places alone, whatever they read as."""
    return any(_shape_cost(*corners) < CARD_COST / 2 for corners in _handings(one, other))


def _handings(one: Index, other: Index) -> list[tuple[Corner, Corner]]:
    return [(Corner(one, a), Corner(other, b)) for a in (False, True) for b in (False, True)]


def _clusters(indices: list[Index]) -> list[list[Index]]:
    cluster_of = {index: [index] for index in indices}
    for one, other in combinations(indices, 2):
        near = abs(one.at - other.at) < 9 * one.height
        if not near or cluster_of[one] is cluster_of[other] or _name_cost(one, other) > CARD_COST:
            continue
        if any(link_cost(*corners) < 2 * CARD_COST for corners in _handings(one, other)):
            joined = cluster_of[one] + cluster_of[other]
            cluster_of.update(dict.fromkeys(joined, joined))
    return list({id(cluster): cluster for cluster in cluster_of.values()}.values())


def _share(cluster: list[Index], hands: tuple[bool, ...]) -> Sharing:
    link = cache(link_cost)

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
    best = beam[0]
    rivals = (sharing.cost for sharing in beam if len(sharing.groups) != len(best.groups))
    return Sharing(best.groups, best.cost, min(rivals, default=math.inf) - best.cost)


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
    bearing, lengths = _DIAGONAL if same_hand else _LONG_SIDE if opposite else _SHORT_SIDE
    # A joker's three letters say less about the size of its card than a rank and suit do.
    slack = 1.3 if a.card in JOKERS else 1
    misfits = (
        _beyond(math.degrees(cmath.phase(offset)), *bearing) / 6,
        _beyond(
            math.log(abs(offset) + 1e-9), math.log(lengths[0] / slack), math.log(lengths[1] * slack)
        )
        / 0.1,
        _beyond(math.degrees(cmath.phase(b_up / a.up)), -4, 4) / 10,
        _beyond(math.log(a.height / b.height), -0.1, 0.1) / 0.2,
    )
    return sum(misfit**2 for misfit in misfits) / 2


# The usual bearings, in degrees below the top edge, and lengths, in index heights.
_DIAGONAL = ((47, 60), (2.2, 6.2))
_LONG_SIDE = ((87, 93), (1.7, 5.0))
_SHORT_SIDE = ((-3, 3), (1.3, 3.9))


def _beyond(value: float, low: float, high: float) -> float:
    return max(low - value, value - high, 0)
