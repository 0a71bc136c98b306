"""A picture at every scale, and upright crops of it."""

import cv2
import numpy as np

from vision.pixels import Picture, Point


class Pyramid:
    """A picture and its halvings, so that nothing is ever shrunk without being averaged."""

    def __init__(self, picture: Picture) -> None:
        self.levels = [picture]

    def level(self, shrink: float) -> tuple[Picture, int]:
        """Return the smallest halving that is shrunk by at most `shrink`, and by how much."""
        depth = max(0, int(np.log2(shrink) + 1e-6))
        while len(self.levels) <= depth and min(self.levels[-1].shape[:2]) >= 4:
            last = self.levels[-1]
            even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
            self.levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        depth = min(depth, len(self.levels) - 1)
        return self.levels[depth], 2**depth

    def shrunk(self, shrink: float) -> Picture:
        """Return the picture `shrink` times smaller."""
        picture, done = self.level(shrink)
        rest = done / shrink
        return picture if rest == 1 else cv2.resize(picture, None, fx=rest, fy=rest)

    def upright(self, at: Point, step: Point, columns: int, rows: int) -> Picture:
        """Return a crop centred on `at`. One pixel to its right is `step` in the picture."""
        picture, done = self.level(max(1, abs(step)))
        step /= done
        first = at / done - (0.5 + 0.5j) - step * complex(columns - 1, rows - 1) / 2
        matrix = np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            picture, matrix, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
