"""What a set of Guandan cards can count as (牌型), and which play beats which.

Wildcards let the same cards count as several things. Each of those is a `Reading`.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from controller.rules.cards import FACES, JOKERS, LEVELS, Card, Cards, Rank, Suit
from controller.rules.moves import PlayKind, Reading

LARGEST_PLAY = 10
# Each run's kind, with how many ranks it spans and how many cards it takes of each.
RUNS = {PlayKind.PLATE: (2, 3), PlayKind.TUBE: (3, 2), PlayKind.STRAIGHT: (5, 1)}
# In a run the ace is either low or high.
_RUN_ORDER = (Rank.ACE, *LEVELS)
# In these kinds the level rank keeps its face value.
_BY_FACE = (*RUNS, PlayKind.STRAIGHT_FLUSH)
_SETS = {1: PlayKind.SINGLE, 2: PlayKind.PAIR, 3: PlayKind.TRIPLE}


def is_wild(card: Card, level: Rank) -> bool:
    """Say whether a card is a wildcard (逢人配, 百搭): a heart of the level rank."""
    return card.rank is level and card.suit is Suit.HEARTS


def power(rank: Rank, level: Rank) -> int:
    """Return a rank's strength. The level rank (级牌) is between the ace and the little joker."""
    return 2 * Rank.ACE + 1 if rank is level else 2 * rank


def runs_of(span: int) -> list[tuple[Rank, ...]]:
    """Return every sequence of `span` ranks that makes a run, from the lowest."""
    return [_RUN_ORDER[start : start + span] for start in range(len(_RUN_ORDER) - span + 1)]


def run_of(reading: Reading) -> tuple[Rank, ...]:
    """Return the rank of each card of a run, from the lowest, or () for any other play."""
    if reading.kind not in _BY_FACE:
        return ()
    span, each = RUNS.get(reading.kind, RUNS[PlayKind.STRAIGHT])
    return tuple(
        r for run in runs_of(span) if run[-1] is reading.rank for r in run for _ in range(each)
    )


def as_laid(cards: Cards, reading: Reading | None, level: Rank) -> Cards:
    """Return cards in the order that players lay them, with each wildcard in the gap it fills."""
    copies = Counter(card.rank for card in cards if not is_wild(card, level))
    rest = sorted(
        cards, key=lambda card: (is_wild(card, level), -copies[card.rank], card.rank, card)
    )
    wanted = run_of(reading) if reading else ()
    if reading and reading.kind is PlayKind.FULL_HOUSE:
        wanted = (reading.rank,) * 3
    laid = []
    for rank in wanted:
        if card := next((c for c in rest if c.rank is rank or is_wild(c, level)), None):
            rest.remove(card)
            laid.append(card)
    return (*laid, *rest)


def bomb_tier(reading: Reading) -> int:
    """Return a number that orders bombs (炸弹) by their class, or 0 for an ordinary play.

    The order is 4 cards < 5 cards < straight flush (同花顺) < 6 cards < ... < 10 cards < the four
    jokers (四大王).
    """
    match reading.kind:
        case PlayKind.BOMB:
            return 2 * reading.size
        case PlayKind.STRAIGHT_FLUSH:
            return 2 * reading.size + 1
        case PlayKind.JOKER_BOMB:
            return 2 * LARGEST_PLAY + 1
    return 0


def height(reading: Reading, level: Rank) -> tuple[int, int]:
    """Return a key that orders plays of one kind, with all bombs above them."""
    by_face = reading.kind in _BY_FACE
    return bomb_tier(reading), 2 * reading.rank if by_face else power(reading.rank, level)


def beats(reading: Reading, top: Reading, level: Rank) -> bool:
    """Say whether `reading` beats `top` (压牌): as a higher play of its kind, or as a bomb."""
    comparable = reading.kind is top.kind or bomb_tier(reading) > 0
    return comparable and height(reading, level) > height(top, level)


