"""Speech from Kokoro-82M (Apache-2.0), with the voices that npm's kokoro-js holds."""

import json
import subprocess
import tarfile
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from misaki.zh import ZHG2P
from numpy.typing import NDArray

from controller.words.speech import Language

Sound = NDArray[np.float32]
RATE = 24_000
MODEL, PACKAGE = "onnx-community/Kokoro-82M-v1.0-ONNX", "kokoro-js@1.2.1"
VOICES = {Language.CHINESE: "zm_yunxi", Language.ENGLISH: "af_heart"}
PEAK, SILENT, MARGIN_SECONDS = 0.89, 0.015, 0.05
_STYLE_SIZE = 256


class Speaker:
    def __init__(self, downloads: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Its idle threads would spin while Whisper works.
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(
            hf_hub_download(MODEL, "onnx/model.onnx"), options
        )
        tokenizer = Path(hf_hub_download(MODEL, "tokenizer.json")).read_text(encoding="utf-8")
        self._tokens: dict[str, int] = json.loads(tokenizer)["model"]["vocab"]
        self._styles = _styles(downloads)
        self._chinese = ZHG2P()
        self._english = {
            word: sound
            for name in ("us_silver.json", "us_gold.json")
            for word, sound in json.loads((files("misaki.data") / name).read_bytes()).items()
        }

    def say(self, text: str, language: Language, ending: str, speed: float) -> Sound:
        """At full volume, without the silence round it. `ending` is a mark of punctuation."""
        phonemes = self._phonemes(text, language) + ending
        tokens = [self._tokens[each] for each in phonemes if each in self._tokens]
        given = {
            "input_ids": np.array([[0, *tokens, 0]]),
            "style": self._styles[language][len(tokens)][None],
            "speed": np.array([speed], np.float32),
        }
        sound = self._model.run(None, given)[0].ravel()
        sound *= PEAK / np.abs(sound).max()
        heard, margin = np.flatnonzero(np.abs(sound) > SILENT), int(MARGIN_SECONDS * RATE)
        return np.asarray(sound[max(heard[0] - margin, 0) : heard[-1] + margin], np.float32)

    def _phonemes(self, text: str, language: Language) -> str:
        if language is Language.CHINESE:
            return str(self._chinese(text)[0])
        words = text.lower().replace(",", "").split()
        return " ".join(map(self._word, words)).replace("ɾ", "T").replace("ʔ", "t")

    def _word(self, word: str) -> str:
        if word == "a":
            return "ɐ"
        if found := self._english.get(word):
            return str(found["DEFAULT"] if isinstance(found, dict) else found)
        one = self._word(word.removesuffix("es" if word.endswith("xes") else "s"))
        return one + ("ᵻz" if one[-1] in "szʃʒʧʤ" else "s" if one[-1] in "ptkfθ" else "z")


def _styles(downloads: Path) -> dict[Language, Sound]:
    """For each length of utterance, the vector that makes the model speak in that voice."""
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
