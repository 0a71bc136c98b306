import json

import cv2
import numpy as np
import pytest

from vision.bumps import BumpDetector
from vision.calibration import Calibration, CalibrationError, calibrate, calibrate_dealing, cautions
from vision.documents import DocumentError
from vision.fakes import DealingWindow, Felt
from vision.names import PACK
from vision.recogniser import Recogniser
from vision.sources import Frame
from vision.watcher import Watcher

CARDS = ["SA", "H7", "DK", "C4"]


def with_a_card_at_each_seat(seed):
    felt = Felt(seed)
    for zone, card in enumerate(CARDS):
        felt.lay(zone, {card: card})
        felt.nudge(zone, [card], felt.calibration.zones[zone].centre - felt.position(zone, card))
    return felt


@pytest.fixture(scope="module")
def picture():
    return with_a_card_at_each_seat(1).picture()


@pytest.fixture(scope="module")
def found(picture):
    return calibrate(picture, Recogniser())


def test_a_card_at_each_seat_gives_zones_and_scale_that_work(picture, found, recogniser):
    assert found.index_height == pytest.approx(36, rel=0.08)
    fans = Watcher(recogniser, found).step(Frame(picture, 0))
    read = {fan.seats.index(max(fan.seats)): fan.cards[0].names[0][0] for fan in fans}
    assert read == dict(enumerate(CARDS))


def test_a_missing_card_is_named_as_the_cause(recogniser):
    felt = with_a_card_at_each_seat(1)
    felt.lift(2)
    with pytest.raises(CalibrationError, match="expected 4 cards but saw 3"):
        calibrate(felt.picture(), recogniser)


def test_the_dealing_camera_has_one_zone(recogniser):
    window = DealingWindow(0)
    window.show("H3")
    assert calibrate_dealing(window.picture(), recogniser).zones == {4: (0, 0, 640, 480)}


def test_zones_stop_at_the_edge_and_at_each_other(found):
    smaller = found.resized(0, -100, -100)
    assert smaller.zones[0] == found.zones[0].grown(-50)
    assert smaller.moved(0, 0, 500).zones[0].bottom == 1080
    assert smaller.moved(0, 500, 0).zones[0].right == found.zones[1].left
    assert smaller.resized(0, 900, 900).zones[0] == found.zones[0]
    assert found.resized(0, -5000, 0).zones[0].width >= 4 * found.index_height - 1
    assert found.turned().zones[0] == found.zones[1]


def test_cautions(picture, recogniser):
    glaring = cv2.circle(picture.copy(), (700, 300), 90, (255, 255, 255), -1)
    small = cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    assert cautions(picture, recogniser) == []
    assert cautions(glaring, recogniser) == ["glare"]
    assert "blur" in cautions(cv2.GaussianBlur(picture, (0, 0), 2.5), recogniser)
    assert "small" in cautions(small, recogniser)
    assert "dark" in cautions(picture // 4, recogniser)


def test_a_calibration_survives_its_file(found, tmp_path):
    found.save(tmp_path / "camera.json")
    loaded = Calibration.load(tmp_path / "camera.json")
    assert (loaded.zones, loaded.index_height) == (found.zones, found.index_height)
    assert np.array_equal(loaded.table, found.table)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "size": None}, "version"),
        ({"index_height": -3}, "index_height"),
        ({"table": "AAAA"}, "table"),
        ({"zones": {"0": [0, 0, 99, 99]}}, "zones must be 0 to 3"),
        ({"zones": {"4": [0, 0, 9999, 99]}}, "outside the picture"),
        ({"zones": {zone: [0, 0, 99, 99] for zone in "0123"}}, "overlap"),
    ],
)
def test_a_bad_file_names_its_fault(found, tmp_path, change, cause):
    (tmp_path / "c.json").write_text(json.dumps(json.loads(found.model_dump_json()) | change))
    with pytest.raises(DocumentError, match=cause):
        Calibration.load(tmp_path / "c.json")


def test_a_missing_or_cut_file_is_an_error(tmp_path):
    with pytest.raises(DocumentError, match="No such file"):
        Calibration.load(tmp_path / "c.json")
    (tmp_path / "c.json").write_text('{"version": 1, "si')
    with pytest.raises(DocumentError, match="Invalid JSON"):
        Calibration.load(tmp_path / "c.json")


@pytest.mark.parametrize("shift", [30, 25j, 300 + 200j])
def test_a_bump_is_noticed_until_it_is_put_right(shift):
    felt = Felt(1)
    detector = BumpDetector(felt.calibration)
    felt.bump(shift)
    assert [detector.step(felt.newest(now), now) for now in range(4)] == [False, False, True, True]
    felt.bump(0)
    assert not detector.step(felt.newest(5), 5)


@pytest.mark.parametrize("seed", range(3))
def test_cards_arms_and_dimming_are_no_bump(seed):
    felt = Felt(seed)
    detector = BumpDetector(felt.calibration)
    for zone in range(4):
        felt.lay(zone, dict(enumerate(PACK[:15])))
        felt.reach(zone)
    assert detector.can_tell
    assert not any(detector.step(Frame(felt.picture() // 2, now), now) for now in range(5))
