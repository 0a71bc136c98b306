"""Every shape of play as a row of numbers, and hands as counts by suit and slot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from controller.bots.network import Array
from controller.rules.cards import JOKERS, LEVELS, Card, Cards, Rank, Suit
from controller.rules.guandan.readings import LARGEST_PLAY, RUNS, height, is_wild, power, runs_of
from controller.rules.moves import Action, Play, PlayKind, Reading

# A hand is a grid of suits by slots: one slot a rank, then one for the wildcards.
# Jokers and wildcards sit in the first suit's row.
SUITS, RANKS, KINDS = tuple(Suit), tuple(Rank), tuple(PlayKind)
FACE_SLOTS, WILD = len(LEVELS), len(RANKS)
SLOTS = WILD + 1
SETS = (PlayKind.SINGLE, PlayKind.PAIR, PlayKind.TRIPLE)
ORDINARY_KINDS = KINDS.index(PlayKind.BOMB)
# More wildcards than anybody holds.
IMPOSSIBLE = 9


@dataclass(frozen=True, slots=True)
class PlayShape:
    """A reading and the ranks that it takes. Only a straight flush names a suit."""

    reading: Reading
    ranks: tuple[Rank, ...]
    suit: Suit | None = None


def _shape(
    kind: PlayKind, rank: Rank, ranks: tuple[Rank, ...], suit: Suit | None = None
) -> PlayShape:
    return PlayShape(Reading(kind, rank, len(ranks)), ranks, suit)


def _shapes() -> Iterator[PlayShape]:
    for size, kind in enumerate(SETS, 1):
        yield from (_shape(kind, r, (r,) * size) for r in (RANKS if size < 3 else LEVELS))
    for kind, (span, each) in RUNS.items():
        yield from (_shape(kind, run[-1], run * each) for run in runs_of(span))
    for triple in LEVELS:
        pairs = (pair for pair in RANKS if pair is not triple)
        yield from (_shape(PlayKind.FULL_HOUSE, triple, (triple,) * 3 + (p, p)) for p in pairs)
    for size in range(4, LARGEST_PLAY + 1):
        yield from (_shape(PlayKind.BOMB, rank, (rank,) * size) for rank in LEVELS)
    for suit in SUITS:
        yield from (_shape(PlayKind.STRAIGHT_FLUSH, run[-1], run, suit) for run in runs_of(5))
    yield _shape(PlayKind.JOKER_BOMB, Rank.BIG_JOKER, JOKERS * 2)


SHAPES = tuple(_shapes())
# One row more than there are shapes: a pass, or on top of a trick, nothing to beat.
PASS = len(SHAPES)
SHAPE_OF = {shape.reading: index for index, shape in enumerate(SHAPES)}
_FULL_HOUSE_OF = {
    (shape.ranks[0], shape.ranks[-1]): index
    for index, shape in enumerate(SHAPES)
    if shape.reading.kind is PlayKind.FULL_HOUSE
}
KIND = np.array([*(KINDS.index(shape.reading.kind) for shape in SHAPES), len(KINDS)])
NEED = np.zeros((PASS + 1, SLOTS), np.int8)
NEED[:PASS, :WILD] = [[shape.ranks.count(rank) for rank in RANKS] for shape in SHAPES]
SIZE = NEED.sum(axis=1)
IS_BOMB = (KIND >= ORDINARY_KINDS) & (SIZE > 0)


def of_kinds(*kinds: PlayKind) -> Array:
    return np.flatnonzero(np.isin(KIND, [KINDS.index(kind) for kind in kinds]))


FLUSHES = of_kinds(PlayKind.STRAIGHT_FLUSH)
# The very cards that each straight flush takes; zeros for every other shape.
FLUSH_GRID = np.zeros((PASS + 1, len(SUITS), SLOTS), np.int8)
FLUSH_GRID[FLUSHES, [SUITS.index(SHAPES[i].suit) for i in FLUSHES]] = NEED[FLUSHES]
FLUSH_CARDS = FLUSH_GRID[FLUSHES].reshape(len(FLUSHES), -1).astype(np.float32)


def place(card: Card, level: Rank) -> tuple[int, int]:
    if is_wild(card, level):
        return 0, WILD
    return SUITS.index(card.suit) if card.suit else 0, card.rank - Rank.TWO


def shape_of(action: Action, level: Rank) -> int:
    """Return the action's shape, or `PASS` if it has no reading."""
    if not (isinstance(action, Play) and (reading := action.reading)):
        return PASS
    if reading.kind is not PlayKind.FULL_HOUSE:
        return SHAPE_OF[reading]
    # A full house's reading does not say which pair it has.
    others = (card for card in action.cards if card.rank is not reading.rank)
    pair = next((card.rank for card in others if not is_wild(card, level)), level)
    return _FULL_HOUSE_OF.get((reading.rank, pair), SHAPE_OF[reading])


