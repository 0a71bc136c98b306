"""Which parts of the table have changed since they were last read, and are ready to be read."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from vision import bumps, glance
from vision.indices import Spot
from vision.motion import Motion, grown
from vision.pixels import Box, Picture
from vision.sightings import Sighting
from vision.silhouette import mask_of

PATIENCE_SECONDS = 0.7
"""How long still cards wait for a hand beside them to go, before they are read round it."""
BLUR_SECONDS = 2.0
SAME_PATTERN = 0.9
RESTORED = 0.85
"""Of the cells that changed."""
LEAST_CHANGE = 0.5
"""In square index heights."""


class Changes:
    """Masks are by thumbnail cell, as `Motion`'s are. Boxes are in the picture's pixels."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        # The thumbnail as it was when each cell was last read.
        self._settled = motion.small.copy()
        # And as it was before its last change.
        self._earlier = motion.small.copy()
        # A thumbnail, and where it differs from `_settled`.
        self._changed: tuple[Picture, Picture] | None = None

    @property
    def changed(self) -> Picture:
        if self._changed is None or self._changed[0] is not self._motion.small:
            small = self._motion.small
            self._changed = small, np.asarray(glance.changes(small, self._settled) > 0)
        return self._changed[1]

    @property
    def was_bare(self) -> Picture:
        return self._motion.is_table(self._settled)

    def is_only_relit(self, cells: Picture) -> bool:
        """Whether these cells show the pattern that they did, under more or less light."""
        then, now = (
            small[cells][:, 1].astype(float) for small in (self._settled, self._motion.small)
        )
        then, now = then - then.mean(), now - now.mean()
        return bool(then @ now > SAME_PATTERN * np.linalg.norm(then) * np.linalg.norm(now))

    def is_restored(self, cells: Picture) -> bool:
        """Whether these cells look as they did before, as when a card has been taken back."""
        same = glance.changes(self._motion.small, self._earlier)[cells] == 0
        return bool(same.mean() > RESTORED)

    def settle(self, cells: Picture) -> None:
        """These cells have been read as they now are."""
        cv2.copyTo(self._settled, (cells & self.changed).view(np.uint8), self._earlier)
        cv2.copyTo(self._motion.small, cells.view(np.uint8), self._settled)
        self._changed = None

    def follow_bump(self) -> bumps.Bump | None:
        """If the whole picture has shifted, shift what is remembered of it. Returns by how much."""
        motion = self._motion
        if not (bump := bumps.between(self._settled, motion.small, self.changed)):
            return None
        self._settled, self._earlier = bump.warped(self._settled), bump.warped(self._earlier)
        self._changed = None
        motion.follow(bump)
        return bump.scaled(1 / motion.scale)

    def ready(self, picture: Picture, index_height: float) -> Iterator[Picture]:
        """Each patch where something card-coloured has changed and come to rest."""
        motion, changed = self._motion, self.changed
        index = index_height * motion.scale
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
            if not calm and waited <= PATIENCE_SECONDS:
                continue
            patch = self.box(cells).cut(picture)
            if (
                waited > BLUR_SECONDS
                or glance.edge_width(patch) <= glance.BLURRED_EDGE * index_height
            ):
                yield area

    def box(self, cells: Picture) -> Box:
        return glance.bounds(cells.view(np.uint8)).scaled(1 / self._motion.scale)

    def at(self, cells: Picture, index: Spot) -> Picture:
        """The cells under an index."""
        scale = self._motion.scale
        box = Box.around([index.at * scale], 0.2 * index.height * scale)
        return box.within(Box.of(cells)).cut(cells)

    def mask(self, cards: Iterable[Sighting], size: float) -> Picture:
        """The cells under some cards, each drawn at `size` times its own."""
        return mask_of(cards, size, self._motion.scale, self._motion.arms.shape)
