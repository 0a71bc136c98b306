"""Turns frames from above the table into cards that come and go. It has no clock or thread."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from vision import fans, jokers
from vision.calibration import Calibration
from vision.changes import Changes
from vision.edges import Edge
from vision.identities import Identities, Track, Vacated
from vision.indices import Index, Pyramid, Spot
from vision.motion import Motion, grown
from vision.names import JOKERS
from vision.naming import Names, Odds
from vision.pixels import Box, Frame, Picture
from vision.recogniser import Recogniser
from vision.reports import Fan, Gone, Report, Seen, Stirring
from vision.scale import Scale
from vision.sightings import BEYOND_DOUBT, COUNTED, Sighting
from vision.silhouette import Silhouette

BURIED_SECONDS, ARM_SECONDS, UPKEEP_SECONDS = 5.0, 0.8, 0.5
UNTOUCHED = 0.07
"""A card is still in its place if less than this share of what shows of it has changed."""
CARD_REACH = 5
"""In index heights, more than from the middle of any card to its corner."""
MOST_METERED = 4
MISCOUNTED = 0.85
"""The chance that a joker is a card of its own, if it may be more corners of its twin."""
THERE_BEFORE = 0.1
"""The chance that a card is new, if it lay there at the start or its place has not changed."""


class Watcher:
    """Needs no calibration. One that fits the picture gives the cards' size at once."""

    def __init__(
        self,
        recogniser: Recogniser,
        calibration: Calibration | None = None,
        south: Edge | None = None,
        names: Names | None = None,
    ) -> None:
        self._recogniser, self._calibration, self.south = recogniser, calibration, south
        self._cards, self.names = Identities(), names or Names()
        self._last: Frame | None = None
        self._upkeep_at = 0.0
        self._unreadable: list[Box] = []

    def step(self, frame: Frame) -> list[Report]:
        """What this frame settles. Frames come in the order of their times."""
        last, self._last = self._last, frame
        if last is None or last.picture.shape != frame.picture.shape:
            return [*self._lose(self._cards.lying, frame.at - BURIED_SECONDS), *self._begin(frame)]
        if frame.at == last.at:
            return []
        motion = self._motion
        motion.advance(None if frame.picture is last.picture else frame.picture, frame.at)
        if motion.stirred_since is not None:
            due, self._upkeep_at = frame.at >= self._upkeep_at, max(self._upkeep_at, frame.at)
            self._upkeep_at += UPKEEP_SECONDS * due
            return [Stirring(motion.stirred_since)] if due else []
        areas = list(self._changes.ready(frame.picture, self._scale.height))
        if areas and (bump := self._changes.follow_bump()):
            self._cards.follow(bump)
            areas = list(self._changes.ready(frame.picture, self._scale.height))
        read = [report for area in areas for report in self._read(area)]
        reports: list[Report] = [*self._departures(), *read]
        if frame.at >= self._upkeep_at:
            self._upkeep_at = frame.at + UPKEEP_SECONDS
            reports += self._keep_up()
        return reports

    @property
    def cards(self) -> list[Sighting]:
        """Those that lie on the table, covered or not."""
        return [track.sighting for track in self._cards.lying]

    def card(self, number: int) -> Sighting | None:
        return next((t.sighting for t in self._cards.lying if t.number == number), None)

    @property
    def in_plain_view(self) -> list[Box]:
        """Some cards to set exposure and focus by, or failing those what may be cards."""
        if self._last is None:
            return []
        busy = self._motion.arms | ~self._motion.still
        latest = (Box.around([c.centre], 1.5 * c.height) for c in reversed(self.cards))
        boxes = (box.within(Box.of(self._last.picture)) for box in (*latest, *self._unreadable))
        clear = (box for box in boxes if not box.scaled(self._motion.scale).cut(busy).any())
        return list(islice(clear, MOST_METERED))

    def seats(self, picture: Box) -> fans.Seats:
        fitting = self._fitting(picture)
        return fans.Seats(picture, self.south, fitting.zones if fitting else None)

    def _fitting(self, picture: Box) -> Calibration | None:
        stored = self._calibration
        return stored if stored and stored.picture == picture else None

    def _begin(self, frame: Frame) -> Iterator[Report]:
        whole = Box.of(frame.picture)
        fitting = self._fitting(whole)
        self._motion = motion = Motion(frame.picture, frame.at)
        self._scale = Scale(whole, fitting.index_height if fitting else None)
        self._changes = Changes(motion)
        self._upkeep_at = frame.at
        yield from self._read(np.ones_like(motion.arms), first=True)
        if self._cards.lying:
            motion.unlearn(grown(self._changes.mask(self.cards, 1.15), 2))

    def _lose(self, tracks: list[Track], at: float) -> list[Gone]:
        numbers = tuple(track.number for track in tracks)
        self._cards.remove(tracks, at)
        return [Gone(numbers)] if numbers else []

    def _read(self, area: Picture, first: bool = False) -> Iterator[Report]:
        assert self._last
        motion, picture = self._motion, self._last.picture
        box = self._changes.box(area).within(Box.of(picture))
        changed, was_bare = self._changes.changed, self._changes.was_bare
        found = [
            i
            for i in self._look(picture, box, changed | first)
            if self._changes.at(motion.still, i).all()
        ]
        unknown, confirmed = self._cards.unknown(found)
        reading = self._recogniser.interpret(picture, unknown)
        known = [index for index in found if index not in unknown]
        fresh, old = [], list(known)
        for sighting in (*reading.sightings, *reading.doubts):
            if track := self._cards.uncovered(sighting, confirmed):
                confirmed.add(track)
                old += sighting.indices
            else:
                fresh.append(sighting)
        sure = [sighting for sighting in fresh if sighting.sure]
        self._scale.learn(sure)
        motion.nearness = self._scale.nearness
        if not (area & motion.arms).any():
            showing = [index for index in old if index.presence > COUNTED]
            fresh += self._unread(area & changed, was_bare, fresh, showing)
        self._unreadable = [] if found else [box]
        vacated = self._vacated(changed, was_bare, fresh)
        missing = [track for track in self._cards.lying if track not in confirmed]
        for fan in fans.group(fresh):
            yield from self._admit(fan, missing, vacated, known)
            missing = [track for track in missing if track.sighting not in fan]
        clear = area & motion.still & ~grown(motion.arms, 3)
        missing = [t for t in missing if any(box.holds(corner.at) for corner in t.corners)]
        yield from self._lose(
            [t for t in missing if self._is_missed(t, clear, changed)], motion.now
        )
        motion.learn_paper(self._changes.mask(sure, 0.9) & ~motion.arms)
        self._changes.settle(area & motion.still & ~motion.arms)

    def _vacated(self, changed: Picture, was_bare: Picture, fresh: Sequence[Sighting]) -> Vacated:
        motion, index = self._motion, self._scale.height * self._motion.scale
        hidden = self._changes.mask(fresh, 1.1) | grown(motion.arms | ~motion.still, 3)
        bared = changed & motion.bare & ~was_bare

        def share(track: Track) -> float | None:
            corners = (c for c in track.corners if not self._changes.at(hidden, c).any())
            if any(not self._changes.at(changed, corner).any() for corner in corners):
                return 0
            if np.count_nonzero(bared & self._changes.mask([track.sighting], 1.05)) > index:
                return 1
            shown = self._changes.mask([track.sighting], 0.85) & ~hidden
            if np.count_nonzero(shown) < 2 * index:
                return None
            differing = float(changed[shown].mean())
            stayed = differing <= UNTOUCHED or self._changes.is_only_relit(shown)
            return 0 if stayed else differing

        return share

    def _is_missed(self, track: Track, clear: Picture, changed: Picture) -> bool:
        """Its corner has changed and no longer reads, and no later card lies on it."""
        at = self._changes.at
        later = [each.sighting for each in self._cards.lying if each.laid_at > track.laid_at]
        return any(
            at(changed, corner).any()
            and at(clear, corner).all()
            and not any(card.covers(corner.at, 1.2) for card in later)
            for corner in track.corners
        )

    def _look(self, picture: Picture, box: Box, changed: Picture) -> list[Index]:
        if not self._scale.known:
            return self._recogniser.search.at_any_size(picture, box)
        # On a heap most indices in the box are old, and reading them again is most of the work.
        near = grown(changed, 1)

        def is_new(spot: Spot) -> bool:
            return bool(self._changes.at(near, spot).any())

        height = self._scale.height_at(box.centre)
        return self._recogniser.search.at_size(picture, box, height, is_new)

    def _unread(
        self,
        changed: Picture,
        was_bare: Picture,
        fresh: Sequence[Sighting],
        showing: Sequence[Index],
    ) -> list[Sighting]:
        """New cards with no index to read. None lies where an old index is `showing`."""
        assert self._last
        motion, picture = self._motion, self._last.picture
        if not self._scale.known:
            return []
        # Paper that comes to light within a known card was under the hand that laid it.
        new = changed & ~motion.bare
        reach = self._changes.box(new & was_bare).grown(CARD_REACH * self._scale.height)
        new &= ~(
            was_bare & self._changes.mask((c for c in self.cards if reach.holds(c.centre)), 1.15)
        )

        def outlined(cells: Picture) -> Silhouette:
            return Silhouette.filled(cells, motion.paper, motion.small, motion.scale)

        on_table = outlined(new & motion.paper & was_bare)
        found = list(self._recogniser.find_unread(picture, fresh, on_table, self._scale))
        if not fresh and not found and new.any() and not self._changes.is_only_relit(new):
            found = self._recogniser.find_on_a_heap(picture, outlined(new), self._scale)
            found = [] if found and self._changes.is_restored(new) else found
        return [c for c in found if not any(c.covers(index.at) for index in showing)]

    def _admit(
        self, fan: Sequence[Sighting], missing: list[Track], vacated: Vacated, showing: list[Index]
    ) -> Iterator[Fan]:
        assert self._last
        motion, cells = self._motion, self._changes.mask(fan, 0.9)
        if not cells.any():
            return
        # An outline may be too large, and the bare table under it never moved.
        moved_at = motion.moved_at[cells & ~motion.bare]
        since = float(np.percentile(moved_at, 20)) if moved_at.size else -math.inf
        since = max(since, motion.now - 2)
        seen = tuple(
            Seen(track.number, self._odds(track, fan), self._newness(track, chance, fan))
            for track, chance in self._cards.admit(fan, since, missing, vacated, showing)
        )
        near = grown(cells, 2)
        arms = [bool(side[near].max() > since - ARM_SECONDS) for side in motion.touched_at]
        if seen:
            yield Fan(since, seen, self.seats(Box.of(self._last.picture)).odds(fan, arms))

    def _odds(self, track: Track, fan: Sequence[Sighting]) -> Odds:
        assert self._last
        portrait = jokers.whole_portrait(Pyramid(self._last.picture), track.sighting, list(fan))
        return self.names.odds(track.number, track.sighting, portrait)

    def _newness(self, track: Track, chance: float, fan: Sequence[Sighting]) -> float:
        card, changed = track.sighting, self._changes.changed
        # A blank corner that lies on white paper changes nothing.
        arrived = any(not i.was_read or self._changes.at(changed, i).any() for i in card.indices)
        # Another card's art passes for a joker's mark far more often than for a rank and suit.
        is_suspect = card.card in JOKERS and len(fan) > 1
        there = 1 if card.presence > BEYOND_DOUBT and not is_suspect else card.presence**3
        if is_suspect and jokers.may_be_part_of_another(card, list(fan)):
            there = min(there, MISCOUNTED)
        return round(min(chance, there) * (1 if arrived else THERE_BEFORE), 3)

    def _departures(self) -> list[Gone]:
        bare = self._motion.bare
        bared = (
            t for t in self._cards.lying if any(self._changes.at(bare, c).all() for c in t.corners)
        )
        return self._lose([track for track in bared if self._is_lifted(track)], self._motion.now)

    def _is_lifted(self, track: Track) -> bool:
        """The table shows in its place, as far as no arm is in the way."""
        motion, place = self._motion, self._changes.mask([track.sighting], 0.8)
        shown = place & ~motion.arms
        return bool(shown.sum() > 0.5 * place.sum() and motion.bare[shown].mean() > 0.9)

    def _keep_up(self) -> list[Gone]:
        """Give up the cards that something other than a card has long covered, and relearn."""
        motion, cards = self._motion, grown(self._changes.mask(self.cards, 1.15), 1)
        unread = grown(self._changes.changed & motion.paper & ~motion.bare, 2)
        motion.relearn(cards | unread)
        self._changes.settle(motion.bare & motion.still & ~cards)
        idle = (motion.moved_at < motion.now - BURIED_SECONDS) & ~grown(motion.paper, 1)
        buried = [
            track for track in self._cards.lying if self._changes.at(idle, track.corners[0]).all()
        ]
        return self._lose(buried, motion.now - BURIED_SECONDS)
