"""Video files as phones and editors write them."""

from fractions import Fraction

import av
import numpy as np
import pytest

from vision.capture.video import VideoReader

RATE = 10


def write(path, seconds, sound_seconds=0, hidden_seconds=0, options=None):
    """Frames before time 0 are hidden, as `ffmpeg -c copy` leaves those before a cut."""
    with av.open(path, "w", options=options) as file:
        video = file.add_stream("mpeg4", RATE, width=64, height=48)
        sound = file.add_stream("aac", 8000, layout="mono") if sound_seconds else None
        for number in range(-hidden_seconds * RATE, seconds * RATE):
            noise = np.random.default_rng(abs(number)).integers(0, 255, (48, 64, 3), np.uint8)
            frame = av.VideoFrame.from_ndarray(noise, "bgr24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            file.mux(video.encode(frame))
        file.mux(video.encode())
        if sound:
            silence = np.zeros((1, 8000 * sound_seconds), np.float32)
            samples = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            samples.sample_rate, samples.pts = 8000, 0
            file.mux([*sound.encode(samples), *sound.encode()])
    return path


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_video_with_longer_sound_is_not_damaged(tmp_path, name):
    assert len(list(VideoReader(write(tmp_path / name, 2, sound_seconds=8)).times())) == 2 * RATE


def test_a_trimmed_video_is_not_damaged_and_begins_at_its_cut(tmp_path):
    times = list(VideoReader(write(tmp_path / "a.mp4", 2, hidden_seconds=4)).times())
    assert (times[0], len(times)) == (0, 2 * RATE)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_cut_video_is_read_as_far_as_it_goes_and_then_named(tmp_path, name):
    path = write(tmp_path / name, 10, options={"movflags": "faststart"} if "mp4" in name else None)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    times = []
    with pytest.raises(ValueError, match="cut off"):
        times.extend(VideoReader(path).times())
    assert 1 < times[-1] < 8