def grid_of(cards: Cards, level: Rank) -> Array:
    grid = np.zeros((len(SUITS), SLOTS), np.int8)
    for card in cards:
        grid[place(card, level)] += 1
    return grid


def cards_in(grid: Array, level: Rank) -> Cards:
    def card_at(suit: int, slot: int) -> Card:
        if slot == WILD:
            return Card.of(level, Suit.HEARTS)
        return Card.of(RANKS[slot], SUITS[suit] if slot < FACE_SLOTS else None)

    held = ((suit, slot) for slot, suit in np.argwhere(grid.T))
    return tuple(card_at(*at) for at in held for _ in range(grid[at]))


def by_slot(grids: Array) -> Array:
    return np.asarray(grids[:, 0] + grids[:, 1] + grids[:, 2] + grids[:, 3])


def flush_gaps(grids: Array) -> Array:
    """The wildcards that each straight flush would take from each hand."""
    return np.asarray((grids == 0).reshape(len(grids), -1).astype(np.float32) @ FLUSH_CARDS.T)


class ShapeRanking:
    """How the shapes rank at one level."""

    def __init__(self, level: Rank) -> None:
        self.level = level
        ranked = sorted(RANKS, key=lambda rank: power(rank, level))
        self.power = np.array([ranked.index(rank) for rank in RANKS])
        heights = np.array([*(height(shape.reading, level) for shape in SHAPES), (0, 0)])
        self.tier, self.height = (heights / heights.max(axis=0)).astype(np.float32).T
        order_key = heights @ (heights.max() + 1, 1)
        # beats[top, shape]: whether `shape` may be played on `top`.
        self.beats = (order_key > order_key[:, None]) & (IS_BOMB | np.equal.outer(KIND, KIND))
        self.beats[:, PASS] = True
        self.beats[PASS] = SIZE > 0
        self._gap_costs = self._costs_of_gaps()

    def _costs_of_gaps(self) -> Array:
        """By slot, copy and shape: the wildcards that it takes to do without that copy."""
        costs = (NEED.T[:, None] > np.arange(LARGEST_PLAY)[:, None]).astype(np.float32)
        costs[FACE_SLOTS:] *= IMPOSSIBLE
        # Wildcards by themselves count only as level cards.
        others = np.flatnonzero([rank is not self.level for rank in LEVELS])
        costs[others[:, None], 0, of_kinds(*SETS, PlayKind.FULL_HOUSE)] *= IMPOSSIBLE
        return costs.reshape(-1, PASS + 1)

    def held(self, grids: Array) -> Array:
        """Which shapes each hand can make."""
        counts = by_slot(grids)
        missing = (counts[:, :, None] <= np.arange(LARGEST_PLAY)).reshape(len(grids), -1)
        gaps = missing.astype(np.float32) @ self._gap_costs
        gaps[:, FLUSHES] = flush_gaps(grids)
        return np.asarray(gaps <= counts[:, WILD:])


@cache
def ranking_at(level: Rank) -> ShapeRanking:
    return ShapeRanking(level)


def cards_taken(grids: Array, owner: Array, shapes: Array) -> Array:
    """The cards for each shape out of `grids[owner]`, sparing likely straight flushes."""
    flush_chance = (0.1 ** flush_gaps(grids) @ FLUSH_CARDS).reshape(grids.shape)
    # A card whose twin stays behind is cheap. The suit breaks ties.
    keep_value = np.round(flush_chance * np.where(grids > 1, 1e3, 1e5)).astype(np.int32)
    order = keep_value * len(SUITS) + np.arange(len(SUITS))[:, None]
    cheaper = ((order[:, None] < order[:, :, None]) * grids[:, None]).sum(axis=2, dtype=np.int8)
    wanted = np.maximum(NEED[shapes][:, None] - cheaper[owner], 0)
    flush = KIND[shapes] == KINDS.index(PlayKind.STRAIGHT_FLUSH)
    wanted[flush] = FLUSH_GRID[shapes[flush]]
    taken: Array = np.minimum(wanted, grids[owner])
    taken[:, 0, WILD] = SIZE[shapes] - by_slot(taken).sum(axis=1)
    return taken
