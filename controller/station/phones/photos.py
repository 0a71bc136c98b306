"""Puts a hand together from photos of one fan, which may overlap or be taken again."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from controller.rules.cards import COPIES, Cards, minus

SURE_OVERLAP = 3
"""Fewer cards than this at the edges of two photos may be twins, and not the same cards."""

_Place = tuple[int, int]
"""A photo, and a card's place in it from the left."""


def with_photo(draft: Cards, photos: Sequence[Cards], count: int) -> Cards:
    """Return the player's draft of a hand with the last of the photos added.

    The draft already has the cards of the earlier photos, and the player's own changes are kept.
    """
    before, now = merge_photos(photos[:-1], count), merge_photos(photos, count)
    kept = Counter(minus(draft, minus(before, now)))
    found = Counter(minus(now, minus(before, draft)))
    return tuple((kept | found).elements())


def merge_photos(photos: Sequence[Cards], count: int) -> Cards:
    """Return the cards that the photos show, counting a card that two photos share once.

    `count` is how many cards the hand should have. A short overlap is merged only while there are
    more cards than that.
    """
    # Maps each place to the place that represents its physical card.
    same = {(n, at): (n, at) for n, photo in enumerate(photos) for at in range(len(photo))}
    overlaps = (_overlap(photos, *pair) for pair in combinations(range(len(photos)), 2))
    for overlap in sorted(overlaps, key=len, reverse=True):
        for one, other in overlap:
            if len(overlap) >= SURE_OVERLAP or len(set(same.values())) > count:
                old, new = same[other], same[one]
                same = {place: new if card == old else card for place, card in same.items()}
    copies = Counter(photos[n][at] for n, at in dict.fromkeys(same.values()))
    return tuple(card for card, number in copies.items() for _ in range(min(number, COPIES)))


def _overlap(photos: Sequence[Cards], one: int, other: int) -> list[tuple[_Place, _Place]]:
    """Slide one photo along another, and return the cards that match where the two agree best."""
    first, second = photos[one], photos[other]
    best: list[tuple[_Place, _Place]] = []
    best_lead = 0
    for shift in range(1 - len(second), len(first)):
        window = range(max(shift, 0), min(len(first), shift + len(second)))
        free, pairs = [at - shift for at in window], []
        for at in window:
            if (match := next((n for n in free if second[n] == first[at]), None)) is not None:
                free.remove(match)
                pairs.append(((one, at), (other, match)))
        if (lead := len(pairs) - len(free)) > best_lead:
            best, best_lead = pairs, lead
    return best
