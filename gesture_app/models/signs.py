"""Running a signs model: one BiLSTM spots signs in a stream, and another names them."""

import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.finding import NONE, Guess
from gesture_app.methods.describers import Subject
from gesture_app.methods.fusion import softmax
from gesture_app.methods.spotting import SIGN_WIDTH, Cut
from gesture_app.models.card import damaged, read_card
from gesture_app.models.lessons import Examples, unit
from gesture_app.models.pictures import PictureModel, is_picture_model
from gesture_app.models.ranking import OFF_TO_NONE, Answers
from gesture_app.runtime.network import load_onnx

CLASSIFIER, SPOTTER, EXAMPLES = "classifier.onnx", "spotter.onnx", "examples.npz"
# A taught sign's logit is a line in its cosine to the takes, checked on glosses left out of
# training.
_TAUGHT_SLOPE, _TAUGHT_ZERO = 24.0, 0.2
_SAME_SIGN = 0.7

Pictures = Callable[[int], list[Subject]]
"""That many pictures, spread evenly over the sign."""


def vocabulary_chances(logits: np.ndarray, weight: float, labels: int) -> np.ndarray:
    """(..., classes) logits to chances over the labels, of which the last is `none`.

    Classes past the labels are signs outside the vocabulary. They count as switched off.
    """
    chances = softmax(weight * logits)
    known = chances[..., :labels].copy()
    known[..., -1] += OFF_TO_NONE * chances[..., labels:].sum(axis=-1)
    return np.asarray(known / known.sum(axis=-1, keepdims=True))


class SignModel:
    """A model whose recipe is features and a classifier `needs_pictures`, and cannot be taught."""

    def __init__(
        self, folder: Path, only: Sequence[str] = (), weights_dir: str = "", threads: int = 1
    ) -> None:
        card = read_card(folder)
        self.labels = [*(label for label in card.all_labels if label != NONE), NONE]
        self._trained = len(set(card.labels) - {NONE})
        self._spotter = load_onnx(folder / SPOTTER)
        self.needs_pictures = is_picture_model(card)
        try:
            self.threshold = float(card.thresholds["sure"])
            self._weight = float(card.settings["weight"])
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error
        if self.needs_pictures:
            self._pictured = PictureModel(folder, (), weights_dir, threads)
        else:
            self._classifier = load_onnx(folder / CLASSIFIER, tap_width=SIGN_WIDTH)
            if card.labels[-1:] != [NONE] or self._classifier.outputs[0].shape[1] <= self._trained:
                raise damaged(folder)
        self._answers = Answers(self.labels, only)
        self._examples = Examples(folder, card, self.labels)

    def spot(self, steps: np.ndarray, anchored: bool) -> np.ndarray:
        logits = self._spotter.feed(np.nan_to_num(steps), anchored)[0]
        return np.asarray(1 / (1 + np.exp(-logits)))

    def name(self, cut: Cut, pictures: Pictures) -> tuple[list[Guess], np.ndarray | None]:
        """The five likeliest glosses, best first, and what a lesson would keep of this sign.

        What the glosses leave of 1 is the chance of no sign.
        """
        if self.needs_pictures:
            steps = [self._pictured.describe(one) for one in pictures(self._pictured.head.steps)]
            named = self._pictured.head.chances(np.array(steps))[: self._trained]
            chances, embedding = np.append(named, max(0, 1 - named.sum())), None
        else:
            logits = self._classifier.feed(np.nan_to_num(cut.views), cut.anchored).mean(axis=0)
            members = [unit(unit(views).mean(axis=0)) for views in self._classifier.outputs[1:]]
            embedding = unit(np.concatenate(members))
            logits = self._with_lessons(logits, embedding)
            chances = vocabulary_chances(logits, self._weight, len(self.labels))
        ranked = self._answers.rank(self._answers.limit(chances), 6)
        return [guess for guess in ranked if guess.label != NONE][:5], embedding

    def _with_lessons(self, logits: np.ndarray, embedding: np.ndarray) -> np.ndarray:
        if not self._examples:
            return logits
        added = np.full(len(self.labels) - 1 - self._trained, -np.inf)
        logits = np.insert(logits, self._trained, added)
        cosines = 1 - self._examples.nearest(embedding) ** 2 / 2
        for index in np.flatnonzero(np.isfinite(cosines)):
            typical = unit(self._examples.rows[self._examples.classes == index].mean(axis=0))
            cosines[index] = (cosines[index] + typical @ embedding) / 2
        taught, count = _TAUGHT_SLOPE * (cosines - _TAUGHT_ZERO), len(self.labels)
        logits[:count] = np.maximum(logits[:count], taught)
        if cosines.max() >= _SAME_SIGN:  # it may be a sign that the network knows as unlisted
            logits[count:] = np.minimum(logits[count:], taught.max())
        return logits


def read_examples(folder: Path) -> dict[str, np.ndarray | None]:
    """Each gloss's typical (t, 2, 21, 2) steps, in face widths from the face, where it has any."""
    card = read_card(folder)
    examples = dict.fromkeys(sorted(set(card.all_labels) - {NONE}))
    if not (folder / EXAMPLES).exists():
        return examples
    try:
        with np.load(folder / EXAMPLES) as stored:
            return {**examples, **dict(zip(card.labels[:-1], stored["steps"], strict=True))}
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise damaged(folder) from error
