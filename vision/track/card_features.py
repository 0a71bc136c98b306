"""Describes cards and their surroundings in numbers, as features for the classifiers.

Lengths are in index heights, and times in seconds. Each feature's name is a key in `chances.json`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.classifiers import EPSILON, NEVER, logit, sigmoid
from vision.detect.cards import LIKELY, POSSIBLE, SURE, DetectedCard, covers
from vision.detect.network_spec import SegmentClass
from vision.detect.patches import rank_chance, same_rank
from vision.pixels import Floats
from vision.track.snapshot import Snapshot

FeatureColumns = dict[str, Floats]
"""Features by name, each with a value for every card or pair of cards."""

LATELY, LONG_AGO, NEARBY = 2.0, 20.0, 4
"""The scales of what counts as recent and as old in seconds, and as near in index heights."""
INSIDE = 0.85
"""A share of a card's size, within which a point surely lies on it."""
BODY = 0.7 * np.array([0, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j, 1j, -1j])
"""A pattern of points on a card, for `CardPositions.points`."""
_RING = np.exp(2j * np.pi * np.arange(12) / 12)
_OUTLINE = np.concatenate([BODY, 1.2 * _RING])


@dataclass(frozen=True)
class CardPositions:
    """Where some cards lie, as arrays."""

    centre: Floats
    up: Floats
    half_size: Floats
    corner: Floats
    """The place of each card's clearest patch."""
    odds: Floats

    @staticmethod
    def of(cards: Sequence[DetectedCard]) -> "CardPositions":
        rows = [(card.centre, card.up, card.half_size, card.patches[0].at) for card in cards]
        odds = np.array([card.odds for card in cards]).reshape(len(cards), -1 if cards else 54)
        return CardPositions(*np.array(rows, complex).reshape(-1, 4).T, odds)  # type: ignore[call-arg]

    @property
    def height(self) -> Floats:
        return np.asarray(abs(self.up))

    def covers(self, points: Floats, size: float = 1) -> Floats:
        """Return for each card and each point whether the card, scaled by `size`, covers it."""
        return covers(self.centre, self.up, self.half_size * size, points)

    def points(self, pattern: Floats) -> Floats:
        """Return places on and round each card. In the pattern, 1 is the card's edge."""
        half = self.half_size[:, None]
        local = pattern.real * half.real + 1j * pattern.imag * half.imag
        return np.asarray(self.centre[:, None] + local * self.up[:, None] * 1j)

    def apart(self, other: "CardPositions") -> Floats:
        """Return the distance from each card to each of the others, in index heights."""
        return np.asarray(abs(other.centre - self.centre[:, None]) / self.height[:, None])

    def turn(self, other: "CardPositions") -> Floats:
        """Return the sine of the angle between each two cards, which look alike either way up."""
        return np.asarray(abs(np.sin(np.angle(other.up / self.up[:, None]))))

    def fanned_with(self, other: "CardPositions") -> Floats:
        """Return how nearly each two cards lie side by side and parallel, as in a fan."""
        offset = (other.centre - self.centre[:, None]) / (self.up[:, None] * 1j)
        misfit = abs(offset.real) / NEARBY + offset.imag**2 + (NEARBY * self.turn(other)) ** 2
        return np.asarray(np.exp(-misfit))


def age(seconds: Floats) -> Floats:
    """Return a duration on the logarithmic scale that the classifiers take."""
    return np.asarray(np.log(np.clip(seconds, 0, LONG_AGO) + 0.1))


def still_for(layout: CardPositions, snapshot: Snapshot) -> Floats:
    """Return the seconds since the picture last moved at each card's clearest corner."""
    return np.asarray(snapshot.at - snapshot.moved_at[snapshot.grid.cells(layout.corner)])


def unsettled(layout: CardPositions, snapshot: Snapshot) -> Floats:
    """Return which cards have a hand, some motion or an unread change on or round them."""
    cells = snapshot.grid.cells(layout.points(np.concatenate([BODY, _RING, 1.5 * _RING])))
    moving = snapshot.moved_at[cells] >= snapshot.at
    hand = snapshot.segments[(*cells, SegmentClass.HAND)] > LIKELY
    return np.asarray((moving | hand | snapshot.stale[cells]).any(axis=1))


