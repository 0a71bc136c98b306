"""What training and recognition must agree on about the two networks."""

from pathlib import Path

MODELS = Path(__file__).parent / "models"

FINDER_STRIDE = 4
FINDER_MULTIPLE = 16
"""The finder's input is a multiple of this on both sides."""
FINDER_HEIGHTS = (11.0, 30.0)
"""The index heights, in pixels, that the finder answers to."""
FINDER_HEIGHT = 18.0

CROP_ROWS, CROP_COLUMNS = 64, 48
CROP_INDEX = 36.0
"""How tall the index stands in the reader's upright crop."""

# The reader's output. The fourteenth rank is the joker, whose suit is its colour.
RANK, SUIT, PRESENT, RIGHT_HAND, CORRECTION = slice(0, 14), slice(14, 18), 18, 19, slice(20, 24)
FEATURES = 192
JOKER_RANK = 13
JOKER_SUITS = {"BJ": "H", "LJ": "S"}
