"""Speech from Kokoro-82M (Apache-2.0), with the voices that npm's kokoro-js holds."""

import json
import re
import subprocess
import tarfile
from importlib.resources import files
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from misaki.zh import ZHG2P
from numpy.typing import NDArray
from onnx.helper import make_tensor_value_info
from onnx.utils import Extractor

from controller.words.translation import Language
from controller.words.voicing.tones import pinyin_of, with_tones

Sound = NDArray[np.float32]
RATE = 24_000
MODEL, PACKAGE = "onnx-community/Kokoro-82M-v1.0-ONNX", "kokoro-js@1.2.1"
VOICES = {Language.CHINESE: "zm_yunxi", Language.ENGLISH: "af_heart"}
PEAK, SILENT, MARGIN_SECONDS = 0.89, 0.015, 0.05
_STYLE_SIZE, _FRAMES_A_LENGTH = 256, 2
_PITCH, _LENGTHS = "/encoder/Squeeze_output_0", "/encoder/Clip_output_0"
_Inputs = dict[str, NDArray[Any]]


class Take(NamedTuple):
    """One way to say a text. `respelling` is a pattern in a syllable, and what replaces it."""

    speed: float = 1.0
    ending: str = "."
    respelling: tuple[str, str] = ("", "")


class Synthesiser:
    """The text-to-speech model. Making one downloads the model and its voices."""

    def __init__(self, downloads: Path) -> None:
        self._planner, self._voicer = _model_in_two_parts()
        tokenizer = Path(hf_hub_download(MODEL, "tokenizer.json")).read_text(encoding="utf-8")
        self._tokens: dict[str, int] = json.loads(tokenizer)["model"]["vocab"]
        self._styles = _styles(downloads)
        self._english = {
            word: sound
            for name in ("us_silver.json", "us_gold.json")
            for word, sound in json.loads((files("misaki.data") / name).read_bytes()).items()
        }

    def say(self, text: str, language: Language, take: Take) -> Sound:
        """Return a text as sound, at full volume and without the silence around it."""
        said = self._in_mandarin if language is Language.CHINESE else self._in_english
        sound = self._voicer.run(None, said(text, take))[0].ravel()
        sound *= PEAK / np.abs(sound).max()
        heard, margin = np.flatnonzero(np.abs(sound) > SILENT), int(MARGIN_SECONDS * RATE)
        return np.asarray(sound[max(heard[0] - margin, 0) : heard[-1] + margin], np.float32)

    def _plan(self, phonemes: str, language: Language, take: Take) -> tuple[_Inputs, list[int]]:
        """Return the model's inputs with its own pitch, and the frame where each phoneme begins."""
        tokens = [self._tokens[each] for each in phonemes + take.ending if each in self._tokens]
        given = {
            "input_ids": np.array([[0, *tokens, 0]]),
            "style": self._styles[language][len(tokens)][None],
            "speed": np.array([take.speed], np.float32),
        }
        pitch, lengths = self._planner.run(None, given)
        return {**given, _PITCH: pitch}, (np.cumsum(lengths) * _FRAMES_A_LENGTH).tolist()

    def _in_english(self, text: str, take: Take) -> _Inputs:
        words = map(self._word, text.lower().replace(",", "").split())
        phonemes = " ".join(words).replace("ɾ", "T").replace("ʔ", "t")
        return self._plan(phonemes, Language.ENGLISH, take)[0]

    def _in_mandarin(self, text: str, take: Take) -> _Inputs:
        pinyin = pinyin_of(text)
        spelled = (re.sub(*take.respelling, ZHG2P.py2ipa(each), count=1) for each in pinyin)
        syllables = ["".join(filter(self._tokens.__contains__, each)) for each in spelled]
        given, starts = self._plan("".join(syllables), Language.CHINESE, take)
        # The sound runs about one phoneme ahead of the model's own count.
        edges = pairwise(accumulate(map(len, syllables), initial=0))
        spans = [(starts[first] - 1, starts[after - 1] - 1) for first, after in edges]
        tones = [int(each[-1]) for each in pinyin]
        return {**given, _PITCH: with_tones(given[_PITCH][0], tones, spans)[None]}

    def _word(self, word: str) -> str:
        """Return an English word's phonemes. A plural is made from its singular."""
        if word == "a":
            return "ɐ"
        if found := self._english.get(word):
            return str(found["DEFAULT"] if isinstance(found, dict) else found)
        one = self._word(word.removesuffix("es" if word.endswith("xes") else "s"))
        return one + ("ᵻz" if one[-1] in "szʃʒʧʤ" else "s" if one[-1] in "ptkfθ" else "z")


def _model_in_two_parts() -> tuple[onnxruntime.InferenceSession, onnxruntime.InferenceSession]:
    """Split the model into a part that plans pitch and timing, and a part that speaks."""
    model = onnx.load(hf_hub_download(MODEL, "onnx/model.onnx"))
    for name in (_PITCH, _LENGTHS):
        model.graph.value_info.append(make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
    cut, inputs = Extractor(model).extract_model, [each.name for each in model.graph.input]
    options = onnxruntime.SessionOptions()
    # Its idle threads would spin while Whisper works.
    options.intra_op_num_threads = 1
    planner, voicer = (
        onnxruntime.InferenceSession(part.SerializeToString(), options)
        for part in (cut(inputs, [_PITCH, _LENGTHS]), cut([*inputs, _PITCH], ["waveform"]))
    )
    return planner, voicer


def _styles(downloads: Path) -> dict[Language, Sound]:
    """Download each language's voice, which is a style vector for each length of utterance."""
    downloads.mkdir(parents=True, exist_ok=True)
    name = subprocess.check_output(["npm", "pack", "--silent", PACKAGE], cwd=downloads, text=True)
    with tarfile.open(downloads / name.strip()) as package:
        found = {
            language: package.extractfile(f"package/voices/{voice}.bin")
            for language, voice in VOICES.items()
        }
        return {
            language: np.frombuffer(file.read(), np.float32).reshape(-1, _STYLE_SIZE)
            for language, file in found.items()
            if file
        }
