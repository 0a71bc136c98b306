"""Turns a stream of frames into what lies in each zone. It has no clock or thread of its own."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vision import glance
from vision.calibration import DEALING_ZONE, Calibration
from vision.glance import Glance
from vision.indices import Index, distinct
from vision.pixels import Box, Picture, Point
from vision.places import Places, Seen
from vision.recogniser import Recogniser
from vision.sightings import Sighting
from vision.sources import Frame

__all__ = ["Seen", "Watcher", "ZoneReading"]

Health = Literal["complete", "partial", "offline"]

STILL_SECONDS = 0.06
PATIENCE_SECONDS = 10.0
"""What lies still for this long is a cup or a sleeve, and is read round."""
MOST_VOTES = 4


@dataclass(frozen=True, slots=True)
class ZoneReading:
    zone: int
    at: float
    health: Health
    cards: tuple[Seen, ...]
    """The cards that show. While partial, those of the last complete reading."""


class Watcher:
    def __init__(self, calibration: Calibration, recogniser: Recogniser) -> None:
        self._calibration = calibration
        numbers = itertools.count(1)
        self._zones: dict[int, SeatZone | DealingZone] = {
            number: DealingZone(calibration, recogniser, numbers)
            if number == DEALING_ZONE
            else SeatZone(box, calibration, recogniser, numbers)
            for number, box in sorted(calibration.zones.items())
        }
        self._frame: Frame | None = None
        self._glance: Glance | None = None

    def step(self, frame: Frame | None, now: float) -> list[ZoneReading]:
        """One reading for each zone. A picture of another size than calibrated is offline."""
        if frame is None or frame.picture.shape[1::-1] != self._calibration.size:
            return [ZoneReading(number, now, "offline", ()) for number in self._zones]
        last, self._frame = self._frame, frame
        if last is None or self._glance is None or frame.picture is not last.picture:
            small = glance.thumbnail(frame.picture)
            self._glance = Glance(small, self._calibration.table, self._calibration.paper)
        if last is None or frame.at != last.at:
            for zone in self._zones.values():
                zone.watch(frame, self._glance)
        return [ZoneReading(n, now, zone.health, zone.cards) for n, zone in self._zones.items()]


class SeatZone:
    """Waits until the zone is still, clear and sharp, then reads the part that changed."""

    def __init__(
        self, box: Box, calibration: Calibration, recogniser: Recogniser, numbers: Iterator[int]
    ) -> None:
        self.health: Health = "partial"
        self.cards: tuple[Seen, ...] = ()
        self._box, self._recogniser, self._places = box, recogniser, Places(numbers)
        self._height = calibration.index_height
        self._scale = glance.THUMBNAIL_WIDTH / calibration.size[0]
        self._cells = box.scaled(self._scale)
        self._last: Glance | None = None
        self._settled: Glance | None = None
        self._obscured: Glance | None = None
        self._indices: list[Index] = []
        self._fresh: list[Index] = []
        self._votes: list[list[Sighting]] = []
        self._moved_at = -math.inf
        self._lifted = False

    def watch(self, frame: Frame, view: Glance) -> None:
        last, self._last = self._last, view
        if view is last and self.health == "complete":
            return
        if not self._lifted and not self._differs(view, self._settled):
            self.health, self._votes = "complete", []
            return
        self.health = "partial"
        if self._differs(view, last):
            self._moved_at, self._votes = frame.at, []
            self._lifted |= self._places.forget_lifted(lambda at: self._is_uncovered(view, at))
        still_for = frame.at - self._moved_at
        if still_for < STILL_SECONDS:
            return
        if self._votes or still_for > PATIENCE_SECONDS or self._is_clear(frame.picture, view):
            self._vote(frame.picture, view, repeated=view is last)

    def _differs(self, view: Glance, other: Glance | None) -> bool:
        if other is None or other is view:
            return other is None
        return glance.differ(self._cells.cut(view.small), self._cells.cut(other.small))

    def _is_clear(self, picture: Picture, view: Glance) -> bool:
        if view is self._obscured or self._has_hand(view) or self._is_blurred(picture, view):
            self._obscured = view
        return view is not self._obscured

    def _vote(self, picture: Picture, view: Glance, repeated: bool) -> None:
        vote = self._votes[-1] if repeated and self._votes else self._read(picture, view)
        self._votes.append(vote)
        agreed = len(self._votes) > 1 and _names(vote) == _names(self._votes[-2])
        if agreed or len(self._votes) == MOST_VOTES:
            verdict = _verdict(self._votes)
            self.cards = self._places.update(verdict, lambda at: self._is_bare(view, at))
            self._indices, self._settled, self._votes = self._fresh, view, []
            self.health, self._lifted = "complete", False

    def _read(self, picture: Picture, view: Glance) -> list[Sighting]:
        changed = self._changed_box(view)
        found = [] if changed.empty else self._recogniser.look(picture, changed, self._height)
        kept = [index for index in self._indices if not changed.holds(index.at)]
        self._fresh = distinct(found + kept)
        reading = self._recogniser.interpret(picture, self._fresh)
        # A card across a border belongs to the zone that holds its middle.
        return [s for s in (*reading.sightings, *reading.doubts) if self._box.holds(s.centre)]

    def _changed_box(self, view: Glance) -> Box:
        reach = self._box.grown(2.5 * self._height)
        if self._settled is None:
            return reach
        cells = reach.scaled(self._scale).within(Box.of(view.small))
        box = glance.bounds(glance.changes(cells.cut(view.small), cells.cut(self._settled.small)))
        if box.empty:
            return box
        corners = [cells.origin + box.origin, cells.origin + complex(box.right, box.bottom)]
        return Box.around([corner / self._scale for corner in corners], 0.8 * self._height)

    def _has_hand(self, view: Glance) -> bool:
        arms = self._cells.cut(view.arms)
        if self._settled is not None:
            arms = arms & ~self._cells.cut(self._settled.arms)
        return bool(np.count_nonzero(arms) > (1.2 * self._height * self._scale) ** 2)

    def _is_blurred(self, picture: Picture, view: Glance) -> bool:
        paper = glance.bounds(self._cells.cut(view.paper).astype(np.uint8))
        if paper.empty:
            return False
        cards = paper.scaled(1 / self._scale).cut(self._box.cut(picture))
        return cards.size > 0 and glance.edge_width(cards) > glance.BLURRED_EDGE * self._height

    def _is_bare(self, view: Glance, point: Point) -> bool:
        patch = Box.around([point * self._scale], 1).cut(view.bare)
        return bool(patch.size) and bool(patch.all())

    def _is_uncovered(self, view: Glance, point: Point) -> bool:
        """Bare now and not before, since on a white cloth even a card looks bare."""
        was_bare = self._settled is None or self._is_bare(self._settled, point)
        return not was_bare and self._is_bare(view, point)


class DealingZone:
    """Cards pass without stopping, so two frames in a row that agree are enough."""

    def __init__(
        self, calibration: Calibration, recogniser: Recogniser, numbers: Iterator[int]
    ) -> None:
        self.health: Health = "partial"
        self.cards: tuple[Seen, ...] = ()
        self._height, self._recogniser, self._numbers = (
            calibration.index_height,
            recogniser,
            numbers,
        )
        self._last: Glance | None = None
        self._settled: Glance | None = None
        self._votes: list[list[Sighting]] = []

    def watch(self, frame: Frame, view: Glance) -> None:
        last, self._last = self._last, view
        if self._settled and not glance.differ(view.small, self._settled.small):
            self.health, self._votes = "complete", []
            return
        if glance.edge_width(frame.picture) > glance.BLURRED_EDGE * self._height:
            self.health = "partial"
            return
        if view is last and self._votes:
            vote = self._votes[-1]
        else:
            vote = list(self._recogniser.read(frame.picture, self._height).sightings)
        self._votes = [*self._votes[-1:], vote]
        self.health = "partial"
        if len(self._votes) == 2 and _names(vote) == _names(self._votes[0]):
            places = {seen.card: seen.place for seen in self.cards}
            self.cards = tuple(
                Seen(places.pop(s.card, 0) or next(self._numbers), s.card, s.sure, s.others)
                for s in vote
            )
            self.health, self._settled = "complete", view


def _names(vote: list[Sighting]) -> Counter[str]:
    return Counter(sighting.card for sighting in vote)


def _verdict(votes: list[list[Sighting]]) -> list[Sighting]:
    """The last vote. A card that the one before did not also see is unsure."""
    backed, verdict = _names(votes[-2]), []
    for sighting in votes[-1]:
        backed[sighting.card] -= 1
        verdict.append(sighting if backed[sighting.card] >= 0 else replace(sighting, sure=False))
    for sighting in votes[-2]:
        if backed[sighting.card] > 0 and not _is_renamed(sighting, verdict):
            backed[sighting.card] -= 1
            verdict.append(replace(sighting, sure=False))
    return verdict


def _is_renamed(sighting: Sighting, verdict: list[Sighting]) -> bool:
    return any(sighting.indices[0].overlaps(index) for other in verdict for index in other.indices)
