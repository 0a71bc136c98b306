"""Turns each picture into a snapshot, reading as little of it as it can."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from vision.detect import search
from vision.detect.cards import LIKELY, SURE
from vision.detect.network_spec import SEGMENTER_HEIGHT, STRIDE, SegmentClass
from vision.detect.networks import FAINTEST, Networks
from vision.detect.patches import Patch, PatchProposal, distinct, overlaps, poses
from vision.detect.quality import LEAST_INDEX
from vision.pixels import Box, Floats, Frame, Picture, Point, grown
from vision.track.motion import Motion, shifted
from vision.track.segment_map import SegmentMap
from vision.track.snapshot import Grid, Snapshot

THUMBNAIL_SIDE = 480
READ_SECONDS = 0.35
"""The least time between two readings. While all is in motion, segmenting is half as frequent."""
SECOND_LOOK_SECONDS = 1.1
"""What was not read clearly is read once more after this long, since a blur or a glare may pass."""
SLOW_PASS_SECONDS, SLOW_PASS_TILES = 3.0, 3
"""How often the slow pass searches one tile, and how many tiles the picture has each way."""
SIZE_TRUSTED_SECONDS = 20.0
"""With no card read clearly for this long, the slow pass tries every size of card."""
HEIGHTS_KEPT = 40
_PATCH_POINTS = np.array([0, 0.35, -0.35])


class SnapshotMaker:
    """Makes snapshots of frames of one size, and keeps the patches that have not changed.

    `index_height` is the cards' size, if that is known. `correct_patch` corrects a patch by what
    has been taught of the deck.
    """

    def __init__(
        self,
        networks: Networks,
        correct_patch: Callable[[Patch], Patch],
        first: Frame,
        index_height: float | None,
    ) -> None:
        self._networks, self._correct_patch = networks, correct_patch
        self._shrink = max(2, round(max(first.picture.shape) / THUMBNAIL_SIDE))
        self._heights = deque([index_height] if index_height else [], maxlen=HEIGHTS_KEPT)
        self._slow_passes, self._slow_pass_at, self._measured_at = 0, first.at, -math.inf
        self._anchor(first, 0)

    @property
    def offset(self) -> Point:
        """The vector from a place in a snapshot to the same place in the latest picture."""
        return self._motion.shift * self._shrink - self._grid.origin

    def take(self, frame: Frame) -> Snapshot:
        """Align the picture, segment it, and read the lying cards wherever it has come to rest."""
        thumbnail, motion = self._thumbnail(frame.picture), self._motion
        if frame.at > self._anchored_at:
            motion.advance(thumbnail)
        if abs(motion.shift) > STRIDE**2:
            self._anchor(frame, -self.offset)
            motion = self._motion
        self._moved_at: Floats = np.where(motion.moving, frame.at, self._moved_at)
        still = ~grown(motion.moving)
        ready = (motion.changed & still).any() or self._due(frame.at, still).any()
        reading = ready and frame.at > self._read_at + READ_SECONDS
        if reading or (motion.moving.any() and frame.at > self._segments.at + 2 * READ_SECONDS):
            self._segment(thumbnail, frame.at)
            self._forget(grown(motion.changed & still))
            self._read(frame, self._due(frame.at, still), still)
        if frame.at >= self._slow_pass_at + SLOW_PASS_SECONDS:
            self._slow_pass(frame, still & ~motion.changed)
        return Snapshot(
            frame.at,
            self._grid,
            self._patches,
            self._index_height or LEAST_INDEX,
            self._segments.now,
            self._segments.lately,
            self._segments.usually,
            self._moved_at,
            motion.changed,
        )

    @property
    def _index_height(self) -> float | None:
        return statistics.median(self._heights) if self._heights else None

    def _anchor(self, frame: Frame, origin: Point) -> None:
        """Begin the maps afresh, as at the start and when the camera has been knocked far."""
        self._motion = Motion(self._thumbnail(frame.picture))
        shape = len(self._motion.moving), len(self._motion.moving.T)
        self._grid = Grid(origin, STRIDE * self._shrink, *shape)
        self._anchored_at, self._segments = frame.at, SegmentMap(self._networks, *shape)
        self._read_at: float = -math.inf
        self._patches: tuple[Patch, ...] = ()
        self._moved_at = np.full(shape, -math.inf)
        # When each cell is to be read: -inf after a change, and inf once it has been read.
        self._due_at = np.full(shape, math.inf)

    def _thumbnail(self, picture: Picture) -> Picture:
        rows, columns = (
            max(1, side // (STRIDE * self._shrink)) * STRIDE for side in picture.shape[:2]
        )
        part = picture[: rows * self._shrink, : columns * self._shrink]
        return cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA)

    def _segment(self, thumbnail: Picture, now: float) -> None:
        index, motion = self._index_height, self._motion
        zoom = min(1, SEGMENTER_HEIGHT * self._shrink / index) if index else 1
        aligned = shifted(thumbnail, -complex(np.round(motion.shift)))
        self._segments.update(
            aligned, zoom, (self._moved_at >= self._segments.at) | motion.changed, now
        )

    def _forget(self, changed: Picture) -> None:
        """Drop the patches in these cells, which have come to rest, and have them read anew."""
        self._motion.settle(changed & ~self._motion.moving)
        self._due_at[changed] = -math.inf
        if (gone := self._touch(self._patches, changed)).any():
            self._due_at[self._grid.cells(poses(self._patches)[0][gone])] = -math.inf
            self._patches = tuple(compress(self._patches, ~gone))

    def _due(self, now: float, still: Picture) -> Picture:
        """Return the cells that wait to be read, and where a card may lie."""
        return np.asarray((self._due_at < now) & still & self._may_lie)

    @property
    def _may_lie(self) -> Picture:
        return grown(self._segments.now[..., SegmentClass.LYING] > FAINTEST)

    def _read(self, frame: Frame, due: Picture, still: Picture) -> None:
        """Read the cells that are due. If that is not clear, they fall due once more."""
        if not due.any():
            return
        first_look = due & np.isinf(self._due_at)
        self._due_at[due], self._read_at = math.inf, frame.at
        # What lies beside the change may have been missed while the hand was on it.
        found = self._search(frame, due, self._wanted(self._may_lie, still), self._index_height)
        likely = (p for p in found if max(p.presence, p.heat) > LIKELY and not p.is_face)
        clear = [patch.confidence > SURE for patch in likely]
        if not (clear and all(clear)):
            self._due_at[first_look & (self._due_at > frame.at)] = frame.at + SECOND_LOOK_SECONDS

    def _slow_pass(self, frame: Frame, settled: Picture) -> None:
        """Search one tile whatever the segmenter says of it, so that nothing can stay unseen."""
        row, column = divmod(self._slow_passes % SLOW_PASS_TILES**2, SLOW_PASS_TILES)
        self._slow_passes, self._slow_pass_at = self._slow_passes + 1, frame.at
        tile = np.zeros_like(settled)
        band = np.array_split(tile, SLOW_PASS_TILES)[row]
        np.array_split(band, SLOW_PASS_TILES, axis=1)[column].fill(True)
        wanted = self._wanted(tile & (self._segments.now[..., SegmentClass.HELD] < SURE), settled)
        trusted = frame.at < self._measured_at + SIZE_TRUSTED_SECONDS
        self._search(frame, tile, wanted, self._index_height if trusted else None)

    def _search(
        self, frame: Frame, cells: Picture, wanted: search.Wanted, height: float | None
    ) -> list[Patch]:
        """Read round these cells, and keep the patches. With no `height`, try every size."""
        networks, picture, found = self._networks, frame.picture, list[Patch]()
        least_shrink = max(1, self._shrink / 3)
        for box in self._boxes(cells, picture):
            if height:
                found += search.at_size(networks, picture, box, height, wanted)
            else:
                found += search.at_any_size(networks, picture, box, least_shrink, wanted)
        if found:
            self._add(found, frame.at)
        return found

    def _boxes(self, cells: Picture, picture: Picture) -> list[Box]:
        """Return boxes of the picture round these cells, with room for the finder to see by."""
        grid, margin = self._grid, self._index_height or LEAST_INDEX
        near = grown(cells, math.ceil(margin / grid.cell)).view(np.uint8)
        outlines, _ = cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corners = (
            (x + 1j * y, x + w + 1j * (y + h)) for x, y, w, h in map(cv2.boundingRect, outlines)
        )
        shift = grid.origin + self.offset
        boxes = (Box.around([corner * grid.cell + shift for corner in two]) for two in corners)
        return [box for box in (box.within(Box.of(picture)) for box in boxes) if not box.empty]

    def _wanted(self, cells: Picture, still: Picture) -> search.Wanted:
        """Return a test that picks the proposals in these cells that are not yet surely read.

        A proposal that is partly in motion is not picked, and its cell falls due again.
        """

        def wanted(proposals: Sequence[PatchProposal]) -> list[bool]:
            placed = [replace(proposal, at=proposal.at - self.offset) for proposal in proposals]
            known = overlaps([p for p in self._patches if p.confidence > SURE], placed).any(axis=0)
            unknown, moving = self._touch(placed, cells) & ~known, self._touch(placed, ~still)
            self._due_at[self._grid.cells(poses(placed)[0][unknown & moving])] = -math.inf
            return list(unknown & ~moving)

        return wanted

    def _touch(self, proposals: Sequence[PatchProposal], cells: Picture) -> Floats:
        """Return which proposals have one of these cells at their middle or at either end."""
        at, up, _ = poses(proposals)
        return np.asarray(
            cells[self._grid.cells(at[:, None] + up[:, None] * _PATCH_POINTS)].any(axis=1)
        )

    def _add(self, found: list[Patch], now: float) -> None:
        """Keep these patches, and learn the cards' size from the sure indices among them."""
        found = [self._correct_patch(replace(p, at=p.at - self.offset)) for p in found]
        self._patches = tuple(distinct([*self._patches, *found]))
        lying = compress(
            found, self._touch(found, self._segments.now[..., SegmentClass.HELD] < LIKELY)
        )
        if heights := [
            patch.height for patch in lying if patch.confidence > SURE and not patch.is_face
        ]:
            self._heights += heights
            self._measured_at = now
