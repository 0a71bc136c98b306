import queue
import threading

import cv2
import numpy as np
import pytest

from vision.capture.device import CameraDevice, CameraError
from vision.capture.sources import Camera, PictureFolder, VideoFile, open_source


def flat(level):
    return np.full((48, 64, 3), level, np.uint8)


class Plugged(CameraDevice):
    """A device fed by the test, which knows when the camera's thread is waiting again."""

    def __init__(self):
        self.events, self.waiting, self.opened, self.closed = (
            queue.Queue(),
            threading.Semaphore(0),
            0,
            0,
        )

    def open(self):
        self.opened += 1
        return self

    def read(self):
        self.waiting.release()
        event = self.events.get(timeout=30)
        if isinstance(event, Exception):
            raise event
        return event

    def close(self):
        self.closed += 1

    def give(self, *events):
        for event in events:
            self.events.put(event)
            assert self.waiting.acquire(timeout=30)


@pytest.fixture
def plugged():
    device = Plugged()
    camera = Camera(device.open, retry=0)
    assert device.waiting.acquire(timeout=30)
    yield device, camera
    camera.close()
    for _ in range(device.opened):
        device.events.put(flat(0))


def test_only_the_newest_frame_is_handed_out(plugged):
    device, camera = plugged
    assert camera.newest(0) is None
    device.give(flat(1), flat(2))
    assert camera.newest(1).picture.max() == 2
    assert camera.newest(1.1).at == 1


def test_an_unplugged_camera_is_offline_and_then_reopened(plugged):
    device, camera = plugged
    device.give(flat(1), CameraError("gone"))
    assert (camera.newest(0), camera.fault) == (None, "gone")
    device.give(flat(2))
    assert camera.newest(1).picture.max() == 2
    assert (device.opened, device.closed, camera.fault) == (2, 1, None)


def test_a_stalled_camera_is_offline_and_a_hung_one_is_opened_afresh(plugged):
    device, camera = plugged
    device.give(flat(1))
    assert camera.newest(0)
    assert camera.newest(2) is None
    assert camera.newest(20) is None
    assert device.waiting.acquire(timeout=30)
    assert device.opened == 2


def test_a_video_plays_by_the_clock_once_it_exists(tmp_path):
    video = open_source(str(tmp_path / "table.avi"))
    assert isinstance(video, VideoFile)
    assert video.newest(0) is None
    assert "not a video" in video.fault
    writer = cv2.VideoWriter(
        str(tmp_path / "table.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48)
    )
    for number in range(5):
        writer.write(flat(50 * number))
    writer.release()
    shown = [round(video.newest(now).picture.mean() / 50) for now in (2, 2.05, 2.3, 9, 10)]
    assert shown == [0, 0, 3, 4, 4]


def test_a_folder_shows_its_pictures_in_order_and_skips_other_files(tmp_path):
    folder = open_source(str(tmp_path))
    assert isinstance(folder, PictureFolder)
    assert folder.newest(0) is None
    for name, level in (("a.png", 1), ("c.png", 2)):
        cv2.imwrite(str(tmp_path / name), flat(level))
    (tmp_path / "b.txt").write_text("notes")
    assert [folder.newest(now).picture.max() for now in (1, 1.5, 2, 3)] == [1, 1, 2, 2]
