import base64
import json

import cv2
import numpy as np
import pytest

from vision.calibration import Calibration
from vision.detect.quality import cautions, glare
from vision.documents import DocumentError
from vision.edges import PictureEdge
from vision.pixels import Box, Frame
from vision.render.fakes import ZONES, FakeOverheadCamera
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
    bare = FakeOverheadCamera(1).picture()

    def laid(watcher):
        frames = enumerate([bare] * 2 + [picture] * 6)
        return [fan for n, each in frames for fan in watcher.step(Frame(each, n / 5))]

    turned = found.model_copy(update={"zones": {n: found.zones[(n + 1) % 4] for n in range(4)}})
    stored = laid(OverheadWatcher(recogniser, turned))
    assert seats_of(stored) == dict(enumerate([*CARDS[1:], CARDS[0]]))
    told = laid(OverheadWatcher(recogniser, turned, PictureEdge.TOP))
    assert seats_of(told) == dict(enumerate([*CARDS[2:], *CARDS[:2]]))


def test_each_fault_of_a_picture_gets_its_caution(picture, recogniser):
    def of(picture):
        return cautions(picture, recogniser.read(picture))

    picture = np.hstack([Box.around([zone.centre], 150).cut(picture) for zone in ZONES.values()])
    glaring = cv2.circle(picture.copy(), (300, 40), 35, (255, 255, 255), -1)
    small = cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    assert of(picture) == []
    assert of(glaring) == ["glare"]
    assert glare(glaring, recogniser.read(glaring).cards) == pytest.approx(300 + 40j, abs=15)
    assert "blur" in of(cv2.GaussianBlur(picture, (0, 0), 2.5))
    assert "small" in of(small)
    assert "dark" in of(picture // 4)
    assert "tint" in of(cv2.multiply(picture, (0.2, 0.6, 1, 0)))


def test_a_calibration_survives_its_file(found, tmp_path):
    found.save(tmp_path / "camera.json")
    loaded = Calibration.load(tmp_path / "camera.json")
    assert loaded == found


@pytest.mark.parametrize(
    ("stored", "zones"),
    [({str(seat): box for seat, box in ZONES.items()}, ZONES), ({"4": [0, 0, 1920, 1080]}, {})],
    ids=["overhead", "dealing"],
)
def test_a_calibration_of_an_earlier_version_opens(tmp_path, stored, zones):
    thumbnail = base64.b64encode(cv2.imencode(".png", np.zeros((135, 240, 3), np.uint8))[1])
    earlier = {"version": 1, "size": [1920, 1080], "index_height": 35.5, "zones": stored}
    earlier |= {"paper": [210.0, 221.0, 225.0], "table": thumbnail.decode()}
    (tmp_path / "c.json").write_text(json.dumps(earlier))
    loaded = Calibration.load(tmp_path / "c.json")
    assert (loaded.size, loaded.index_height, loaded.zones) == ((1920, 1080), 35.5, zones)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "size": None}, "version"),
        ({"index_height": -3}, "index_height"),
        ({"zone": {}}, "zone: Extra inputs"),
        ({"zones": {"0": [0, 0, 99, 99]}}, "zones must be 0 to 3"),
        ({"zones": ZONES | {3: [0, 0, 99, 9999]}}, "outside the picture"),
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
