"""Mandarin's tones as a pitch curve. Left to itself, the model speaks with those of English."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pypinyin import Style, lazy_pinyin

Curve = NDArray[np.float32]
# On Chao's scale, from 1 at the bottom of the voice to 5 at its top. Tone 5 is the neutral one.
_WITHIN = {1: (5, 5), 2: (2.6, 2.4, 3.4, 5), 3: (2.2, 1.2, 1), 4: (5.4, 5, 3, 1.6), 5: (2.4, 1.8)}
_AT_THE_END = _WITHIN | {3: (2.2, 1, 1, 2.6), 4: (5.4, 4.8, 2.5, 0.8)}
_MIDDLE, _SEMITONES_A_STEP = 3.2, 2.6
_VOICED_HERTZ, _FULLY_VOICED = 60, 0.6


def pinyin_of(text: str) -> list[str]:
    """Return each syllable in pinyin, ending in the tone that it takes beside its neighbours."""
    alone: list[str] = lazy_pinyin(text, Style.TONE3, neutral_tone_with_five=True)
    spoken = alone.copy()
    for at, (this, following) in enumerate(pairwise(alone)):
        if text[at] in "一不" and text[at + 1] != "十":
            spoken[at] = this[:-1] + ("2" if following[-1] == "4" else "4")
        elif this[-1] == following[-1] == "3":
            spoken[at] = this[:-1] + "2"
    return spoken


def with_tones(pitch: Curve, tones: Sequence[int], spans: Sequence[tuple[int, int]]) -> Curve:
    """Return `pitch`, in hertz for each frame, with each span of frames given its tone."""
    shapes = [*(_WITHIN[tone] for tone in tones[:-1]), _AT_THE_END[tones[-1]]]
    frames = [np.linspace(*span, len(shape)) for span, shape in zip(spans, shapes, strict=True)]
    steps = np.interp(np.arange(len(pitch)), np.concatenate(frames), np.concatenate(shapes))
    usual = np.median(pitch[pitch > _VOICED_HERTZ])
    voiced = np.clip(pitch / (_FULLY_VOICED * usual), 0, 1)
    hertz = usual * 2 ** ((steps - _MIDDLE) * _SEMITONES_A_STEP / 12)
    return np.asarray(hertz * voiced, np.float32)
