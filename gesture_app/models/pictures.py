"""Running a model that is features followed by a classifier."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.finding import NONE, Guess
from gesture_app.methods.describers import Subject, make_describer
from gesture_app.models.card import Card, damaged, read_card
from gesture_app.models.head import Head
from gesture_app.models.ranking import Answers


def is_picture_model(card: Card) -> bool:
    return "layers" in card.settings


class PictureModel:
    def __init__(self, folder: Path, only: Sequence[str], weights_dir: str, threads: int) -> None:
        card = read_card(folder)
        self.labels, self.answers = card.labels, Answers(card.labels, only)
        try:
            self.head = Head(folder, card)
            self.threshold = float(card.thresholds["sure"])
            self.describe = make_describer(card.preprocessing["features"], weights_dir, threads)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error

    def chances(self, subject: Subject) -> np.ndarray:
        """They sum to less than 1 for a picture that is unlike any it was trained on."""
        return self.head.chances(self.describe(subject))

    def judge(self, subject: Subject) -> tuple[list[Guess], bool]:
        return self.rank(self.chances(subject))

    def rank(self, chances: np.ndarray) -> tuple[list[Guess], bool]:
        """The likeliest labels, and whether the first is sure."""
        guesses = self.answers.rank(self.answers.limit(chances) * chances.sum())
        return guesses, guesses[0].label != NONE and guesses[0].confidence >= self.threshold