def of_places(
    layout: CardPositions, snapshot: Snapshot, longest: float = LONG_AGO
) -> FeatureColumns:
    """Describe what shows at each card's clearest corner, over its body, and round it.

    Time at rest is counted only up to `longest` seconds.
    """
    features: FeatureColumns = {}
    places = {
        "corner": layout.corner[:, None],
        "body": layout.points(BODY),
        "rim": layout.points(1.5 * _RING),
    }
    for place, points in places.items():
        cells = snapshot.grid.cells(points)
        segments = snapshot.segments[cells].mean(axis=1)
        resting = np.minimum(snapshot.at - snapshot.moved_at[cells], longest)
        features |= {
            f"{place} lying": segments[:, SegmentClass.LYING],
            f"{place} held": segments[:, SegmentClass.HELD],
            f"{place} hand": segments[:, SegmentClass.HAND],
            f"{place} stale": snapshot.stale[cells].mean(axis=1),
            f"{place} still for": age(resting).mean(axis=1),
        }
    return features


def of_cards(
    cards: Sequence[DetectedCard], layout: CardPositions, snapshot: Snapshot
) -> FeatureColumns:
    """Describe how each card was read, and how much it resembles one in a hand."""
    grid, body = snapshot.grid, snapshot.grid.cells(layout.points(BODY))
    lying, held = (
        snapshot.segments[(*body, kind)].sum(axis=1)
        for kind in (SegmentClass.LYING, SegmentClass.HELD)
    )
    # A fan may be wide, with the hand that holds it at its far end.
    wide = grid.cells(layout.points(np.concatenate([size * _RING for size in (0.7, 1.5, 2.3)])))
    maps = snapshot.segments, snapshot.segments_lately, snapshot.segments_usually
    around, lately, usually = (segments[wide].mean(axis=1) for segments in maps)
    outward = grid.outward(layout.centre)
    held_area = (
        np.square(snapshot.segments_usually[..., SegmentClass.HELD]).sum() * snapshot.cell_area
    )
    return {
        "presence": logit([card.presence for card in cards]),
        "rank": logit(rank_chance(layout.odds)),
        "joker": layout.odds[:, -2:].sum(axis=1),
        "has no index": np.array([not card.indices for card in cards]),
        "both ends": np.array([card.shows_both_ends for card in cards]),
        "size": np.log(layout.height / snapshot.index_height),
        "lying rather than held": logit(lying / (lying + held + EPSILON)),
        "held lately": lately[:, SegmentClass.HELD],
        "hand lately": lately[:, SegmentClass.HAND],
        "held round it": around[:, SegmentClass.HELD],
        "hand round it": around[:, SegmentClass.HAND],
        "towards an edge": np.maximum(abs(outward.real), abs(outward.imag)),
        "held anywhere usually": np.full(len(cards), np.log1p(held_area)),
        "held usually": usually[:, SegmentClass.HELD],
        "hand usually": usually[:, SegmentClass.HAND],
        "body held usually": snapshot.segments_usually[(*body, SegmentClass.HELD)].mean(axis=1),
        "body bare lately": snapshot.segments_lately[(*body, SegmentClass.OTHER)].mean(axis=1),
    }


def of_edges(layout: CardPositions, snapshot: Snapshot) -> FeatureColumns:
    """Describe how much the picture's edge cuts off. The hand of a held card may be beyond it."""
    grid = snapshot.grid
    return {
        "cut off": (grid.depth(layout.points(_OUTLINE)) < 0).mean(axis=1),
        "centre from the edge": np.tanh(grid.depth(layout.centre) / layout.height / NEARBY),
        "corner from the edge": np.tanh(grid.depth(layout.corner) / layout.height / NEARBY),
    }


def of_shapes(layout: CardPositions, known: CardPositions) -> FeatureColumns:
    """Compare each card's shape with that of the known cards. A held card is seen at a slant."""
    lain = (known if len(known.up) else layout).half_size
    return {
        "wider": np.log(layout.half_size.real / np.median(lain.real)),
        "longer": np.log(layout.half_size.imag / np.median(lain.imag)),
        "cards have lain": np.full(len(layout.up), np.tanh(len(known.up) / NEARBY)),
    }


