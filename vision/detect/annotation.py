"""Draws what was detected onto a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.detect.cards import DetectedCard, Detection
from vision.detect.quality import mask_of
from vision.pixels import Picture, grey, resized

SURE_COLOUR, UNSURE_COLOUR = (60, 170, 0), (0, 130, 255)
BLURRED_WIDTH = 48
PATCH_OUTLINE = (0.6 + 0.3j, 0.6 - 0.3j, -0.6 - 0.3j, -0.6 + 0.3j)


def annotated(picture: Picture, detection: Detection) -> Picture:
    """Return a copy with sure cards in green and others in orange, and their corners joined."""
    page = picture.copy()
    for card in (*detection.cards, *detection.uncounted):
        colour = SURE_COLOUR if card.sure else UNSURE_COLOUR
        first, pen = card.patches[0], max(1, round(card.index_height / 24))
        for patch in card.indices or card.patches:
            for line in ([patch.at + patch.up * p for p in PATCH_OUTLINE], [first.at, patch.at]):
                points = np.array([(point.real, point.imag) for point in line], np.int32)
                cv2.polylines(page, [points], True, colour, pen, cv2.LINE_AA)
        label, at = card.name + "?" * (not card.sure), first.at + first.up * 0.9
        size, origin = max(0.45, card.index_height / 70), (round(at.real), round(at.imag))
        for ink, weight in (((0, 0, 0), pen + 3), (colour, pen)):
            cv2.putText(
                page, label, origin, cv2.FONT_HERSHEY_SIMPLEX, size, ink, weight, cv2.LINE_AA
            )
    return page


def blurred_around(picture: Picture, cards: Sequence[DetectedCard]) -> Picture:
    """Return a copy in which nothing can be read but these cards."""
    rows, columns = picture.shape[:2]
    # In grey, since the colour of a held card would tell its suit.
    small = grey(resized(picture, BLURRED_WIDTH, rows * BLURRED_WIDTH / columns))
    page = cv2.cvtColor(resized(cv2.blur(small, (3, 3)), columns, rows), cv2.COLOR_GRAY2BGR)
    return cv2.copyTo(picture, mask_of(cards, 1, picture.shape).view(np.uint8), page)
