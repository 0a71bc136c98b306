"""Notices when the picture is too dark, blurred or small for any card to be read."""

import numpy as np

from vision.detect import quality
from vision.detect.cards import LIKELY, SURE
from vision.detect.network_spec import SegmentClass
from vision.pixels import Box, Frame, Picture
from vision.track.reports import CannotRead, Hindrance
from vision.track.snapshot import Snapshot

CHECK_SECONDS = 2.0
LEAST_CELLS = 6
SMALLEST_READABLE = 16
"""The height in pixels below which an index counts as unreadable."""


class HindranceWatch:
    """Checks the picture every `CHECK_SECONDS` for something that stops all reading."""

    def __init__(self) -> None:
        self._checked_at = -np.inf
        self._since: float | None = None

    def check(self, frame: Frame, snapshot: Snapshot) -> CannotRead | None:
        """Return a report if a check is due, and both it and the last check found a hindrance."""
        if frame.at < self._checked_at + CHECK_SECONDS:
            return None
        cause, self._checked_at = _hindrance(frame.picture, snapshot), frame.at
        earlier = self._since
        self._since = None if cause is None else frame.at if earlier is None else earlier
        return CannotRead(earlier, cause) if cause and earlier is not None else None


def _hindrance(picture: Picture, snapshot: Snapshot) -> Hindrance | None:
    """Return what keeps the cards in this picture from being read, if anything does."""
    if quality.is_black(picture):
        return "dark"
    clear = [p.height for p in snapshot.patches if p.confidence > SURE and not p.is_face]
    if clear:
        return "small" if np.median(clear) < SMALLEST_READABLE else None
    at_rest = snapshot.moved_at < snapshot.at - CHECK_SECONDS / 2
    lying = snapshot.segments[..., SegmentClass.LYING] * at_rest
    if np.count_nonzero(lying > LIKELY) < LEAST_CELLS:
        return None
    cause = hindrance_in(Box.bounding(lying > LIKELY).scaled(snapshot.grid.cell).cut(picture))
    # The fine pattern of a card's back looks soft too, but then the rest of the picture is sharp.
    if cause == "dark" or (cause and hindrance_in(picture)):
        return cause
    # If larger cards have been read before, size is not why this card is unread.
    small = snapshot.index_height <= quality.LEAST_INDEX
    return "small" if small and np.count_nonzero(lying > SURE) >= LEAST_CELLS else None


def hindrance_in(picture: Picture) -> Hindrance | None:
    """Return what is wrong with a picture in which no card was read, if its pixels show that."""
    if quality.is_dark(picture):
        return "dark"
    return "blur" if quality.edge_width(picture) > quality.SOFT_EDGE * quality.LEAST_INDEX else None
