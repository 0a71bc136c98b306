"""Pairing algorithms, which know nothing of an event."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
# To be quick with a large field, each place is first offered only its near neighbours: about
# FIRST_WEIGHED pairs in all, and at least LEAST_REACH places each way. That widens if it fails.
FIRST_WEIGHED, LEAST_REACH = 20_000, 12
# The library maximises weights, so each cost is subtracted from this.
_MOST_COST = 10**15


def cheapest_pairs(
    size: int, cost: Callable[[int, int], int | None], apart: int = 1
) -> list[tuple[int, int]] | None:
    """Pair the places 0 to `size` - 1 at the least total cost, or return None if that cannot be.

    A `cost` of None forbids a pair. The cheap pairs must lie about `apart` places apart, since only
    the pairs near that distance are weighed at first.
    """
    import rustworkx

    reach = max(LEAST_REACH, FIRST_WEIGHED // max(size, 1))
    while True:
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(range(size))
        for one in range(size):
            for other in range(one + max(apart - reach, 1), min(one + apart + reach, size)):
                if (price := cost(one, other)) is not None:
                    graph.add_edge(one, other, _MOST_COST - price)
        found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        if 2 * len(found) == size:
            return sorted((min(each), max(each)) for each in found)
        if reach >= size:
            return None
        reach *= 4


def berger_round(field: Sequence[T], number: int) -> list[tuple[T, T]]:
    """Return one round of a round robin by the Berger tables (贝格尔编排).

    The field must be even, and rounds are counted from 1.
    """
    *ring, last = field
    size = len(ring)
    top = (number - 1) * (size + 1) // 2 % size
    first = (ring[top], last) if number % 2 else (last, ring[top])
    rest = ((ring[(top + n) % size], ring[(top - n) % size]) for n in range(1, (size + 1) // 2))
    return [first, *rest]


def bracket(seeds: Sequence[T]) -> list[T | None]:
    """Return the seeds in knockout order, in which neighbours meet and None is a bye.

    The best seeds have the byes, and meet each other last.
    """
    places = [0]
    while len(places) < len(seeds):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    return [seeds[place] if place < len(seeds) else None for place in places]
