"""One identity for each physical card on the table, kept while it is covered or pushed about."""

import cmath
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from vision.bumps import Bump
from vision.indices import Index
from vision.names import JOKERS, PACK
from vision.pairing import could_share_a_card
from vision.pixels import Point
from vision.sightings import Sighting

SAME_SPOT, SAME_CARD = 0.3, 0.75
"""In index heights: between two sights of one corner, and of one card by its other corner."""
NUDGED, PUSHED = 1.5, 8.0
"""In index heights: how far a card moves when its fan is straightened, and to make room."""
SAME_ANGLE = 0.09
MOVED_WITHIN, LATELY, REMEMBERED = 0.8, 2.5, 30.0
"""In seconds since a card left: it may be this one moved, it might be, it may yet come back."""
PLAIN, MOVED_ALONE, PERHAPS_MOVED, AMONG_NEW = 0.999, 0.1, 0.75, 0.55
"""The chance that a card is new: as a rule, and where one like it has just left its place."""


@dataclass(eq=False)
class Track:
    number: int
    sighting: Sighting
    laid_at: float
    corners: list[Index] = field(default_factory=list)
    gone_at: float | None = None

    def __post_init__(self) -> None:
        self.corners = self.sighting.indices


# How much of a card's place has changed, from 0 to 1; None where it cannot be seen.
Vacated = Callable[[Track], float | None]


class Identities:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self.lying: list[Track] = []
        self._gone: list[Track] = []

    def remove(self, tracks: Iterable[Track], now: float) -> None:
        for track in list(tracks):
            track.gone_at = now
            self.lying.remove(track)
            self._gone.append(track)
        self._gone = [t for t in self._gone if now - (t.gone_at or now) < REMEMBERED]

    def follow(self, bump: Bump) -> None:
        """The camera has moved, and the cards have not."""

        def moved(index: Index) -> Index:
            return replace(index, at=bump.of(index.at), up=bump.turn * index.up)

        for track in (*self.lying, *self._gone):
            corners = tuple(c._replace(print=moved(c.print)) for c in track.sighting.corners)
            track.sighting = replace(track.sighting, corners=corners)
            track.corners = [moved(index) for index in track.corners]

    def unknown(self, indices: Iterable[Index]) -> tuple[list[Index], set[Track]]:
        """The indices that are no known card's corner, and the cards that the others confirm."""
        fresh, confirmed = [], set()
        corners = [(track, corner) for track in self.lying for corner in track.corners]
        for index in indices:
            near = ((t, c) for t, c in corners if abs(index.at - c.at) <= abs(c.up))
            owners = [track for track, corner in near if _same_corner(index, corner)]
            confirmed |= set(owners[-1:])
            fresh += [] if owners else [index]
        return fresh, confirmed

    def uncovered(self, sighting: Sighting, confirmed: Iterable[Track]) -> Track | None:
        """The known card whose other corners these are."""
        swung = (track for track in confirmed if _has_swung(sighting, track))
        partly_seen = (track for track in self.lying if _is_rest_of(sighting, track))
        track = next(itertools.chain(swung, partly_seen), None)
        if track:
            track.corners = [*track.corners, *sighting.indices]
        return track

    def admit(
        self,
        fan: Sequence[Sighting],
        since: float,
        missing: Iterable[Track],
        vacated: Vacated,
        showing: Sequence[Index] = (),
    ) -> list[tuple[Track, float]]:
        """Take in a fan that came to rest at `since`. `missing` cards were not seen in it,
        and `showing` are the old cards' indices that were.

        Returns the cards that are not known to have merely moved, with the chance that each is new.
        """
        back = {s: t for s in fan for t in self._gone if _in_place(s, t)}
        left = [t for t in self._gone if since - (t.gone_at or 0) < LATELY]
        sources = _paired([s for s in fan if s not in back], [*missing, *left], vacated)
        surely = {s for s, track in sources.items() if _has_just_left(track, since, vacated)}
        # A fan that is nudged or spread covers its own old place, so none is seen to be vacated.
        nudged = {
            s
            for s, track in sources.items()
            if track.gone_at is None and _has_slid(s, track, NUDGED)
        }
        surely |= nudged if len(nudged) > 1 else set()
        slid = {s for s in surely if _has_slid(s, sources[s], PUSHED)}
        clear = [s for s in fan if s not in back and s.presence > 0.9]
        all_moved = len(surely) > 1 and len(surely) >= len(clear) - 1
        moved = surely if all_moved else slid if len(slid) > 1 or len(clear) < 2 else set()
        # A card that was just laid is on top, so no old index shows within its outline.
        moved |= {s for s in nudged if any(s.covers(index.at) for index in showing)}
        admitted = []
        for sighting in fan:
            track = back.get(sighting) or (sources[sighting] if sighting in moved else None)
            if track:
                was_gone = track.gone_at is not None
                self._restore(track, sighting)
                track.laid_at = track.laid_at if sighting in back else since
                admitted += [(track, MOVED_ALONE)] if was_gone else []
                continue
            chance = PERHAPS_MOVED if sighting in sources else PLAIN
            if sighting in surely:
                chance = AMONG_NEW if len(clear) > 1 else MOVED_ALONE
            self.lying.append(Track(next(self._numbers), sighting, since))
            admitted.append((self.lying[-1], chance))
        return admitted

    def _restore(self, track: Track, sighting: Sighting) -> None:
        (self._gone if track in self._gone else self.lying).remove(track)
        track.sighting, track.corners, track.gone_at = sighting, sighting.indices, None
        self.lying.append(track)


