"""Running a signs model: one BiLSTM spots signs in a stream, and another names them."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.finding import NONE, Guess
from gesture_app.methods.fusion import softmax
from gesture_app.methods.spotting import Cut
from gesture_app.models.card import damaged, read_card
from gesture_app.models.ranking import OFF_TO_NONE, Answers
from gesture_app.runtime.network import load_onnx

CLASSIFIER, SPOTTER, EXAMPLES = "classifier.onnx", "spotter.onnx", "examples.npz"


def vocabulary_chances(logits: np.ndarray, weight: float, labels: int) -> np.ndarray:
    """(..., classes) logits to chances over the labels, of which the last is `none`.

    Classes past the labels are signs outside the vocabulary. They count as switched off.
    """
    chances = softmax(weight * logits)
    known = chances[..., :labels].copy()
    known[..., -1] += OFF_TO_NONE * chances[..., labels:].sum(axis=-1)
    return np.asarray(known / known.sum(axis=-1, keepdims=True))


class SignModel:
    def __init__(self, folder: Path, only: Sequence[str] = ()) -> None:
        card = read_card(folder)
        self._classifier, self._spotter = (
            load_onnx(folder / CLASSIFIER),
            load_onnx(folder / SPOTTER),
        )
        self._labels = len(card.labels)
        try:
            self.threshold = float(card.thresholds["sure"])
            self._weight = float(card.settings["weight"])
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error
        if card.labels[-1:] != [NONE] or self._classifier.outputs[0].shape[1] < self._labels:
            raise damaged(folder)
        self._answers = Answers(card.labels, only)

    def spot(self, steps: np.ndarray, anchored: bool) -> np.ndarray:
        logits = self._spotter.feed(np.nan_to_num(steps), anchored)[0]
        return np.asarray(1 / (1 + np.exp(-logits)))

    def name(self, cut: Cut, most: int = 5) -> list[Guess]:
        """The likeliest glosses, best first. What they leave of 1 is the chance of no sign."""
        logits = self._classifier.feed(np.nan_to_num(cut.views), cut.anchored).mean(axis=0)
        chances = self._answers.limit(vocabulary_chances(logits, self._weight, self._labels))
        return [guess for guess in self._answers.rank(chances, most + 1) if guess.label != NONE][
            :most
        ]


def read_examples(folder: Path) -> dict[str, np.ndarray]:
    """Each gloss's typical (t, 2, 21, 2) steps, in face widths from the face."""
    try:
        with np.load(folder / EXAMPLES) as stored:
            return dict(zip(read_card(folder).labels[:-1], stored["steps"], strict=True))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise damaged(folder) from error
