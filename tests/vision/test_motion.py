"""What counts as motion, and what does not."""

from random import Random

import cv2
import numpy as np
import pytest

from vision.pixels import resized
from vision.render.fakes import FakeOverheadCamera
from vision.track.motion import Motion, shifted


@pytest.fixture(scope="module")
def pictures():
    camera = FakeOverheadCamera(1)
    camera.lay(0, {1: "SK", 2: "H9"})
    camera.lay(2, {3: "C4"})
    before = camera.picture()
    camera.lay(1, {4: "DA"})
    return before, camera.picture(), camera.position(1, 4)


def after_showing(first, second):
    motion = Motion(resized(first[:1072], 480, 268))
    motion.advance(resized(second[:1072], 480, 268))
    return motion


@pytest.mark.parametrize("brightness", [1, 0.25])
def test_a_card_that_arrives_is_motion_there_and_nowhere_else(pictures, brightness):
    *both, at = pictures
    moving = after_showing(*(cv2.convertScaleAbs(each, alpha=brightness) for each in both)).moving
    rows, columns = np.nonzero(moving)
    assert len(rows) > 20
    assert abs(16 * (columns + 1j * rows) - at).max() < 160


def test_a_change_of_light_and_a_soft_shadow_are_no_motion(pictures):
    picture, shadow = pictures[0], np.linspace(0.5, 0.9, 1920)[None, :, None]
    assert not after_showing(picture, (picture * shadow).astype(np.uint8)).moving.any()


@pytest.mark.parametrize("seed", range(4))
def test_a_camera_that_sways_is_followed(pictures, seed):
    sway = complex(Random(seed).uniform(-6, 6), Random(-seed).uniform(-6, 6))
    motion = after_showing(pictures[0], shifted(pictures[0], sway))
    assert 4 * motion.shift == pytest.approx(sway, abs=1.5)
    assert motion.moving.mean() < 0.005
