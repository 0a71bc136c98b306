import numpy as np
import pytest

from controller.words.voicing.tones import pinyin_of, with_tones


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("一张五", "yi4 zhang1 wu3"),
        ("打九", "da2 jiu3"),
        ("不算", "bu2 suan4"),
        ("一十", "yi1 shi2"),
    ],
)
def test_a_tone_changes_beside_its_neighbour(text, spoken):
    assert pinyin_of(text) == spoken.split()


def test_each_syllable_is_given_its_tone_and_silence_stays():
    flat = np.array([0] * 5 + [150] * 40 + [0] * 5, np.float32)
    pitch = with_tones(flat, [1, 2, 4, 3], [(5, 14), (15, 24), (25, 34), (35, 44)])
    level, rising, falling, dipping = pitch[5:45].reshape(4, 10)
    assert not pitch[:5].any()
    assert level.min() == level.max() > 180
    assert rising[-1] > 1.3 * rising[0]
    assert falling[0] > 1.5 * falling[-1]
    assert dipping[4] < min(dipping[0], dipping[-1]) < 150
