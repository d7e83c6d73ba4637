"""Running a letters model's sequence network, which reads J, Z and fluent spelling."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gesture_app.methods.fusion import softmax
from gesture_app.models.card import damaged
from gesture_app.models.ranking import chosen_labels
from gesture_app.runtime.network import load_onnx

SEQUENCE = "sequence.onnx"
_CONTEXT_STEPS = 16


class SequenceModel:
    def __init__(self, folder: Path, letters: Sequence[str], only: Sequence[str] = ()) -> None:
        self.letters = letters
        self._network = load_onnx(folder / SEQUENCE)
        if self._network.outputs[0].shape[2] != len(letters) + 1:
            raise damaged(folder)
        allowed = chosen_labels(letters, only)
        self._off = np.array([False, *(letter not in allowed for letter in letters)])

    def chances(self, steps: np.ndarray) -> np.ndarray:
        """(t, 21, 2) steps of any length, NaN for no hand, to (t, 1 + letters) CTC chances."""
        window = self._network.inputs[0].shape[1]
        padded = np.pad(np.nan_to_num(steps), ((0, window), (0, 0), (0, 0)))
        parts: list[np.ndarray] = []
        start = 0
        while not parts or start + 2 * _CONTEXT_STEPS < len(steps):
            both_ways = np.stack([padded[start : start + window]] * 2)
            both_ways[1, ..., 0] *= -1
            logits = self._network.feed(both_ways).mean(axis=0)
            is_last = start + window >= len(steps)
            parts.append(
                logits[_CONTEXT_STEPS * bool(start) : None if is_last else -_CONTEXT_STEPS]
            )
            start += window - 2 * _CONTEXT_STEPS
        chances = softmax(np.concatenate(parts)[: len(steps)])
        chances[:, 0] += chances[:, self._off].sum(axis=1)
        chances[:, self._off] = 0
        return chances
