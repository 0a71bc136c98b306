"""What a set of cards can count as, and what beats what."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from controller.rules.cards import FACES, JOKERS, LEVELS, Card, Cards, Rank, Suit
from controller.rules.moves import PlayKind, Reading

LARGEST_PLAY = 10
# Each run's kind, with how many ranks it spans and how many cards it takes of each.
RUNS = {PlayKind.PLATE: (2, 3), PlayKind.TUBE: (3, 2), PlayKind.STRAIGHT: (5, 1)}
_RUN_ORDER = (Rank.ACE, *LEVELS)
_BY_FACE = (*RUNS, PlayKind.STRAIGHT_FLUSH)
_SETS = {1: PlayKind.SINGLE, 2: PlayKind.PAIR, 3: PlayKind.TRIPLE}


def is_wild(card: Card, level: Rank) -> bool:
    """百搭, 逢人配: a heart of the level rank."""
    return card.rank is level and card.suit is Suit.HEARTS


def power(rank: Rank, level: Rank) -> int:
    """The level rank sits between the ace and the little joker."""
    return 2 * Rank.ACE + 1 if rank is level else 2 * rank


def runs_of(span: int) -> list[tuple[Rank, ...]]:
    return [_RUN_ORDER[start : start + span] for start in range(len(_RUN_ORDER) - span + 1)]


def run_of(reading: Reading) -> tuple[Rank, ...]:
    """The rank of each card of a run, from the lowest. None for any other play."""
    if reading.kind not in _BY_FACE:
        return ()
    span, each = RUNS.get(reading.kind, RUNS[PlayKind.STRAIGHT])
    return tuple(
        r for run in runs_of(span) if run[-1] is reading.rank for r in run for _ in range(each)
    )


def as_laid(cards: Cards, reading: Reading | None, level: Rank) -> Cards:
    """In the order that players lay them, with each wildcard in the gap that it fills."""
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
    """0 for an ordinary play; then 4 < 5 < straight flush < 6 < ... < 10 < jokers."""
    match reading.kind:
        case PlayKind.BOMB:
            return 2 * reading.size
        case PlayKind.STRAIGHT_FLUSH:
            return 2 * reading.size + 1
        case PlayKind.JOKER_BOMB:
            return 2 * LARGEST_PLAY + 1
    return 0


def height(reading: Reading, level: Rank) -> tuple[int, int]:
    by_face = reading.kind in _BY_FACE
    return bomb_tier(reading), 2 * reading.rank if by_face else power(reading.rank, level)


def beats(reading: Reading, top: Reading, level: Rank) -> bool:
    comparable = reading.kind is top.kind or bomb_tier(reading) > 0
    return comparable and height(reading, level) > height(top, level)


@lru_cache(maxsize=1024)
def readings(cards: Cards, level: Rank) -> tuple[Reading, ...]:
    """Every reading of `cards`, strongest first; none if they are no play."""
    if not 0 < len(cards) <= LARGEST_PLAY:
        return ()
    natural = [card for card in cards if not is_wild(card, level)]
    # Wildcards can always take the others' suit. They can leave it unless all are hearts.
    flush = len({card.suit for card in natural}) == 1
    mixed = len({card.suit for card in cards}) > 1
    ranks = tuple(sorted(card.rank for card in natural))
    return _readings(ranks, len(cards), level, flush, mixed)


def completions(cards: Cards, unseen: int, level: Rank) -> tuple[Reading, ...]:
    """The readings that `cards` could have with `unseen` more, of which there may be one."""
    if not unseen:
        return readings(cards, level)
    return _with_one_more(tuple(sorted(cards)), level) if unseen == 1 and cards else ()


@lru_cache(maxsize=1024)
def _with_one_more(cards: Cards, level: Rank) -> tuple[Reading, ...]:
    found = {reading for card in FACES for reading in readings((*cards, card), level)}
    return tuple(sorted(found, key=lambda r: (height(r, level), r.kind), reverse=True))


def legal_readings(cards: Cards, level: Rank, top: Reading | None) -> tuple[Reading, ...]:
    return tuple(r for r in readings(cards, level) if top is None or beats(r, top, level))


@lru_cache(maxsize=8192)
def _readings(
    ranks: tuple[Rank, ...], size: int, level: Rank, flush: bool, mixed: bool
) -> tuple[Reading, ...]:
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
    if size == 4 and all(counts[joker] == 2 for joker in JOKERS):
        yield Reading(PlayKind.JOKER_BOMB, Rank.BIG_JOKER, size)
    elif len(counts) <= 1:
        rank = next(iter(counts), level)
        if rank not in JOKERS or counts[rank] == size:
            yield Reading(_SETS.get(size, PlayKind.BOMB), rank, size)


def _full_houses(counts: Counter[Rank], size: int) -> Iterator[Reading]:
    if size != 5 or len(counts) > 2:
        return
    for triple in counts:
        pair = next((rank for rank in counts if rank is not triple), None)
        pair_fits = pair is None or counts[pair] == 2 or (counts[pair] == 1 and pair not in JOKERS)
        if triple not in JOKERS and counts[triple] <= 3 and pair_fits:
            yield Reading(PlayKind.FULL_HOUSE, triple, size)


def _runs(counts: Counter[Rank], size: int) -> Iterator[Reading]:
    for kind, (span, each) in RUNS.items():
        if span * each == size and max(counts.values()) <= each:
            for run in runs_of(span):
                if all(rank in run for rank in counts):
                    yield Reading(kind, run[-1], size)
