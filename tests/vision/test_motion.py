import numpy as np
import pytest

from vision.motion import Motion

CLOTH = np.full((135, 240, 3), (60, 100, 40), np.uint8)


@pytest.mark.parametrize(
    ("seconds", "stirred"),
    [pytest.param(1.5, False, id="a-trick-swept-up"), pytest.param(4, True, id="a-shuffle")],
)
def test_arms_all_over_the_table_are_a_shuffle_only_if_they_keep_on(seconds, stirred):
    motion, noticed = Motion(CLOTH, 0), False
    for frame in range(1, round(seconds * 10)):
        picture, top = CLOTH.copy(), frame * 23 % 110
        picture[top : top + 25] = 140, 170, 220
        motion.advance(picture, frame / 10)
        noticed |= motion.stirred_since is not None
    assert noticed is stirred


@pytest.mark.parametrize(("nearness", "stirred"), [(1, False), (0.6, True)])
def test_a_shuffle_fills_less_of_the_picture_from_higher_up(nearness, stirred):
    motion, noticed = Motion(CLOTH, 0), False
    motion.nearness = nearness
    for frame in range(1, 40):
        picture, top = CLOTH.copy(), 40 + frame * 13 % 36
        picture[top : top + 14] = 140, 170, 220
        motion.advance(picture, frame / 10)
        noticed |= motion.stirred_since is not None
    assert noticed is stirred


def test_the_table_under_a_heap_that_lay_for_minutes_is_known_again_once_it_is_swept():
    noise, heap = np.random.default_rng(1), np.zeros(CLOTH.shape[:2], bool)
    heap[30:110, 60:180] = True

    def frame(with_heap):
        picture = np.where((heap & with_heap)[..., None], 220, CLOTH)
        return (picture + noise.normal(0, 1.5, CLOTH.shape)).round().astype(np.uint8)

    motion = Motion(frame(False), 0)
    for second in range(1, 120):
        motion.advance(frame(True), second)
        motion.relearn(heap)
    motion.advance(frame(False), 120)
    assert motion.bare[heap].mean() > 0.95
