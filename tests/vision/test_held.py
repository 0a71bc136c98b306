"""The memory of where cards were held."""

import numpy as np

from vision.track.cues import Layout
from vision.track.held import HeldPlaces


def cards(*placed):
    at = np.array([at for at, _ in placed], complex)
    odds = np.eye(54)[[name for _, name in placed]]
    return Layout(at, np.full(len(at), -30j), np.full(len(at), 1.7 + 2.5j), at, odds)


def test_a_fan_marks_its_place_and_a_card_that_lies_or_passes_by_does_not():
    held = HeldPlaces()
    for moment in range(20):
        held.note(cards((0, 1), (900, 2)), np.array([3, -3]), moment / 2)
    held.note(cards((900j, 3)), np.array([3]), 9.8)
    cues = held.cues(cards((10, 1), (10, 4), (900, 2), (900j, 3)), 10)
    assert (cues["cards were held near it"] > 0.1).tolist() == [True, True, False, False]
    assert (cues["its name was held near it"] > 0.1).tolist() == [True, False, False, False]
