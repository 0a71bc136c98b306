"""Aligns each thumbnail with the last, and says which of its cells move or have changed.

Thumbnails are compared by their fine detail, so no colour, brightness or shadow decides anything.
"""

import cv2
import numpy as np

from vision.detect.network_spec import STRIDE
from vision.pixels import Floats, Picture, Point, grey

_LOGARITHM = np.round(64 * np.log1p(np.arange(256) / 8)).astype(np.uint8)
FLAT, DETAIL = 128, 9
"""The level of a place with no detail, and the width in pixels of what counts as detail."""
CHANGE_FLOOR, CHANGE_SHARE = 3.0, 0.42
"""A cell differs if it does so by more than noise, plus this share of both pictures' detail."""
LANDMARKS, SHIFT_STEP = 40, 0.25


class Motion:
    """Follows the camera's sway, and maps what moves in the picture.

    The maps have one cell for every `STRIDE` pixels of the thumbnail each way.
    """

    def __init__(self, thumbnail: Picture) -> None:
        self.shift: Point = 0
        """How far the picture has moved since the first, in pixels of the thumbnail."""
        self._last = _detail(thumbnail)
        self._settled = self._last.copy()
        self._landmarks: Floats | None = None
        self.moving = np.zeros(_in_cells(self._last).shape, bool)
        """Where this picture differs from the last."""
        self.changed = np.ones_like(self.moving)
        """Where it differs from the picture that was last settled there."""

    def advance(self, thumbnail: Picture) -> None:
        """Take the next thumbnail, and update `shift`, `moving` and `changed`."""
        detail = _detail(thumbnail)
        aligned = shifted(detail, -self.shift)
        self.moving = _differences(aligned, self._last)
        if self.moving.any() and (shift := self._find_shift(detail)) != self.shift:
            realigned = shifted(detail, -shift)
            moving = _differences(realigned, self._last)
            # Otherwise the landmarks were on something that moved, and the camera did not.
            if np.count_nonzero(moving) <= np.count_nonzero(self.moving):
                self.shift, aligned, self.moving = shift, realigned, moving
        self._last, self.changed = aligned, _differences(aligned, self._settled)

    def settle(self, cells: Picture) -> None:
        """Accept the latest picture in these cells, so that they no longer count as changed."""
        mask = cv2.resize(
            cells.view(np.uint8), self._last.shape[::-1], interpolation=cv2.INTER_NEAREST
        )
        cv2.copyTo(self._last, mask, self._settled)
        self.changed, self._landmarks = self.changed & ~cells, None

    def _find_shift(self, detail: Picture) -> Point:
        """Return the camera's shift: the median optical flow of the settled picture's corners."""
        before, now = cv2.pyrDown(self._settled), cv2.pyrDown(detail)
        if self._landmarks is None:
            self._landmarks = cv2.goodFeaturesToTrack(before, LANDMARKS, 0.1, DETAIL)
        if self._landmarks is None:
            return self.shift
        after, found, _ = cv2.calcOpticalFlowPyrLK(
            before, now, self._landmarks, self._landmarks.copy(), winSize=(DETAIL, DETAIL)
        )
        flows = (after - self._landmarks)[found > 0]
        if not len(flows):
            return self.shift
        return SHIFT_STEP * complex(*np.round(2 * np.median(flows, axis=0) / SHIFT_STEP))


def shifted(picture: Picture, by: Point) -> Picture:
    """Return the picture moved by so many pixels."""
    if not by:
        return picture
    matrix = np.array([[1, 0, by.real], [0, 1, by.imag]])
    return cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def _detail(thumbnail: Picture) -> Picture:
    """Return the thumbnail's fine detail, which hardly depends on the light."""
    levels = cv2.LUT(cv2.GaussianBlur(grey(thumbnail), (3, 3), 0), _LOGARITHM)
    return cv2.addWeighted(levels, 2, cv2.blur(levels, (DETAIL, DETAIL)), -2, FLAT)


def _in_cells(picture: Picture) -> Picture:
    return cv2.resize(picture, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)


def _differences(one: Picture, other: Picture) -> Picture:
    """Return the cells in which two pictures of detail differ."""
    flat = np.full_like(one, FLAT)
    detail = _in_cells(cv2.add(cv2.absdiff(one, flat), cv2.absdiff(other, flat)))
    return np.asarray(_in_cells(cv2.absdiff(one, other)) > CHANGE_FLOOR + CHANGE_SHARE * detail)
