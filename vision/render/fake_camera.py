"""What the fake cameras share: a lens, typefaces that training never saw, blur and unplugging."""

import math
from functools import cache
from random import Random

import cv2

from vision.calibration import Calibration
from vision.pixels import Box, Frame, Picture
from vision.render.compose import placing, put_card
from vision.render.deck import Deck, PrintStock
from vision.render.glyphs import UNSEEN_SHEET, typefaces
from vision.render.layouts import Pose
from vision.render.lens import Lens

PAPER = (240.0, 246.0, 248.0)


@cache
def unseen_stock() -> PrintStock:
    """Return the typefaces that are kept out of training."""
    return PrintStock(typefaces(UNSEEN_SHEET))


class FakeCamera:
    """A `FrameSource` of rendered pictures, which are redrawn only when something has changed.

    With `flicker`, every frame has fresh noise as well, as a real sensor's has.
    """

    def __init__(self, rng: Random, empty: Picture, deck: Deck, flicker: bool) -> None:
        self.deck = deck
        self.fault: str | None = None
        self._rng, self._empty, self._flicker = rng, empty, flicker
        self._lens = Lens(rng, empty.shape[1], empty.shape[0])
        self._blurred_frames = 0
        self._blurred: tuple[Picture, Picture] | None = None
        self._back_at = -math.inf
        self._unplugged_for: float | None = None

    def picture(self, now: float = 0) -> Picture:
        """Return the scene as it is at `now`, without blur or fresh noise."""
        raise NotImplementedError

    def newest(self, now: float) -> Frame | None:
        if self._unplugged_for is not None:
            self._back_at, self._unplugged_for = now + self._unplugged_for, None
        self.fault = "unplugged" if now < self._back_at else None
        if self.fault:
            return None
        picture = self.picture(now)
        if self._blurred_frames:
            self._blurred_frames -= 1
            if self._blurred is None or self._blurred[0] is not picture:
                self._blurred = picture, cv2.blur(picture, self._rng.choice([(15, 1), (1, 15)]))
            picture = self._blurred[1]
        return Frame(self._lens.grainy(picture) if self._flicker else picture, now)

    def close(self) -> None:
        self.unplug()

    def blur(self, frames: int = 1) -> None:
        """Shake the camera for the next few frames."""
        self._blurred_frames = frames

    def unplug(self, seconds: float = math.inf) -> None:
        """Take the camera offline for so long, from the next frame that is asked for."""
        self._unplugged_for = seconds

    def plug(self) -> None:
        """Bring the camera back online."""
        self.unplug(0)

    def _calibrate(self, zones: dict[int, Box]) -> Calibration:
        # The seeded tests and measurements were made with the noise that follows this draw.
        self._lens.grainy(self._empty[:1, :1])
        rows, columns = self._empty.shape[:2]
        return Calibration(size=(columns, rows), index_height=self.deck.index, zones=zones)

    def _put(self, page: Picture, card: str, pose: Pose) -> None:
        matrix = placing(pose, self.deck.width, self.deck.height)
        put_card(page, self.deck.face(card).pixels, matrix, PAPER, 0.4, 0.8 + 1.2j)
