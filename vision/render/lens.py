"""What a simulated camera does to the light."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Box, Floats, Picture
from vision.render.compose import clouds

UNIT = 200
"""The level in the map of light that leaves a pixel as it is."""


class Lens:
    """Uneven light, slight softness and sensor noise."""

    def __init__(self, rng: Random, width: int, height: int) -> None:
        noise = np.random.default_rng(rng.getrandbits(32))
        light: Floats = rng.uniform(0.78, 0.95) * (1 + 0.06 * clouds(noise, width, height, 4, 3))
        self._light = cv2.merge([cv2.convertScaleAbs(light, alpha=UNIT)] * 3)
        self._softness, self._rng = rng.uniform(0.5, 0.85), Random(rng.getrandbits(32))
        grain = noise.standard_normal((128, width + 128, 3), np.float32) * rng.uniform(1.5, 3.5)
        self._grain = np.tile(grain.round().astype(np.int8), (height // 128 + 2, 1, 1))

    def expose(self, part: Picture, box: Box, brightness: float = 1) -> Picture:
        """Return `part`, which lies at `box`, as the camera sees it."""
        part = cv2.multiply(part, box.cut(self._light), scale=brightness / UNIT)
        return self.grainy(cv2.GaussianBlur(part, (3, 3), self._softness))

    def grainy(self, part: Picture) -> Picture:
        """Return the picture with fresh sensor noise."""
        top, left = self._rng.randrange(128), self._rng.randrange(128)
        grain = self._grain[top : top + part.shape[0], left : left + part.shape[1]]
        return cv2.add(part, grain, dtype=cv2.CV_8U)
