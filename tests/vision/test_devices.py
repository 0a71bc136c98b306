import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from tests.vision.fake_optics import MODULE_2, MODULE_3, FakePicamera, FakeWebcam, table
from vision.capture.device import CameraError
from vision.capture.ribbon import RibbonDevice
from vision.capture.sources import FULL_HD, open_source
from vision.capture.stream import StreamDevice, without_secrets
from vision.capture.tuning import Tuner
from vision.capture.usb import Control, UsbDevice
from vision.detect.quality import edge_width


def install_picamera2(monkeypatch, cameras):
    opener = Mock(side_effect=cameras.__getitem__, global_camera_info=lambda: cameras)
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=opener))
    return opener


def ribbon(monkeypatch, modes=MODULE_3):
    fake = FakePicamera(modes)
    install_picamera2(monkeypatch, [fake])
    return fake, RibbonDevice(0, FULL_HD, 50)


def webcam(monkeypatch, lacks=()):
    return FakeWebcam(monkeypatch, lacks), UsbDevice("/dev/video0", FULL_HD, 50)


@pytest.fixture(params=[ribbon, webcam])
def opened(request, monkeypatch):
    return request.param(monkeypatch)


def run(fake, device, tuner, frames):
    """Returns the card as the last few pictures show it."""
    card, seen = table()[2], []
    for _ in range(frames):
        tuner.step(picture := device.read(), [card] if fake.cards else [])
        seen.append(card.cut(picture))
    return seen[-6:]


def paper(patch):
    return np.percentile(patch, 85, axis=(0, 1)).max()


def test_exposure_is_set_by_the_cards_and_again_when_the_light_doubles(opened):
    fake, device = opened
    tuner, fake.lens = Tuner(device), fake.sharp_at
    run(fake, device, tuner, 15)
    fake.cards = True
    assert paper(table()[2].cut(device.read())) == 255
    assert 160 < paper(run(fake, device, tuner, 200)[-1]) < 240
    fake.lamp *= 2.2
    assert 160 < paper(run(fake, device, tuner, 60)[-1]) < 240


def test_a_mains_lamp_does_not_flicker_and_a_passing_shadow_changes_nothing(opened):
    fake, device = opened
    tuner, fake.cards, fake.lamp = Tuner(device), True, 0.9
    assert np.ptp([paper(each) for each in run(fake, device, tuner, 200)]) <= 1
    held, fake.lamp = (fake.seconds, fake.gain), 0.2
    run(fake, device, tuner, 10)
    assert (fake.seconds, fake.gain) == held


def test_both_kinds_are_told_of_the_mains(monkeypatch):
    assert ribbon(monkeypatch)[0].controls["AeFlickerPeriod"] == 10_000
    assert webcam(monkeypatch)[0].controls[Control.MAINS] == 1


def test_the_lens_is_focused_on_cards_and_put_back_there_at_the_next_start(opened, tmp_path):
    fake, device = opened
    fake.cards = True
    assert edge_width(table()[2].cut(device.read())) > 8
    assert edge_width(run(fake, device, Tuner(device, tmp_path / "focus.json"), 190)[-1]) < 3.8
    found, fake.lens = fake.lens, 0
    run(fake, device, Tuner(device, tmp_path / "focus.json"), 6)
    assert fake.lens == found


def test_a_camera_that_is_moved_higher_is_focused_again(opened, tmp_path):
    fake, device = opened
    (tmp_path / "focus.json").write_text("damaged")
    tuner, fake.cards = Tuner(device, tmp_path / "focus.json"), True
    run(fake, device, tuner, 190)
    fake.sharp_at *= 0.4
    assert edge_width(run(fake, device, tuner, 170)[-1]) < 3.8


def test_a_webcam_with_no_controls_still_gives_pictures(monkeypatch):
    fake, device = webcam(monkeypatch, lacks=set(Control))
    tuner, fake.cards = Tuner(device), True
    assert run(fake, device, tuner, 20)
    assert not tuner.focusing


def test_a_webcam_is_asked_for_mjpg_before_its_size(monkeypatch):
    asked = webcam(monkeypatch)[0].asked
    assert asked.index(cv2.CAP_PROP_FOURCC) < asked.index(cv2.CAP_PROP_FRAME_WIDTH)


@pytest.mark.parametrize(("modes", "size"), [(MODULE_2, (3280, 2464)), (MODULE_3, (2304, 1296))])
def test_a_ribbon_camera_uses_its_whole_field(monkeypatch, modes, size):
    assert ribbon(monkeypatch, modes)[0].sensor_size == size


def test_a_hung_ribbon_camera_gives_up_and_can_be_closed(monkeypatch):
    fake, device = ribbon(monkeypatch)
    fake.hung = True
    with pytest.raises(CameraError, match="check its cable"):
        device.read()
    device.close()
    assert fake.closed


class Phone(BaseHTTPRequestHandler):
    """Sends MJPEG for a while and hangs up. Each connection is brighter than the last."""

    def do_GET(self):
        self.server.calls += 1
        if self.path != "/video":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        level = min(40 * self.server.calls, 240)
        jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), level, np.uint8))[1].tobytes()
        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
        for _ in range(60):
            self.wfile.write(head + jpeg + b"\r\n")
            threading.Event().wait(0.005)

    def log_message(self, *_):
        pass


@pytest.fixture
def phone(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Phone) as server:
        server.calls = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_phones_stream_is_read_and_taken_up_again_after_it_drops(phone):
    camera, levels = open_source(f"http://{phone}/video"), set()
    for _ in range(30_000):
        if frame := camera.newest(0):
            levels.add(round(frame.picture.mean() / 40))
        if len(levels) > 1:
            break
        threading.Event().wait(0.001)
    camera.close()
    assert len(levels) == 2


def test_a_wrong_address_is_named_without_its_password(phone):
    with pytest.raises(CameraError) as error:
        StreamDevice(f"http://me:s3cr@t@{phone}/nothing?token=abc")
    assert f"no video at http://{phone};" in str(error.value)


def test_a_frame_that_opencv_leaves_flat_gets_its_shape(monkeypatch):
    fake, device = webcam(monkeypatch)
    fake.flat = True
    assert device.read().shape == table()[0].shape


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://me:secret@10.0.0.7:554/live", "rtsp://10.0.0.7:554"),
        ("rtsp://cam.local/user=me&password=secret&channel=1", "rtsp://cam.local"),
        ("http://[fe80::1]:8080/video?token=secret", "http://[fe80::1]:8080"),
        ("rtsp://me:se/cr?et@cam.local/live", "rtsp://…"),
        ("rtsp://cam.local/password=se@cret", "rtsp://…"),
        ("/dev/video0", "/dev/video0"),
    ],
)
def test_only_the_scheme_and_host_of_an_address_are_shown(address, shown):
    assert without_secrets(address) == shown


def test_a_ribbon_camera_is_in_focus_however_late_its_lens_obeys(monkeypatch):
    fake, device = ribbon(monkeypatch)
    fake.cards, fake.lag = True, 11
    assert edge_width(run(fake, device, Tuner(device), 90)[-1]) < 3.8


def test_an_absent_ribbon_camera_is_never_opened_and_its_cable_is_named(monkeypatch):
    opener = install_picamera2(monkeypatch, [])
    with pytest.raises(CameraError, match="check its cable"):
        RibbonDevice(0, FULL_HD, 50)
    assert not opener.called
