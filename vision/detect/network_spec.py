"""The sizes and layouts of the networks' inputs and outputs, which training shares."""

from enum import IntEnum
from pathlib import Path

MODELS = Path(__file__).parent.parent / "models"

STRIDE = 4
"""The finder and the segmenter answer once for so many pixels each way."""
MULTIPLE = 32
"""The width and height of the finder's and the segmenter's input are multiples of this."""

# The finder answers twice for each cell: about a corner index, and about a whole face.
# Each answer is a heat, an offset (2), a direction (2) and the logarithm of a height.
# Then come the vector to the card's centre (2) and the logarithm of its error, in that height.
FINDER_CHANNELS = 9
FINDER_HEIGHTS = (11.0, 30.0)
"""The index heights, in pixels, that the finder answers to."""
FINDER_HEIGHT = 18.0
WHOLE_FACE = 0.62
"""A whole face is cropped as if it were an index of this share of the card's height."""
FACE_HEIGHTS = 3.0
"""How many index heights long a whole face's `up` is."""

CROP_ROWS, CROP_COLUMNS = 64, 48
CROP_INDEX = 36.0
"""How tall the index stands in the reader's upright crop."""

# The reader's output. The fourteenth rank is the joker, whose suit is its colour.
RANK, SUIT, CORRECTION = slice(0, 14), slice(14, 18), slice(21, 25)
IS_INDEX, IS_FACE, RIGHT_HAND = 18, 19, 20
FEATURES = 192
"""How many features the reader gives for a crop, besides its answers."""
JOKER_RANK = 13
JOKER_SUITS = {"BJ": "H", "LJ": "S"}

SEGMENTER_HEIGHT = 8.0
"""How tall an index is made for the segmenter."""


class SegmentClass(IntEnum):
    """What the segmenter says that a place shows."""

    OTHER = 0
    LYING = 1
    """The face of a card that lies on the table."""
    HELD = 2
    """Either side of a card that is off the table."""
    BACK = 3
    HAND = 4