@lru_cache(maxsize=1024)
def readings(cards: Cards, level: Rank) -> tuple[Reading, ...]:
    """Return every reading of `cards`, strongest first, or () if they are no play."""
    if not 0 < len(cards) <= LARGEST_PLAY:
        return ()
    natural = [card for card in cards if not is_wild(card, level)]
    # Wildcards can always take the others' suit. They can leave it unless all are hearts.
    flush = len({card.suit for card in natural}) == 1
    mixed = len({card.suit for card in cards}) > 1
    ranks = tuple(sorted(card.rank for card in natural))
    return _readings(ranks, len(cards), level, flush, mixed)


def completions(cards: Cards, unseen: int, level: Rank) -> tuple[Reading, ...]:
    """Return the readings that `cards` could have together with `unseen` unknown cards.

    Only one unknown card is tried. With more, the answer is ().
    """
    if not unseen:
        return readings(cards, level)
    return _with_one_more(tuple(sorted(cards)), level) if unseen == 1 and cards else ()


@lru_cache(maxsize=1024)
def _with_one_more(cards: Cards, level: Rank) -> tuple[Reading, ...]:
    found = {reading for card in FACES for reading in readings((*cards, card), level)}
    return tuple(sorted(found, key=lambda r: (height(r, level), r.kind), reverse=True))


def legal_readings(cards: Cards, level: Rank, top: Reading | None) -> tuple[Reading, ...]:
    """Return the readings of `cards` that beat `top`, or all of them for a lead."""
    return tuple(r for r in readings(cards, level) if top is None or beats(r, top, level))


@lru_cache(maxsize=8192)
def _readings(
    ranks: tuple[Rank, ...], size: int, level: Rank, flush: bool, mixed: bool
) -> tuple[Reading, ...]:
    """Return the readings of `size` cards: `ranks`, and wildcards for the rest.

    `flush` says that the cards can count as one suit, and `mixed` that they can count as several.
    """
    counts = Counter(ranks)
    found = [*_sets(counts, size, level), *_full_houses(counts, size)]
    for run in _runs(counts, size):
        if run.kind is PlayKind.STRAIGHT and flush:
            found.append(Reading(PlayKind.STRAIGHT_FLUSH, run.rank, size))
        if run.kind is not PlayKind.STRAIGHT or mixed:
            found.append(run)
    # A plate is the rarer shape, so it comes before the tubes of the same cards.
    found.sort(
        key=lambda r: (bomb_tier(r), r.kind is PlayKind.PLATE, height(r, level)), reverse=True
    )
    return tuple(found)


def _sets(counts: Counter[Rank], size: int, level: Rank) -> Iterator[Reading]:
    """Yield the single, pair, triple or bomb that these ranks make with their wildcards."""
    if size == 4 and all(counts[joker] == 2 for joker in JOKERS):
        yield Reading(PlayKind.JOKER_BOMB, Rank.BIG_JOKER, size)
    elif len(counts) <= 1:
        rank = next(iter(counts), level)
        if rank not in JOKERS or counts[rank] == size:
            yield Reading(_SETS.get(size, PlayKind.BOMB), rank, size)


def _full_houses(counts: Counter[Rank], size: int) -> Iterator[Reading]:
    """Yield each full house (三带二) that these ranks make with their wildcards."""
    if size != 5 or len(counts) > 2:
        return
    for triple in counts:
        pair = next((rank for rank in counts if rank is not triple), None)
        pair_fits = pair is None or counts[pair] == 2 or (counts[pair] == 1 and pair not in JOKERS)
        if triple not in JOKERS and counts[triple] <= 3 and pair_fits:
            yield Reading(PlayKind.FULL_HOUSE, triple, size)


def _runs(counts: Counter[Rank], size: int) -> Iterator[Reading]:
    """Yield each straight, tube or plate that these ranks make with their wildcards."""
    for kind, (span, each) in RUNS.items():
        if span * each == size and max(counts.values()) <= each:
            for run in runs_of(span):
                if all(rank in run for rank in counts):
                    yield Reading(kind, run[-1], size)
