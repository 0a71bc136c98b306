"""Works out how the whole picture has shifted, when the camera is knocked."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.pixels import Picture, Point, grey

LEAST_LANDMARKS = 12
AGREEING = 0.7
"""Of the landmarks: so many must have moved, and as one."""
LEAST_SHIFT = 0.4
"""In thumbnail pixels."""


class Bump(NamedTuple):
    """What was at a point is now at `turn` times that, plus `shift`."""

    turn: Point
    shift: Point

    def of(self, point: Point) -> Point:
        return self.turn * point + self.shift

    def scaled(self, factor: float) -> "Bump":
        return Bump(self.turn, self.shift * factor)

    def warped(self, small: Picture) -> Picture:
        turn, shift = self
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        return cv2.warpAffine(small, matrix, small.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def between(before: Picture, after: Picture, changed: Picture) -> Bump | None:
    """The bump from one thumbnail to another, if there was one. Cards are landmarks too."""
    old, new = grey(before), grey(after)
    found = cv2.goodFeaturesToTrack(old, 80, 0.03, 4)
    if found is None or len(found) < LEAST_LANDMARKS:
        return None
    columns, rows = found.reshape(-1, 2).astype(int).T
    if changed[rows, columns].mean() < AGREEING / 2:
        return None
    # Tracking alone would lock onto the neighbouring pip, so start from the shift of the whole.
    shift, _ = cv2.phaseCorrelate(old.astype(np.float32), new.astype(np.float32))
    moved, tracked, _ = cv2.calcOpticalFlowPyrLK(
        old,
        new,
        found,
        found + np.array(shift, np.float32),
        winSize=(15, 15),
        maxLevel=1,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    kept = tracked.ravel() > 0
    if kept.sum() < LEAST_LANDMARKS:
        return None
    matrix, agree = cv2.estimateAffinePartial2D(found[kept], moved[kept], ransacReprojThreshold=0.8)
    distance = np.median(np.linalg.norm(moved - found, axis=2))
    if agree.sum() < AGREEING * len(found) or distance < LEAST_SHIFT:
        return None
    return Bump(complex(*matrix[:, 0]), complex(*matrix[:, 2]))
