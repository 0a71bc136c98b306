"""Makes up for the networks with a joker's mark, which is easy to overlook and has no plain top.

Lengths are in the mark's own height.
"""

from dataclasses import replace

import cv2
import numpy as np

from vision.glance import paper_colour
from vision.indices import Index, Pyramid, Spot
from vision.pixels import Picture

PIXELS = 14
"""To an index's height."""
PRINT, AROUND = (11, 19), (14 * PIXELS + 1, 18 * PIXELS + 1)
"""Columns and rows: of the print that is sought, and of where it is sought."""
LIKENESS, HEAT = (0.7, 0.95), (0.5, 1.0)
"""From a bare likeness to a perfect one, and what each is worth as the finder's opinion."""
MOST_ECHOES = 6
ABOVE, BELOW = 1.45, 2.1
"""Off the card from a mark that is the right way up, and from one that is not."""
OTHER_END = 0.5


def echoes(pyramid: Pyramid, index: Spot) -> list[Spot]:
    """Where else the same print stands: at the far end of its card, or on its twin."""
    step = index.up * 1j / PIXELS
    around = _ink(pyramid.upright(index.at, step, *AROUND))
    own = cv2.getRectSubPix(around, PRINT, (AROUND[0] // 2, AROUND[1] // 2))
    likeness = np.stack(
        [cv2.matchTemplate(around, own[::way, ::way], cv2.TM_CCOEFF_NORMED) for way in (1, -1)]
    )
    middle = complex(likeness.shape[2] - 1, likeness.shape[1] - 1) / 2
    spots = []
    for _ in range(MOST_ECHOES + 1):
        turned, row, column = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
        like = float(likeness[turned, row, column])
        if like < LIKENESS[0]:
            break
        likeness[turned, max(0, row - 6) : row + 7, max(0, column - 3) : column + 4] = 0
        at = index.at + (complex(column, row) - middle) * step
        spots.append(
            Spot(at, -index.up if turned else index.up, float(np.interp(like, LIKENESS, HEAT)))
        )
    return [spot for spot in spots if not index.overlaps(spot)]


def righted(pyramid: Pyramid, mark: Index) -> Index:
    """Turned round, if its card plainly lies above it and the table below."""
    paper = paper_colour([pyramid.upright(mark.at, mark.up * 1j / 12, 9, 15)])

    def is_paper(down: float) -> bool:
        patch = pyramid.upright(mark.at - mark.up * down, mark.up * 1j / 12, 7, 7)
        return bool(((patch > 0.75 * paper).all(axis=2)).mean() > 0.3)

    if is_paper(BELOW) or not is_paper(-ABOVE):
        return mark
    at = mark.at - mark.up * OTHER_END
    return replace(mark, at=at, up=-mark.up, right_hand=1 - mark.right_hand)


def _ink(picture: Picture) -> Picture:
    """Without the table, or every edge of a card would look like a corner's print."""
    darkest = cv2.GaussianBlur(picture.min(axis=2), (0, 0), 0.7)
    return np.asarray(cv2.morphologyEx(darkest, cv2.MORPH_BLACKHAT, np.ones((7, 7))))
