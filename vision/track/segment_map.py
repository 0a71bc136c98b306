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
"""How many cells round a change are segmented anew, and how many more the segmenter sees."""


class SegmentMap:
    """The chance of each `SegmentClass` by cell: `now`, and as means `lately` and `usually`."""

    def __init__(self, networks: Networks, rows: int, columns: int) -> None:
        self._networks, self.at = networks, -math.inf
        self.now: Floats = np.zeros((rows, columns, len(SegmentClass)), np.float32)
        self.lately, self.usually = self.now, self.now

    def update(self, thumbnail: Picture, zoom: float, changed: Picture, at: float) -> None:
        """Segment the picture anew round the `changed` cells, and update the running means.

        `zoom` scales the thumbnail so that the cards have the size that the segmenter expects.
        """
        rows, columns = changed.shape
        size = [max(1, round(side * zoom)) * STRIDE for side in (columns, rows)]
        method = cv2.INTER_LINEAR if zoom > 0.5 else cv2.INTER_AREA
        small, due = cv2.resize(thumbnail, size, interpolation=method), grown(changed, DUE_CELLS)
        # A hand may let go at one end of a fan, so all of a held fan is segmented anew.
        _, fans = cv2.connectedComponents(
            (self.now[..., SegmentClass.HELD] > FAINTEST).view(np.uint8)
        )
        due |= np.isin(fans, fans[due]) & (fans > 0)
        cells = np.zeros((size[1] // STRIDE, size[0] // STRIDE, len(SegmentClass)), np.float32)
        box = Box.bounding(due).scaled(zoom).grown(CONTEXT_CELLS).within(Box.of(cells))
        box.cut(cells)[:] = self._networks.segment(small, box)
        segments = np.where(due[..., None], cv2.resize(cells, (columns, rows)), self.now)
        # The last segmentation is taken to have held until now.
        until_now = self.now if self.at > -math.inf else segments
        self.lately, self.usually = (
            until_now + (mean - until_now) * math.exp((self.at - at) / seconds)
            for mean, seconds in zip((self.lately, self.usually), MEMORY_SECONDS, strict=True)
        )
        self.now, self.at = segments, at
