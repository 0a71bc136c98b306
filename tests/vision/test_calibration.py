import json

import cv2
import numpy as np
import pytest

from vision.calibration import Calibration, calibrate_dealing
from vision.detect.quality import cautions, glare
from vision.documents import DocumentError
from vision.edges import PictureEdge
from vision.pixels import Frame
from vision.render.fakes import FakeDealingCamera, FakeOverheadCamera
from vision.track.watcher import OverheadWatcher

CARDS = ["SA", "H7", "DK", "C4"]


def with_a_card_at_each_seat(seed):
    camera = FakeOverheadCamera(seed)
    for zone, card in enumerate(CARDS):
        camera.lay(zone, {card: card})
        camera.nudge(
            zone, [card], camera.calibration.zones[zone].centre - camera.position(zone, card)
        )
    return camera


@pytest.fixture(scope="module")
def picture():
    return with_a_card_at_each_seat(1).picture()


@pytest.fixture(scope="module")
def found():
    return FakeOverheadCamera(1).calibration


def seats_of(fans):
    return {fan.seats.index(max(fan.seats)): fan.cards[0].names[0][0] for fan in fans}


def test_stored_zones_say_where_the_seats_are_until_south_is_told(picture, found, recogniser):
    def laid(watcher):
        frames = enumerate([FakeOverheadCamera(1).picture()] * 2 + [picture] * 6)
        return [fan for n, each in frames for fan in watcher.step(Frame(each, n / 5))]

    turned = found.model_copy(update={"zones": {n: found.zones[(n + 1) % 4] for n in range(4)}})
    stored = laid(OverheadWatcher(recogniser, turned))
    assert seats_of(stored) == dict(enumerate([*CARDS[1:], CARDS[0]]))
    told = laid(OverheadWatcher(recogniser, turned, PictureEdge.TOP))
    assert seats_of(told) == dict(enumerate([*CARDS[2:], *CARDS[:2]]))


def test_the_dealing_camera_is_measured_by_one_card(recogniser):
    window = FakeDealingCamera(0)
    window.show("H3")
    (card,) = recogniser.read(window.picture()).cards
    measured = calibrate_dealing(window.picture(), card)
    assert measured.zones == {4: (0, 0, 640, 480)}
    assert measured.index_height == pytest.approx(56, rel=0.1)


def test_cautions(picture, recogniser):
    def of(picture):
        return cautions(picture, recogniser.read(picture))

    glaring = cv2.circle(picture.copy(), (700, 300), 90, (255, 255, 255), -1)
    small = cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    assert of(picture) == []
    assert of(glaring) == ["glare"]
    assert glare(glaring, recogniser.read(glaring).cards) == pytest.approx(700 + 300j, abs=15)
    assert "blur" in of(cv2.GaussianBlur(picture, (0, 0), 2.5))
    assert "small" in of(small)
    assert "dark" in of(picture // 4)
    assert "tint" in of(cv2.multiply(picture, (0.2, 0.6, 1, 0)))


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
