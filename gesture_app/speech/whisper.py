"""Speech to English text, by Whisper on CTranslate2."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from gesture_app.media.microphone import RATE_HZ
from gesture_app.runtime.hub import MEL_FILTERS, TOKENIZER, damaged_network

_WINDOW, _HOP, _HEARS_S = 400, 160, 30  # Whisper's own
_QUICK_SILENCE_S, _QUICK_LEAST_S = 3, 10
_PROMPT = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
_TOKENS_A_SECOND = 10  # over twice the fastest talk
_NO_SPEECH, _GARBLED, _REPETITIVE = 0.6, -1.0, 2.4  # the thresholds that Whisper's makers use
_SURE = -0.7  # mean log chance of a token; set by judgement, a little above _GARBLED


class Heard(NamedTuple):
    """`text` is empty if there were no words."""

    text: str
    sure: bool


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            # One thread: the other cores belong to sign recognition.
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=1
            )
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._filters = np.load(folder / MEL_FILTERS)
        except Exception as error:  # the tokenizer raises nothing narrower
            raise damaged_network(folder) from error

    def hear(self, samples: np.ndarray, quick: bool = False) -> Heard:
        """Whisper learned on sound padded to 30 s. `quick` pads less: it takes a quarter of the
        time, and errs a little more."""
        length_s = len(samples) / RATE_HZ
        padded_s = max(_QUICK_LEAST_S, int(length_s) + _QUICK_SILENCE_S) if quick else _HEARS_S
        spectrum = self._log_mel(samples, min(padded_s, _HEARS_S) * RATE_HZ // _HOP)
        result = self._model.generate(
            ctranslate2.StorageView.from_array(spectrum),
            [_PROMPT],
            beam_size=1,
            # CTranslate2 gives half of this to the prompt.
            max_length=min(448, 2 * round(12 + _TOKENS_A_SECOND * length_s)),
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens).strip()
        likelihood = result.scores[0] * len(tokens) / (len(tokens) + 1)
        is_loop = len(text) > _REPETITIVE * len(zlib.compress(text.encode()))
        is_noise = result.no_speech_prob > _NO_SPEECH and likelihood < _GARBLED
        if is_noise or not re.search(r"\w", text):
            return Heard("", False)
        if is_loop:
            text = re.sub(r"(.{2,}?)\1{2,}", r"\1… ", text).strip()
        return Heard(text, likelihood >= _SURE and not is_loop)

    def _log_mel(self, samples: np.ndarray, frames: int) -> np.ndarray:
        """(1, bands, frames)."""
        padded = np.pad(samples, (_WINDOW // 2, _WINDOW))
        windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:frames]
        power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1])) ** 2
        mel = np.pad(power @ self._filters, ((0, frames - len(windows)), (0, 0)))
        levels = np.log10(np.maximum(mel, 1e-10))
        scaled = (np.maximum(levels, levels.max() - 8) + 4) / 4
        return np.ascontiguousarray(scaled.T[None], np.float32)
