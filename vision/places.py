"""Keeps each physical card's identity in one zone, so that leftovers and twins are told apart."""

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
        matches = self._match(sightings, self._tracks, SAME_SPOT)
        # With its other corners covered, a known card can look like two.
        spare = [s for s in sightings if s not in matches]
        doubles = self._match(spare, list(matches.values()), SAME_SPOT)
        sightings = [s for s in sightings if s not in doubles]
        loose = [s for s in spare if s not in doubles]
        missing = [t for t in self._tracks if t.showing and t not in matches.values()]
        nudged = self._match(loose, missing, NUDGE)
        found = {*matches.values(), *nudged.values()}
        for sighting, track in nudged.items():
            slight = _distance(sighting, track) < SLIGHT_NUDGE
            if self._was_nudged(track, found, set(nudged.values()), is_bare) or slight:
                matches[sighting], track.corners = track, ()
        for track in self._tracks:
            track.showing = track in matches.values()
        self._tracks = [t for t in self._tracks if t.showing or not any(map(is_bare, t.corners))]
        play = next(self._numbers)
        return tuple(self._follow(s, matches.get(s), play) for s in sightings)

    def _match(
        self, sightings: Sequence[Sighting], tracks: list[Track], reach: float
    ) -> dict[Sighting, Track]:
        """Nearest first, and a card in view before one long buried in the same spot."""
        pairs = [
            (_distance(sighting, track) + 0.1 * (not track.showing), sighting, track)
            for sighting in sightings
            for track in tracks
            if _could_be(sighting, track, reach == SAME_SPOT) and _distance(sighting, track) < reach
        ]
        matches: dict[Sighting, Track] = {}
        for _, sighting, track in sorted(pairs, key=lambda pair: pair[0]):
            if sighting not in matches and track not in matches.values():
                matches[sighting] = track
        return matches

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
        inset = track.sighting.outline()
        return any(map(is_bare, [*inset, *track.corners]))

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


def _could_be(sighting: Sighting, track: Track, in_place: bool) -> bool:
    # Squared, since a card is the same either way up.
    turn = (sighting.indices[0].up / track.sighting.indices[0].up) ** 2
    if turn.real < abs(turn) * (0.9 if in_place else 0):
        return False
    if sighting.sure and track.seen.sure:
        return sighting.card == track.seen.card
    half_covered = in_place and track.showing and not sighting.sure
    names = {sighting.card, *sighting.others} & {track.seen.card, *track.seen.others}
    return half_covered or bool(names) or {sighting.card, track.seen.card} == set(JOKERS)


def _distance(sighting: Sighting, track: Track) -> float:
    gaps = (abs(index.at - corner) for index in sighting.indices for corner in track.corners)
    return min(gaps) / sighting.height
