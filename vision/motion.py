"""Follows a thumbnail of the table: what moves, what is bare, and whose arm is where."""

import cv2
import numpy as np

from vision import glance
from vision.bumps import Bump
from vision.edges import SIDES
from vision.pixels import Floats, Picture

STILL_SECONDS = 0.06
ARM_SECONDS = 1.0
"""An arm is something that reaches in from the edge, and has moved this lately."""
RELEARN_SECONDS = 2.0
LEAST_BARE = 0.3
STIRRED_SHARE, STIRRED_WITHIN = 0.46, 2.0
"""A shuffle moves this share of the picture in so many seconds."""
STILL_STIRRED = 0.8
"""Of that share, once a shuffle has begun: its later rounds reach less far."""
BUSY_SHARE, BUSY_SECONDS, BUSY_WITHIN = 0.06, 2.0, 4.5
"""It also keeps this share moving for so long, unlike an arm that sweeps up a trick."""
_WARM_WHITE = np.array([200, 208, 214], np.float32)
_LONG_AGO = -1e9
_BRUSH = np.ones((3, 3), np.uint8)


def grown(mask: Picture, cells: float) -> Picture:
    size = 2 * max(1, round(cells)) + 1
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((size, size), np.uint8))).view(bool)


class Motion:
    """Every mask and time is by thumbnail cell. Colours are as under the first frame's light."""

    def __init__(self, picture: Picture, now: float) -> None:
        self.small = glance.thumbnail(picture)
        self.scale = self.small.shape[1] / picture.shape[1]
        self.now = now
        shape = self.small.shape[:2]
        self.table = self.small.copy()
        self.moved_at: Floats = np.full(shape, now - STIRRED_WITHIN)
        self.arms = np.zeros(shape, bool)
        # When an arm from each side was last over each cell.
        self.touched_at: Floats = np.full((len(SIDES), *shape), _LONG_AGO)
        self.stirred_since: float | None = None
        # How much of the picture a patch of table fills, beside what it does from the usual height.
        self.nearness = 1.0
        self._stirred_at = _LONG_AGO
        self._paper: Floats | None = None
        self._busy: list[tuple[float, float]] = []
        self._take_table()

    @property
    def still(self) -> Picture:
        return np.asarray(self.moved_at <= self.now - STILL_SECONDS)

    def advance(self, picture: Picture | None, now: float) -> None:
        """Take the next frame. None is the last one over again."""
        step, self.now, moving = now - self.now, now, 0
        if picture is not None:
            small = self._relit(glance.thumbnail(picture))
            changed = glance.changes(small, self.small)
            self.small, moving = small, cv2.countNonZero(changed)
            if moving >= glance.LEAST_CHANGED:
                self.moved_at[changed > 0] = now
                self._classify()
        if moving >= glance.LEAST_CHANGED or self.arms.any():
            self._find_arms()
        self._notice_stirring(moving / self.arms.size, min(step, 0.25))

    def relearn(self, under_cards: Picture) -> None:
        """Whatever has long lain still, and is neither card nor arm, is table from now on."""
        calm = (self.moved_at < self.now - RELEARN_SECONDS) & ~under_cards & ~grown(self.arms, 4)
        np.copyto(self.table, self.small, where=calm[..., None])
        self._take_table()

    def unlearn(self, cards: Picture) -> None:
        """These cells were taken for table, but are cards."""
        self.table = cv2.inpaint(self.table, cards.view(np.uint8), 3, cv2.INPAINT_TELEA)
        self._take_table()

    def follow(self, bump: Bump) -> None:
        self.table = bump.warped(self.table)
        self._take_table()
        self._find_arms()

    def learn_paper(self, cards: Picture) -> None:
        if cards.any():
            seen = np.percentile(self.small[cards], 80, axis=0).astype(np.float32)
            self._paper = seen if self._paper is None else 0.8 * self._paper + 0.2 * seen

    def _relit(self, small: Picture) -> Picture:
        """Undo a change of light or exposure, judged by the table that was just bare.

        A heap would pull the gains one way, and each `relearn` would add that error to the last.
        """
        ratios = (self.table[::5, ::5] + 8.0) / (small[::5, ::5] + 8.0)
        bare = self.bare[::5, ::5]
        judged = ratios[bare] if bare.mean() > LEAST_BARE else ratios.reshape(-1, 3)
        blue, green, red = np.median(judged, axis=0).tolist()
        gains = np.array(
            [
                [g * (n == m) for m in range(3)] + [8 * g - 8]
                for n, g in enumerate((blue, green, red))
            ]
        )
        return cv2.transform(small, gains)

    def is_table(self, small: Picture) -> Picture:
        """Where an earlier thumbnail showed bare table."""
        return self._is_table(cv2.log(small + np.float32(8)))

    def _is_table(self, shades: Floats) -> Picture:
        return _like(shades, self._table_shades, 0.14, 0.6, 1.18)

    def _take_table(self) -> None:
        self._table_shades = cv2.log(self.table + np.float32(8))
        self._classify()

    def _classify(self) -> None:
        shades = cv2.log(self.small + np.float32(8))
        self.bare = self._is_table(shades)
        if self._paper is None:
            self.paper = _like(shades, np.log(_WARM_WHITE), 0.24, 0.55, 1.4)
        else:
            self.paper = _like(shades, np.log(self._paper + np.float32(8)), 0.13, 0.62, 1.4)

    def _find_arms(self) -> None:
        foreign = (~self.bare & ~self.paper) | ((self.moved_at == self.now) & ~self.bare)
        thick = cv2.morphologyEx(foreign.view(np.uint8), cv2.MORPH_OPEN, _BRUSH)
        lately = (self.moved_at == self.now) & ~self.paper
        count, found = cv2.connectedComponents(cv2.dilate(thick | lately, _BRUSH))
        labels = np.asarray(found, np.intp)
        alive = np.bincount(labels[self.moved_at > self.now - ARM_SECONDS], minlength=count) > 2
        edges = labels[-1], labels[:, -1], labels[0], labels[:, 0]
        reaches = np.array([np.bincount(edge, minlength=count) > 3 for edge in edges]) & alive
        reaches[:, 0] = False
        self.arms = np.asarray(reaches.any(axis=0))[labels]
        for side in np.flatnonzero(reaches.any(axis=1)):
            self.touched_at[side][reaches[side][labels]] = self.now

    def _notice_stirring(self, moving: float, seconds: float) -> None:
        since = self.now - STIRRED_WITHIN
        self._busy = [each for each in self._busy if each[0] > self.now - BUSY_WITHIN]
        self.stirred_since = None
        if moving > BUSY_SHARE * self.nearness:
            self._busy.append((self.now, seconds))
            lasting = sum(each for _, each in self._busy) >= BUSY_SECONDS
            share = (
                STIRRED_SHARE * self.nearness * (STILL_STIRRED if self._stirred_at > since else 1)
            )
            if lasting and (self.moved_at > since).mean() > share:
                arms = np.count_nonzero(self.touched_at.max(axis=(1, 2)) > since)
                self.stirred_since = self._busy[0][0] if arms > 1 else None
                self._stirred_at = self.now if arms > 1 else self._stirred_at


def _like(
    shades: Floats, expected: Floats, tint: float, darkest: float, lightest: float
) -> Picture:
    """Where the colour is as expected, under more or less light. Both are logarithms."""
    blue, green, red = cv2.split(shades - expected)
    spread = cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red)
    return np.asarray((spread < tint) & (green > np.log(darkest)) & (green < np.log(lightest)))
