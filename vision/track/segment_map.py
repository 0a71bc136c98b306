"""Keeps the map of what each place shows, and segments only the parts that may have changed."""

import math

import cv2
import numpy as np

from vision.detect.network_spec import STRIDE, SegmentClass
from vision.detect.networks import FAINTEST, Networks
from vision.pixels import Box, Floats, Picture, grown

MEMORY_SECONDS = 4.0, 20.0
"""Over how long the two running means are taken."""
DUE_CELLS, CONTEXT_CELLS = 4, 8
"""How far round a change the picture is segmented anew, and how much more the segmenter sees."""


class SegmentMap:
    """The chance of each `SegmentClass` by cell: `now`, and as means `lately` and `usually`."""

    def __init__(self, networks: Networks, rows: int, columns: int) -> None:
        self._networks, self.at = networks, -math.inf
        self.now: Floats = np.zeros((rows, columns, len(SegmentClass)), np.float32)
        self.lately, self.usually = self.now, self.now

    def update(self, thumbnail: Picture, zoom: float, changed: Picture, at: float) -> None:
        """Segment round the `changed` cells. `zoom` gives the cards the size that suits that."""
        rows, columns = changed.shape
        size = [max(1, round(side * zoom)) * STRIDE for side in (columns, rows)]
        method = cv2.INTER_LINEAR if zoom > 0.5 else cv2.INTER_AREA
        small, due = cv2.resize(thumbnail, size, interpolation=method), grown(changed, DUE_CELLS)
        # Cards that seemed held are let go by a hand at their other end.
        _, fans = cv2.connectedComponents(
            (self.now[..., SegmentClass.HELD] > FAINTEST).view(np.uint8)
        )
        due |= np.isin(fans, fans[due]) & (fans > 0)
        cells = np.zeros((size[1] // STRIDE, size[0] // STRIDE, len(SegmentClass)), np.float32)
        box = Box.bounding(due).scaled(zoom).grown(CONTEXT_CELLS).within(Box.of(cells))
        box.cut(cells)[:] = self._networks.segment(small, box)
        segments = np.where(due[..., None], cv2.resize(cells, (columns, rows)), self.now)
        # What was last segmented has been so until now.
        until_now = self.now if self.at > -math.inf else segments
        self.lately, self.usually = (
            until_now + (mean - until_now) * math.exp((self.at - at) / seconds)
            for mean, seconds in zip((self.lately, self.usually), MEMORY_SECONDS, strict=True)
        )
        self.now, self.at = segments, at
