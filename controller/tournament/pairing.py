"""Ways to put a field into twos, which know nothing of an event."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
# Only so many possible meetings are weighed at first, among those nearest in the order.
FIRST_WEIGHED, LEAST_REACH = 20_000, 12
_MOST_COST = 10**15


def cheapest_pairs(
    size: int, cost: Callable[[int, int], int | None], apart: int = 1
) -> list[tuple[int, int]] | None:
    """Places 0 to `size` - 1 in twos at the least cost, or None if they cannot all be paired.

    A `cost` of None forbids a meeting. The cheap ones must lie about `apart` places apart.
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
    """A round of the Berger tables, counted from 1, for an even field."""
    *ring, last = field
    size = len(ring)
    top = (number - 1) * (size + 1) // 2 % size
    first = (ring[top], last) if number % 2 else (last, ring[top])
    rest = ((ring[(top + n) % size], ring[(top - n) % size]) for n in range(1, (size + 1) // 2))
    return [first, *rest]


def bracket(seeds: Sequence[T]) -> list[T | None]:
    """In the order in which neighbours meet: the best meet last, and have the byes."""
    places = [0]
    while len(places) < len(seeds):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    return [seeds[place] if place < len(seeds) else None for place in places]