def of_mates(layout: CardPositions, snapshot: Snapshot, own: FeatureColumns) -> FeatureColumns:
    """Average some of the cards' `own` features over each card and its mates, the cards near it."""
    near = np.exp(-layout.apart(layout) / NEARBY)
    features = {
        "cut off": own["cut off"],
        "wider": own["wider"],
        "longer": own["longer"],
        "larger": own["size"],
        "held": own["body held"],
        "still for": age(np.minimum(still_for(layout, snapshot), 1)),
    }
    return {f"mates {name}": near @ cue / near.sum(axis=1) for name, cue in features.items()}


def of_blobs(layout: CardPositions, snapshot: Snapshot) -> FeatureColumns:
    """Describe all that is joined to each card with no bare table between.

    A held card is joined to a hand, and by its arm to the edge of the picture.
    """
    features: FeatureColumns = {}
    segments, cells = snapshot.segments, snapshot.grid.cells(layout.corner)
    for name, bare in (("surely", LIKELY), ("maybe", SURE)):
        covered = segments[..., SegmentClass.OTHER] < bare
        covered[cells] = True
        blobs = np.asarray(cv2.connectedComponents(covered.view(np.uint8))[1], int)
        own, rim = blobs[cells], np.concatenate([blobs[0], blobs[-1], blobs[:, 0], blobs[:, -1]])
        lying, held, hand = (
            np.bincount(blobs.ravel(), segments[..., kind].ravel())[own] * snapshot.cell_area
            for kind in (SegmentClass.LYING, SegmentClass.HELD, SegmentClass.HAND)
        )
        features |= {
            f"{name} joined to an edge": np.isin(own, rim),
            f"{name} joined to a hand": np.log1p(hand),
            f"{name} joined to held cards": np.log1p(held),
            f"{name} joined to lying cards": np.log1p(lying),
        }
    return features


def of_company(
    cards: CardPositions, known: CardPositions, missing: Floats, seen: Floats, new: Floats
) -> FeatureColumns:
    """Describe the other cards round each card: the known cards, and its newly seen mates.

    For each known card, `missing` says whether it no longer shows, `seen` how lately it showed, and
    `new` how lately it was laid.
    """
    agreement = cards.odds @ known.odds.T * missing
    in_place = agreement * np.exp(-((2 * cards.apart(known)) ** 2))
    arrived, twinless = (1 - each.max(axis=1, initial=0) for each in (in_place, agreement))
    moved = arrived * (agreement * seen).max(axis=1, initial=0)
    others = ~np.eye(len(arrived), dtype=bool)
    mates, fanned = np.exp(-cards.apart(cards) / NEARBY) * others, cards.fanned_with(cards) * others
    under, well_under = (
        cards.covers(known.corner, size) @ (~missing * 1.0)
        + (cards.covers(cards.corner, size) @ (1 - arrived)) * arrived
        for size in (INSIDE, INSIDE**3)
    )
    vanished = seen * missing * (1 - agreement.max(axis=0))
    return {
        "arrived": arrived,
        "known cards show within it": np.minimum(under, 2),
        "known cards show well within it": np.minimum(well_under, 2),
        "known cards hidden by it": np.log1p(cards.covers(known.corner) @ vanished),
        "mates": np.log1p(mates @ arrived),
        "fanned with mates on top": np.log1p(fanned @ (arrived * (under < LIKELY))),
        "mates of its rank": np.log1p((mates * same_rank(cards.odds, cards.odds)) @ arrived),
        "mates with no twin": np.log1p(mates @ twinless),
        "mates that showed elsewhere": np.log1p(mates @ moved),
        "fanned with mates with no twin": np.log1p(fanned @ twinless),
        "fanned with mates that showed elsewhere": np.log1p(fanned @ moved),
        "fanned with cards just laid": np.log1p(cards.fanned_with(known) @ (new * ~missing)),
        "cards just laid have vanished": np.log1p(
            np.exp(-cards.apart(known) / NEARBY) @ (new * missing)
        ),
    }


