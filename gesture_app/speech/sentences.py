"""Cutting a microphone's sound into the stretches in which someone speaks."""

from collections import deque
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gesture_app.media.microphone import RATE_HZ
from gesture_app.runtime.network import load_onnx

BLOCK, _CONTEXT = 512, 64  # samples, as Silero's network wants them
BLOCK_S = BLOCK / RATE_HZ

OPENS, _CLOSES = 0.5, 0.35  # Silero's own thresholds
_LEAD_S = 0.3  # the network notices a soft first sound late
_SHORTEST_S = 0.15  # "no" is longer; a click or a knock is not
_PAUSE_S = 0.5
_LONG_S, _BREATH_S = 8.0, 0.15  # a long speech is cut at a breath
_LONGEST_S, _CUT_WITHIN_S = 25.0, 5.0  # Whisper hears 30 s at most


class VoiceDetector:
    """Silero's network, from its package. That is never imported, since it would import torch."""

    def __init__(self) -> None:
        file = "silero_vad/data/silero_vad_16k_sequence.onnx"
        path = Path(str(metadata.distribution("silero-vad").locate_file(file)))
        self._network = load_onnx(path, first_shape=(1, _CONTEXT + BLOCK))
        self._state = [np.zeros(1), np.zeros(1)]
        self._before = np.zeros(_CONTEXT, np.float32)

    def chance(self, block: np.ndarray) -> float:
        """That the next block holds speech."""
        chance = self._network.feed(np.concatenate([self._before, block]), *self._state)
        self._before, self._state = block[-_CONTEXT:], self._network.outputs[1:]
        return float(chance.item())


class Sentence(NamedTuple):
    samples: np.ndarray
    start_s: float
    end_s: float


class _Block(NamedTuple):
    samples: np.ndarray
    chance: float
    time_s: float


class SentenceCutter:
    def __init__(self) -> None:
        self._lead: deque[_Block] = deque(maxlen=round(_LEAD_S / BLOCK_S))
        self._blocks: list[_Block] = []
        self._quiet_s = 0.0

    @property
    def is_speaking(self) -> bool:
        """Whether enough has been heard to be sure of a sentence."""
        return sum(block.chance >= OPENS for block in self._blocks) * BLOCK_S >= _SHORTEST_S

    def so_far(self) -> Sentence:
        return _joined(self._blocks)

    def update(self, samples: np.ndarray, chance: float, time_s: float) -> Sentence | None:
        """The sentence that this block ends, if any."""
        block = _Block(samples, chance, time_s)
        if not self._blocks:
            self._lead.append(block)
            if chance >= OPENS:
                self._blocks, self._quiet_s = list(self._lead), 0.0
                self._lead.clear()
            return None
        self._blocks.append(block)
        self._quiet_s = self._quiet_s + BLOCK_S if chance < _CLOSES else 0.0
        length_s = len(self._blocks) * BLOCK_S
        if self._quiet_s >= (_BREATH_S if length_s > _LONG_S else _PAUSE_S):
            return self._cut(len(self._blocks))
        if length_s >= _LONGEST_S:
            late = range(len(self._blocks) - round(_CUT_WITHIN_S / BLOCK_S), len(self._blocks))
            return self._cut(min(late, key=lambda n: float(self._blocks[n].samples.std())))
        return None

    def _cut(self, place: int) -> Sentence | None:
        sentence = _joined(self._blocks[:place]) if self.is_speaking else None
        del self._blocks[:place]
        return sentence


def _joined(blocks: list[_Block]) -> Sentence:
    voiced_s = [block.time_s for block in blocks if block.chance >= _CLOSES] or [blocks[0].time_s]
    samples = np.concatenate([block.samples for block in blocks])
    return Sentence(samples, voiced_s[0] - BLOCK_S, voiced_s[-1])
