"""Transcribes a clip with Whisper, so that it can be compared with the words that were meant."""

import re

import numpy as np
import torch
from pypinyin import Style, lazy_pinyin
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from controller.words.clips import number
from controller.words.translation import Language
from controller.words.voicing.speaking import RATE, Sound

MODELS = {Language.CHINESE: "openai/whisper-small", Language.ENGLISH: "openai/whisper-base"}
MODEL_RATE = 16_000
# Whisper's usual 30 seconds would take six times as long.
WINDOW_SECONDS, STEPS_A_SECOND, LEAD_IN_SECONDS = 5, 50, 0.3
MOST_TOKENS = 16
# The same for every clip. It gives the subject and the script, and no clip's words.
_SUBJECT = {
    Language.CHINESE: "以下是打扑克牌时说的话。",
    Language.ENGLISH: "Calls at a card table.",
}
_SPOKEN_AS = {"K": "凯", "两": "二", "兩": "二"}


class Listener:
    """A Whisper model for one language, cut down to clips of a few seconds."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._processor = WhisperProcessor.from_pretrained(MODELS[language])
        self._model = WhisperForConditionalGeneration.from_pretrained(MODELS[language]).eval()
        steps, encoder = WINDOW_SECONDS * STEPS_A_SECOND, self._model.model.encoder
        places = encoder.embed_positions.weight[:steps]
        encoder.embed_positions = torch.nn.Embedding.from_pretrained(places)  # type: ignore[no-untyped-call]
        self._model.config.max_source_positions = steps

    @torch.inference_mode()
    def transcribe(self, sound: Sound) -> str:
        tokenizer, model, language = self._processor.tokenizer, self._model, self.language
        padded = np.pad(resample_poly(sound, MODEL_RATE, RATE), int(LEAD_IN_SECONDS * MODEL_RATE))
        features = self._processor.feature_extractor(
            padded,
            sampling_rate=MODEL_RATE,
            max_length=WINDOW_SECONDS * MODEL_RATE,
            return_tensors="pt",
        )
        encoded = model.model.encoder(features.input_features)
        opening = f"<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>"
        given = tokenizer.encode(
            f"<|startofprev|> {_SUBJECT[language]}{opening}", add_special_tokens=False
        )
        heard: list[int] = []
        past = None
        while len(heard) < MOST_TOKENS and tokenizer.eos_token_id not in heard:
            step = model(
                encoder_outputs=encoded,
                decoder_input_ids=torch.tensor([heard[-1:] or given]),
                past_key_values=past,
            )
            past = step.past_key_values
            heard.append(int(step.logits[0, -1].argmax()))
        return str(tokenizer.decode(heard, skip_special_tokens=True)).strip()


def sounds(text: str, language: Language, tones: bool = True) -> list[str]:
    """Return a text's words, or in Mandarin its syllables, so that spelling does not matter."""
    spelled = re.sub(r"\d+", lambda found: _spelled(found[0], language), text)
    if language is Language.ENGLISH:
        return [w for w in re.findall("[a-z]+", spelled.lower().replace("'", "")) if w != "and"]
    characters = (_SPOKEN_AS.get(each, each) for each in spelled if each.isalpha())
    return lazy_pinyin("".join(characters), Style.TONE3 if tones else Style.NORMAL)


def _spelled(digits: str, language: Language) -> str:
    value = int(digits)
    known = value <= 10 or (value % 5 == 0 and value < 300)
    return number(value).of(language) if known else digits
