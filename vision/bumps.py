"""Notices that the camera has moved since it was calibrated."""

import cv2
import numpy as np

from vision.calibration import Calibration
from vision.glance import thumbnail
from vision.pixels import Box, Picture, grey
from vision.sources import Frame

CHECK_SECONDS = 1.0
CHECKS_TO_AGREE = 3
LEAST_LANDMARKS = 6
PATCH, REACH = 6, 20
"""In thumbnail pixels: half a landmark's side, and how far off it is looked for."""
LEAST_SHIFT = 2
MATCH = 0.8


class BumpDetector:
    """Watches fixed details such as the table's corners.

    Cards and arms hide some of them but move none, whereas a bump leaves hardly any in place.
    """

    def __init__(self, calibration: Calibration) -> None:
        self._size, self._table = calibration.size, grey(calibration.table)
        self._landmarks = _landmarks(self._table)
        self._checked_at, self._alarms = float("-inf"), 0

    @property
    def can_tell(self) -> bool:
        """False where the camera sees nothing but plain cloth."""
        return len(self._landmarks) >= LEAST_LANDMARKS

    def step(self, frame: Frame | None, now: float) -> bool:
        """Whether the camera is out of place. It clears by itself if the camera is put back."""
        if frame and now - self._checked_at >= CHECK_SECONDS:
            self._checked_at = now
            self._alarms = self._alarms + 1 if self._has_moved(frame.picture) else 0
        return self._alarms >= CHECKS_TO_AGREE

    def _has_moved(self, picture: Picture) -> bool:
        if picture.shape[1::-1] != self._size:
            return True
        small = grey(thumbnail(picture))
        if not self.can_tell or small.std() < 4:
            return False
        shifts = [self._shift(small, landmark) for landmark in self._landmarks]
        stayed = sum(shift is not None and shift < LEAST_SHIFT for shift in shifts)
        moved = sum(shift is not None and shift >= LEAST_SHIFT for shift in shifts)
        return stayed < 0.1 * len(shifts) or (moved > stayed and stayed < 0.3 * len(shifts))

    def _shift(self, small: Picture, landmark: Box) -> float | None:
        """How far off the landmark now lies; None if it is nowhere near."""
        area = landmark.grown(REACH).within(Box.of(small))
        scores = cv2.matchTemplate(area.cut(small), landmark.cut(self._table), cv2.TM_CCOEFF_NORMED)
        rows, columns = np.nonzero(scores > max(MATCH, scores.max() - 0.03))
        offsets = columns + 1j * rows + area.origin - landmark.origin
        return float(np.abs(offsets).min()) if len(offsets) else None


def _landmarks(table: Picture) -> list[Box]:
    smooth = cv2.GaussianBlur(table, (0, 0), 1)
    # An absolute floor, or a plain cloth's noise would do as well as anything.
    textured = (cv2.cornerMinEigenVal(smooth, 5) > 1.5e-4).astype(np.uint8)
    corners = cv2.goodFeaturesToTrack(smooth, 40, 0.02, 2 * PATCH, mask=textured, blockSize=5)
    points = [] if corners is None else corners.reshape(-1, 2).tolist()
    boxes = (Box.around([complex(x, y)], PATCH) for x, y in points)
    return [box for box in boxes if box.within(Box.of(table)) == box]
