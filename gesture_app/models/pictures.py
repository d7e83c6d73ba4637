"""Running a model that is features followed by a classifier."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.finding import NONE, Guess
from gesture_app.methods.describers import Subject, make_describer
from gesture_app.methods.fusion import softmax
from gesture_app.methods.layers import run_layers
from gesture_app.models.card import damaged, read_card
from gesture_app.models.head import read_layers
from gesture_app.models.ranking import Answers


class PictureModel:
    def __init__(self, folder: Path, only: Sequence[str], weights_dir: str, threads: int) -> None:
        self.card = card = read_card(folder)
        self._layers = read_layers(folder, card)
        self.answers = Answers(card.labels, only)
        try:
            self.threshold = float(card.thresholds["sure"])
            self._weight = float(card.settings["weight"])
            self.describe = make_describer(card.preprocessing["features"], weights_dir, threads)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error

    def chances(self, features: np.ndarray) -> np.ndarray:
        return self.answers.limit(
            softmax(self._weight * run_layers(self._layers, features[None])[0])
        )

    def judge(self, picture_bgr: np.ndarray) -> tuple[list[Guess], bool]:
        """The likeliest labels, and whether the first is sure."""
        guesses = self.answers.rank(self.chances(self.describe(Subject(picture_bgr))))
        return guesses, guesses[0].label != NONE and guesses[0].confidence >= self.threshold