def of_matches(
    links: Floats, matches: dict[int, int], layout: CardPositions, arrived: Floats
) -> FeatureColumns:
    """Describe how surely each card, and its mates, were matched to known cards."""
    matched = np.full(len(links), NEVER)
    matched[list(matches)] = links[list(matches), list(matches.values())]
    mates = np.exp(-layout.apart(layout) / NEARBY) * arrived * ~np.eye(len(links), dtype=bool)
    return {
        "best link": links.max(axis=1, initial=NEVER),
        "matched link": matched,
        "matched mates": np.log1p(mates @ sigmoid(matched)),
        "unmatched mates": np.log1p(mates @ sigmoid(-matched)),
    }


def of_clearing(layout: CardPositions, snapshot: Snapshot) -> FeatureColumns:
    """Describe how much table has just been uncovered.

    Laying new cards uncovers none, but moving old cards does.
    """
    now, cell = snapshot.segments, snapshot.grid.cell
    bared = snapshot.segments_lately[..., SegmentClass.LYING] * (
        now[..., SegmentClass.OTHER] + now[..., SegmentClass.BACK] > SURE
    )
    rows, columns = np.nonzero(bared > POSSIBLE)
    area = bared[rows, columns] * snapshot.cell_area
    apart = abs(snapshot.grid.origin + (columns + 1j * rows) * cell - layout.centre[:, None])
    return {
        "bared nearby": np.log1p(np.exp(-apart / snapshot.index_height / NEARBY) @ area),
        "bared anywhere": np.full(len(apart), np.log1p(area.sum())),
    }


def of_links(
    cards: Sequence[DetectedCard],
    now: CardPositions,
    then: Sequence[DetectedCard],
    before: CardPositions,
    pairs: tuple[Floats, Floats],
) -> FeatureColumns:
    """Describe, for each pair of a card and a known card, the move from the one to the other."""
    first, second = pairs
    agreement = (now.odds[first] * before.odds[second]).sum(axis=1)
    direction = (now.centre[first] - before.centre[second]) / now.height[first]
    nearest = [
        min(
            abs(a.at - b.at) + abs(a.up - b.up)
            for a in cards[one].patches
            for b in then[other].patches
        )
        for one, other in zip(first, second, strict=True)
    ]
    others = (first != first[:, None]) & (second != second[:, None])
    alike = (
        others
        * agreement
        * (1 - np.exp(-4 * abs(direction) ** 2))
        * np.exp(-abs(direction - direction[:, None]) / 2)
    )
    return {
        "agreement": logit(agreement),
        "both jokers": now.odds[first, -2:].sum(axis=1) * before.odds[second, -2:].sum(axis=1),
        "either has no index": np.array(
            [not (cards[a].indices and then[b].indices) for a, b in zip(*pairs, strict=True)]
        ),
        "known rank": logit(rank_chance(before.odds))[second],
        "moved": np.log(abs(direction) + 0.1),
        "nearest corner": np.log(np.array(nearest) / now.height[first] + 0.1),
        "turned": now.turn(before)[pairs],
        "others moved alike": np.log1p(alike.sum(axis=1)),
    }


def of_neighbours(
    layout: CardPositions, new: Floats, seats: Floats, pairs: tuple[Floats, Floats]
) -> FeatureColumns:
    """Describe how much each pair of cards lies like two cards of one fan."""
    first, second = pairs
    offset = (layout.centre[second] - layout.centre[first]) / (layout.up[first] * 1j)
    apart = layout.apart(layout)
    # A long fan's two ends are joined by the cards between them.
    steps = apart + 2 * layout.turn(layout)
    for middle in range(len(steps)):
        steps = np.minimum(steps, np.maximum(steps[:, middle, None], steps[middle]))
    return {
        "across": np.log1p(abs(offset.real)),
        "along": np.log1p(abs(offset.imag)),
        "turned": layout.turn(layout)[pairs],
        "widest step between": np.log1p(steps[pairs]),
        "least new": np.minimum(new[first], new[second]),
        "most new": np.maximum(new[first], new[second]),
        "same seat": logit((seats[first] * seats[second]).sum(axis=1)),
    }
