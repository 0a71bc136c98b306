"""Turns frames from above the table into cards that come and go. It has no clock or thread."""

import statistics
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from vision import fans, glance
from vision.calibration import Calibration
from vision.identities import Identities, Track, Vacated
from vision.indices import Index
from vision.motion import Motion, grown
from vision.naming import Names
from vision.pixels import Box, Picture
from vision.recogniser import Recogniser
from vision.reports import Fan, Gone, Report, Seen, Stirring
from vision.sightings import Sighting
from vision.sources import Frame

PATIENCE_SECONDS = 0.7
"""How long still cards wait for a hand beside them to go, before they are read round it."""
BLUR_SECONDS, BURIED_SECONDS, ARM_SECONDS, UPKEEP_SECONDS = 2.0, 5.0, 0.8, 0.5
LEAST_CHANGE = 0.5
"""In square index heights."""
UNTOUCHED = 0.07
"""A card is still in its place if less than this share of what shows of it has changed."""
SCALE_FROM = 3
USUAL_INDEX = 1 / 60
"""Of the picture's longer side, until cards have shown their size."""
THERE_BEFORE = 0.1
"""The chance that a card is new, if it lay there at the start or its place has not changed."""


class Watcher:
    """Needs no calibration. One that fits the picture gives the cards' size and the zones."""

    def __init__(self, recogniser: Recogniser, calibration: Calibration | None = None) -> None:
        self._recogniser, self._calibration = recogniser, calibration
        self._cards, self._names = Identities(), Names()
        self._last: Frame | None = None
        self._upkeep_at = 0.0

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
        read = [report for area in self._areas_to_read() for report in self._read(area)]
        reports: list[Report] = [*self._departures(), *read]
        if frame.at >= self._upkeep_at:
            self._upkeep_at = frame.at + UPKEEP_SECONDS
            reports += self._keep_up()
        return reports

    @property
    def cards(self) -> list[Sighting]:
        """Those that lie on the table, covered or not."""
        return [track.sighting for track in self._cards.lying]

    def _begin(self, frame: Frame) -> Iterator[Report]:
        whole, calibration = Box.of(frame.picture), self._calibration
        fitting = calibration if calibration and calibration.picture == whole else None
        self._motion = motion = Motion(frame.picture, frame.at)
        self._seats = fans.Seats(whole, fitting.zones if fitting else None)
        self._heights = deque([fitting.index_height] * SCALE_FROM if fitting else [], maxlen=40)
        # The thumbnail as it was when each cell was last read.
        self._settled = motion.small.copy()
        self._upkeep_at = frame.at
        yield from self._read(np.ones_like(motion.arms))
        if self._cards.lying:
            motion.unlearn(grown(self._mask(self.cards, 1.15), 2))

    def _lose(self, tracks: list[Track], at: float) -> list[Gone]:
        numbers = tuple(track.number for track in tracks)
        self._cards.remove(tracks, at)
        return [Gone(numbers)] if numbers else []

    @property
    def _changed(self) -> Picture:
        """The cells that differ from when they were last read."""
        return np.asarray(glance.changes(self._motion.small, self._settled) > 0)

    @property
    def _height(self) -> float:
        assert self._last
        usual = USUAL_INDEX * max(self._last.picture.shape)
        return statistics.median(self._heights) if self._heights else usual

    def _areas_to_read(self) -> Iterator[Picture]:
        """Each patch where something card-coloured has changed and come to rest."""
        motion, index = self._motion, self._height * self._motion.scale
        changed = self._changed
        if np.count_nonzero(changed) < LEAST_CHANGE * index**2:
            return
        still = motion.still
        wanted = changed & still & ~motion.arms & ~motion.bare & grown(motion.paper, 1)
        count, labels = cv2.connectedComponents(grown(wanted, 0.9 * index).view(np.uint8))
        for label in range(1, count):
            area = np.asarray(labels == label)
            cells = area & wanted
            if np.count_nonzero(cells) < LEAST_CHANGE * index**2:
                continue
            waited = motion.now - float(np.median(motion.moved_at[cells]))
            calm = np.count_nonzero(area & (~still | motion.arms)) < glance.LEAST_CHANGED
            if (calm or waited > PATIENCE_SECONDS) and self._is_sharp(cells, waited):
                yield area

    def _is_sharp(self, cells: Picture, waited: float) -> bool:
        assert self._last
        patch = self._box(cells).cut(self._last.picture)
        return (
            waited > BLUR_SECONDS or glance.edge_width(patch) <= glance.BLURRED_EDGE * self._height
        )

    def _box(self, cells: Picture) -> Box:
        return glance.bounds(cells.view(np.uint8)).scaled(1 / self._motion.scale)

    def _read(self, area: Picture) -> Iterator[Report]:
        assert self._last
        motion, picture = self._motion, self._last.picture
        box = self._box(area).within(Box.of(picture))
        found = [i for i in self._look(picture, box) if self._at(motion.still, i).all()]
        unknown, confirmed = self._cards.unknown(found)
        reading = self._recogniser.interpret(picture, unknown)
        fresh = []
        for sighting in (*reading.sightings, *reading.doubts):
            track = self._cards.uncovered(sighting)
            confirmed |= {track} if track else set()
            fresh += [] if track else [sighting]
        changed, hidden = self._changed, self._mask(fresh, 1.1) | grown(motion.arms, 3)

        def vacated(track: Track) -> float | None:
            shown = self._mask([track.sighting], 0.85) & ~hidden
            if np.count_nonzero(shown) < 2 * self._height * motion.scale:
                return None
            share = float(changed[shown].mean())
            return share if share > UNTOUCHED else 0

        missing = [track for track in self._cards.lying if track not in confirmed]
        for fan in fans.group(fresh):
            yield from self._admit(fan, missing, vacated)
            missing = [track for track in missing if track.sighting not in fan]
        clear = area & motion.still & ~grown(motion.arms, 3)
        yield from self._lose(
            [t for t in missing if self._is_missed(t, clear, changed)], motion.now
        )
        sure = [sighting for sighting in fresh if sighting.sure]
        self._heights.extend(sighting.height for sighting in sure)
        motion.learn_paper(self._mask(sure, 0.9) & ~motion.arms)
        read = area & motion.still & ~motion.arms
        np.copyto(self._settled, motion.small, where=read[..., None])

    def _is_missed(self, track: Track, clear: Picture, changed: Picture) -> bool:
        """Its corner has changed and no longer reads, and no later card lies on it."""
        corners = [corner for corner in track.corners if self._at(clear, corner).all()]
        corners = [corner for corner in corners if self._at(changed, corner).any()]
        if not corners:
            return False
        lying = self._cards.lying
        covered = self._mask((t.sighting for t in lying if t.laid_at > track.laid_at), 1.1)
        return not all(self._at(covered, corner).any() for corner in corners)

    def _look(self, picture: Picture, box: Box) -> list[Index]:
        if len(self._heights) >= SCALE_FROM:
            return self._recogniser.look(picture, box, self._height)
        return self._recogniser.search(picture, box)

    def _admit(
        self, fan: Sequence[Sighting], missing: list[Track], vacated: Vacated
    ) -> Iterator[Fan]:
        motion, cells = self._motion, self._mask(fan, 0.9)
        if not cells.any():
            return
        since = max(float(np.percentile(motion.moved_at[cells], 20)), motion.now - 2)
        seen = tuple(
            Seen(track.number, self._names.odds(track.sighting), self._newness(track, chance))
            for track, chance in self._cards.admit(fan, since, missing, vacated)
        )
        near = grown(cells, 2)
        arms = [bool(side[near].max() > since - ARM_SECONDS) for side in motion.touched_at]
        if seen:
            yield Fan(since, seen, self._seats.odds(fan, arms))

    def _newness(self, track: Track, chance: float) -> float:
        card = track.sighting
        arrived = any(self._at(self._changed, index).any() for index in card.indices)
        there = 1 if card.presence > 0.97 else card.presence**3
        return round(min(chance, there) * (1 if arrived else THERE_BEFORE), 3)

    def _departures(self) -> list[Gone]:
        bare = self._motion.bare
        bared = (t for t in self._cards.lying if any(self._at(bare, c).all() for c in t.corners))
        return self._lose([track for track in bared if self._is_lifted(track)], self._motion.now)

    def _is_lifted(self, track: Track) -> bool:
        """The table shows in its place, as far as no arm is in the way."""
        motion, place = self._motion, self._mask([track.sighting], 0.8)
        shown = place & ~motion.arms
        return bool(shown.sum() > 0.5 * place.sum() and motion.bare[shown].mean() > 0.9)

    def _keep_up(self) -> list[Gone]:
        """Give up the cards that something other than a card has long covered, and relearn."""
        motion, cards = self._motion, grown(self._mask(self.cards, 1.15), 1)
        unread = grown(self._changed & motion.paper & ~motion.bare, 2)
        motion.relearn(cards | unread)
        np.copyto(
            self._settled, motion.small, where=(motion.bare & motion.still & ~cards)[..., None]
        )
        idle = (motion.moved_at < motion.now - BURIED_SECONDS) & ~grown(motion.paper, 1)
        buried = [track for track in self._cards.lying if self._at(idle, track.corners[0]).all()]
        return self._lose(buried, motion.now - BURIED_SECONDS)

    def _at(self, cells: Picture, index: Index) -> Picture:
        """The cells under an index."""
        scale = self._motion.scale
        box = Box.around([index.at * scale], 0.2 * index.height * scale)
        return box.within(Box.of(cells)).cut(cells)

    def _mask(self, cards: Iterable[Sighting], size: float) -> Picture:
        """The cells under some cards, each drawn at `size` times its own."""
        mask = np.zeros(self._motion.arms.shape, np.uint8)
        for card in cards:
            outline = (card.centre + (corner - card.centre) * size for corner in card.outline())
            points = np.array([(p.real, p.imag) for p in outline]) * self._motion.scale - 0.5
            cv2.fillConvexPoly(mask, points.round().astype(np.int32), 1)
        return mask.view(bool)
