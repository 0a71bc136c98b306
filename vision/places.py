"""Keeps each physical card's identity in one zone, so that leftovers and twins are told apart."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from vision.names import JOKERS
from vision.pixels import Point
from vision.sightings import Sighting

SAME_SPOT, SLIGHT_NUDGE, NUDGE = 0.22, 0.45, 3.0
"""In index heights."""

IsBare = Callable[[Point], bool]


@dataclass(frozen=True, slots=True)
class Seen:
    place: int
    card: str
    sure: bool
    others: tuple[str, ...] = ()


@dataclass(eq=False)
class Track:
    seen: Seen
    sighting: Sighting
    play: int
    """Cards that appeared together share this."""
    corners: tuple[Point, ...]
    """Where its indices have been seen since it last moved, including those now covered."""
    showing: bool = True

    @property
    def landmarks(self) -> list[Point]:
        return [self.sighting.centre, *self.corners]


Matches = dict[Sighting, Track]


class Places:
    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._tracks: list[Track] = []

    def forget_lifted(self, is_bare: IsBare) -> bool:
        """Drop each card in whose place the table shows, and say whether there was one."""
        before = len(self._tracks)
        self._tracks = [t for t in self._tracks if not all(map(is_bare, t.landmarks))]
        return len(self._tracks) < before

    def update(self, sightings: Sequence[Sighting], is_bare: IsBare) -> tuple[Seen, ...]:
        """Take in a settled view. Cards that it lacks are kept for as long as they are covered."""
        matches = _match(sightings, self._tracks, _in_place)
        matches |= self._nudged(sightings, matches, is_bare)
        matches |= _match(*self._unmatched(sightings, matches), _half_covered)
        # With its other corners covered, a known card can look like two.
        doubles = _match(self._unmatched(sightings, matches)[0], list(matches.values()), _a_part)
        for track in self._tracks:
            track.showing = track in matches.values()
        self._tracks = [t for t in self._tracks if t.showing or not any(map(is_bare, t.corners))]
        play = next(self._numbers)
        return tuple(self._follow(s, matches.get(s), play) for s in sightings if s not in doubles)

    def _unmatched(
        self, sightings: Sequence[Sighting], matches: Matches
    ) -> tuple[list[Sighting], list[Track]]:
        missing = [t for t in self._tracks if t.showing and t not in matches.values()]
        return [sighting for sighting in sightings if sighting not in matches], missing

    def _nudged(self, sightings: Sequence[Sighting], matches: Matches, is_bare: IsBare) -> Matches:
        near = _match(*self._unmatched(sightings, matches), _near)
        moved, nudged = set(near.values()), {}
        for sighting, track in near.items():
            slight = min(_gaps(sighting, track)) < SLIGHT_NUDGE
            if slight or self._was_nudged(track, {*matches.values(), *moved}, moved, is_bare):
                nudged[sighting], track.corners = track, ()
        return nudged

    def _was_nudged(
        self, track: Track, found: set[Track], moved: set[Track], is_bare: IsBare
    ) -> bool:
        """Or else a twin was laid over it, or took its place."""
        play = [t for t in self._tracks if t.play == track.play and t.showing]
        tally = Counter(t in found for t in play)
        if tally[False] > tally[True] or tally[False] == tally[True] == 1:
            return False
        if sum(t in moved for t in play) > 1:
            return True
        # A card that moved uncovers some table, and one that was covered does not.
        return any(map(is_bare, [*_edge_points(track.sighting), *track.corners]))

    def _follow(self, sighting: Sighting, track: Track | None, play: int) -> Seen:
        corners = tuple(index.at for index in sighting.indices)
        seen = Seen(0, sighting.card, sighting.sure, sighting.others)
        if track is None:
            track = Track(replace(seen, place=next(self._numbers)), sighting, play, corners)
            self._tracks.append(track)
        # A half-covered leftover keeps the name that it had while it showed.
        if sighting.sure or not track.seen.sure:
            track.seen = replace(seen, place=track.seen.place)
        if len(sighting.corners) >= len(track.corners):
            track.sighting, track.corners = sighting, corners
        return track.seen


def _edge_points(card: Sighting) -> list[Point]:
    """Just inside each corner, where a slight move is enough to show the table."""
    return [card.centre + (corner - card.centre) * 0.93 for corner in card.outline()]


def _match(
    sightings: Sequence[Sighting], tracks: list[Track], fits: Callable[[Sighting, Track], bool]
) -> Matches:
    """Nearest first, and a card in view before one long buried in the same spot."""
    pairs = [
        (sighting, track) for sighting in sightings for track in tracks if fits(sighting, track)
    ]
    pairs.sort(key=lambda pair: statistics.fmean(_gaps(*pair)) + 0.1 * (not pair[1].showing))
    matches: Matches = {}
    for sighting, track in pairs:
        if sighting not in matches and track not in matches.values():
            matches[sighting] = track
    return matches


def _in_place(sighting: Sighting, track: Track) -> bool:
    return _named_alike(sighting, track) and _on_its_corner(sighting, track)


def _near(sighting: Sighting, track: Track) -> bool:
    alike = _named_alike(sighting, track) and _alignment(sighting, track) > 0
    return alike and min(_gaps(sighting, track)) < NUDGE


def _half_covered(sighting: Sighting, track: Track) -> bool:
    return not sighting.sure and _on_its_corner(sighting, track)


def _a_part(sighting: Sighting, track: Track) -> bool:
    return _in_place(sighting, track) or _half_covered(sighting, track)


def _named_alike(sighting: Sighting, track: Track) -> bool:
    seen = track.seen
    if sighting.sure and seen.sure:
        return sighting.card == seen.card
    shared = {sighting.card, *sighting.others} & {seen.card, *seen.others}
    return bool(shared) or {sighting.card, seen.card} == set(JOKERS)


def _on_its_corner(sighting: Sighting, track: Track) -> bool:
    return _alignment(sighting, track) > 0.9 and min(_gaps(sighting, track)) < SAME_SPOT


def _alignment(sighting: Sighting, track: Track) -> float:
    """1 if they lie the same way or half turned, and -1 if crosswise."""
    turn = (sighting.indices[0].up / track.sighting.indices[0].up) ** 2
    return turn.real / abs(turn)


def _gaps(sighting: Sighting, track: Track) -> list[float]:
    """From each index to the nearest of the track's, in index heights."""
    gaps = ([abs(index.at - corner) for corner in track.corners] for index in sighting.indices)
    return [min(each, default=math.inf) / sighting.height for each in gaps]