def _has_just_left(track: Track, since: float, vacated: Vacated) -> bool:
    return (
        vacated(track) is not None
        if track.gone_at is None
        else since - track.gone_at < MOVED_WITHIN
    )


def _has_slid(sighting: Sighting, track: Track, reach: float) -> bool:
    near = abs(sighting.centre - track.sighting.centre) < reach * sighting.height
    return near and _same_angle(sighting, track.sighting)


def _has_swung(sighting: Sighting, track: Track) -> bool:
    """A card that is turned a little keeps one corner in place, and not the others."""

    def is_near(index: Index, known: Index) -> bool:
        return (
            abs(index.at - known.at) < SAME_CARD * index.height and (index.up / known.up).real > 0
        )

    near = all(any(is_near(index, known) for known in track.corners) for index in sighting.indices)
    return near and len(sighting.corners) < len(track.corners) and _alike(sighting, track.sighting)


def _is_rest_of(sighting: Sighting, track: Track) -> bool:
    """Whether these corners are those of a known card that have not shown before."""
    known, indices = track.sighting, sighting.indices
    if not (_same_angle(sighting, known) and _alike(sighting, known)):
        return False
    # A joker's letters say little of the size of its card.
    reach = SAME_CARD * (3.5 if known.card in JOKERS else 2)
    near = abs(sighting.centre - known.centre) < reach * sighting.height
    if any(corner.right_hand for corner in (*sighting.corners, *known.corners)):
        fitting = all(could_share_a_card(new, old) for new in indices for old in track.corners)
        return near and fitting and len(indices) + len(track.corners) <= 4
    turned = (indices[0].up / known.indices[0].up).real < 0
    return near and turned and len(indices) == len(track.corners) == 1


def _paired(
    sightings: list[Sighting], tracks: list[Track], vacated: Vacated
) -> dict[Sighting, Track]:
    """Each sighting with the nearest card like it that is no longer in its place."""
    pairs = [(s, t) for s in sightings for t in tracks if _alike(s, t.sighting)]
    pairs.sort(
        key=lambda p: (p[0].card != p[1].sighting.card, abs(p[0].centre - p[1].sighting.centre))
    )
    found: dict[Sighting, Track] = {}
    for sighting, track in pairs:
        stayed = track.gone_at is None and vacated(track) == 0
        if not stayed and sighting not in found and track not in found.values():
            found[sighting] = track
    return found


def _same_corner(index: Index, known: Index) -> bool:
    offset = known.local(index.at)
    near = abs(offset.real) < SAME_SPOT and abs(offset.imag) < 1.5 * SAME_SPOT
    if not near or abs(cmath.phase(index.up / known.up)) > 0.3:
        return False
    # A corner that is half covered reads as anything.
    clear = _clarity(index) > 0.95 and known.was_read
    return not clear or _same_print(index.card, known.card) or float(index.odds @ known.odds) > 0.01


def _clarity(index: Index) -> float:
    """The chance that it is a card of the rank that it reads as, whatever the suit."""
    rank = _rank(index.card)
    alike = [_rank(card) == rank for card in PACK]
    return index.presence * float(index.odds[alike].sum())


def _rank(card: str) -> str:
    return "joker" if card in JOKERS else card[1]


def _same_print(one: str, other: str) -> bool:
    return one == other or {one, other} == set(JOKERS)


def _alike(one: Sighting, other: Sighting) -> bool:
    first, second = one.indices[0], other.indices[0]
    if {first.card, second.card} == set(JOKERS) and min(first.odds.max(), second.odds.max()) > 0.95:
        return False
    if one.sure and other.sure:
        return one.card == other.card
    return _same_print(one.card, other.card) or one.card in other.others or other.card in one.others


def _same_angle(one: Sighting, other: Sighting) -> bool:
    turn: Point = (one.indices[0].up / other.indices[0].up) ** 2
    return abs(cmath.phase(turn)) < 2 * SAME_ANGLE


def _in_place(sighting: Sighting, track: Track) -> bool:
    """To the very pixel, so the card was never gone: something table-coloured hid it."""
    gaps = (abs(i.at - c.at) / c.height for i in sighting.indices for c in track.corners)
    return min(gaps) < SAME_SPOT / 3 and _alike(sighting, track.sighting)
