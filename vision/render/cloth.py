"""The fake camera's scenery: a felt table in a wooden frame, under one lamp."""

from random import Random

import cv2
import numpy as np

from vision.pixels import Box, Floats, Picture
from vision.render.compose import clouds, lit
from vision.render.type import solid

FELTS = ((62, 108, 38), (110, 72, 34), (48, 44, 120), (70, 92, 60))
RIM = 56


def draw_table(rng: Random, width: int, height: int) -> Picture:
    noise = np.random.default_rng(rng.getrandbits(32))
    nap = 1 + 0.03 * clouds(noise, width, height, width // 3, height // 3)
    felt = lit(solid((height, width), rng.choice(FELTS)), nap)
    grain = 1 + 0.1 * clouds(noise, width, height, 200, 12)
    table = lit(solid((height, width), (52, 82, 128)), grain)
    cloth = Box(RIM, 0, width - RIM, height)
    cloth.cut(table)[:] = cloth.cut(felt)
    # Studs and a printed ring, as on a mahjong table, which also show when the camera moves.
    for y in range(height // 12, height, height // 6):
        for x in (RIM, width - RIM):
            cv2.circle(table, (x, y + rng.randint(-30, 30)), 13, (60, 150, 190), -1, cv2.LINE_AA)
    cv2.circle(table, (width // 2, height // 2), 44, (70, 150, 170), 3, cv2.LINE_AA)
    return table


class Lens:
    """Uneven light, slight softness and sensor noise."""

    def __init__(self, rng: Random, width: int, height: int) -> None:
        noise = np.random.default_rng(rng.getrandbits(32))
        light: Floats = rng.uniform(0.78, 0.95) * (1 + 0.06 * clouds(noise, width, height, 4, 3))
        self._light = cv2.merge([cv2.convertScaleAbs(light, alpha=200)] * 3)
        self._softness, self._rng = rng.uniform(0.5, 0.85), Random(rng.getrandbits(32))
        grain = noise.standard_normal((128, width + 128, 3), np.float32) * rng.uniform(1.5, 3.5)
        self._grain = np.tile(grain.round().astype(np.int8), (height // 128 + 2, 1, 1))

    def expose(self, part: Picture, box: Box) -> Picture:
        """`part`, which lies at `box`, as the camera sees it."""
        part = cv2.multiply(part, box.cut(self._light), scale=1 / 200)
        return self.grainy(cv2.GaussianBlur(part, (3, 3), self._softness))

    def grainy(self, part: Picture) -> Picture:
        top, left = self._rng.randrange(128), self._rng.randrange(128)
        grain = self._grain[top : top + part.shape[0], left : left + part.shape[1]]
        return cv2.add(part, grain, dtype=cv2.CV_8U)
