"""Running a handshape model, with what it has been taught since it was trained."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.motion import PALM
from gesture_app.methods.describers import Subject
from gesture_app.methods.fusion import softmax
from gesture_app.models.card import Card, damaged, read_card
from gesture_app.models.lessons import Examples
from gesture_app.models.letter_sequence import SequenceModel
from gesture_app.models.pictures import PictureModel, is_picture_model
from gesture_app.models.ranking import Answers
from gesture_app.runtime.network import load_onnx

GEOMETRY, MSDCNN = BRANCHES = ("geometry", "msdcnn")
_PAIRS = np.triu_indices(21, 1)
# An example nearer than the reach adds to its label's log chance. One signer's takes of a shape
# are typically 0.3 apart, and different shapes 0.8.
_REACH, _PULL = 0.8, 15.0
_LEAST_CHANCE, _TAUGHT_CHANCE = 0.003, 0.01
_LOGIT_SHARE = 0.06


class Judged(NamedTuple):
    """`chances` has one for each label. `embedding` is what a lesson keeps of this hand."""

    chances: np.ndarray
    embedding: np.ndarray


class _Branches:
    """A branch on landmark geometry, fused with the MSDCNN. `alone` runs one of them."""

    def __init__(self, folder: Path, card: Card, alone: str) -> None:
        self._networks = {name: load_onnx(folder / f"{name}.onnx") for name in BRANCHES}
        self._alone = {name: float(card.settings["weight_alone"][name]) for name in BRANCHES}
        self._fused = {name: float(card.settings["weight_fused"][name]) for name in BRANCHES}
        self.branch = alone
        if any(net.outputs[0].size != len(card.labels) for net in self._networks.values()):
            raise damaged(folder)

    def __call__(self, points_px: np.ndarray, subject: Subject | None) -> Judged:
        alone = self.branch if subject else GEOMETRY
        weights = {alone: self._alone[alone]} if alone else self._fused
        logits = {GEOMETRY: self._networks[GEOMETRY].feed(points_px)[0]}
        if subject and MSDCNN in weights:
            logits[MSDCNN] = self._networks[MSDCNN].feed(subject.skin)[0]
        fused = np.sum([weight * logits[name] for name, weight in weights.items()], axis=0)
        return Judged(softmax(fused), _LOGIT_SHARE * (logits[GEOMETRY] - logits[GEOMETRY].mean()))


class _Pictured:
    """A recipe of features and a classifier. It needs the picture, and is blind without it."""

    def __init__(self, model: PictureModel) -> None:
        self._model = model

    def __call__(self, points_px: np.ndarray, subject: Subject | None) -> Judged:
        chances = self._model.chances(subject) if subject else np.zeros(len(self._model.labels))
        return Judged(chances, np.empty(0))


class HandshapeModel:
    """`only` limits the answers to some labels. `branch` runs one branch alone."""

    def __init__(
        self,
        folder: Path,
        only: Sequence[str] = (),
        branch: str = "",
        weights_dir: str = "",
        threads: int = 1,
    ) -> None:
        self.card = card = read_card(folder)
        self.labels = list(dict.fromkeys([*card.all_labels, NONE]))
        try:
            self.threshold = float(card.thresholds["sure"])
            self._trained = (
                _Pictured(PictureModel(folder, (), weights_dir, threads))
                if is_picture_model(card)
                else _Branches(folder, card, branch)
            )
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error
        if only and {label.upper() for label in only} <= {"J", "Z"} - set(self.labels):
            raise UserError("J and Z are read as they grow out of I and D. List those too.")
        self.answers, self.none = Answers(self.labels, only), self.labels.index(NONE)
        self._examples = Examples(folder, card, self.labels)
        self._least = np.where(np.isin(self.labels, card.labels), _LEAST_CHANCE, _TAUGHT_CHANCE)
        letters = card.settings.get("sequence_letters")
        self.sequence = SequenceModel(folder, letters, only) if letters else None

    @property
    def is_robust(self) -> bool:
        """Whether rough landmarks will do. Lessons and picture features want well-fitted ones."""
        trained = self._trained
        return isinstance(trained, _Branches) and not (trained.branch or self._examples)

    def judge(self, points_px: np.ndarray, subject: Subject | None = None) -> Judged:
        """From (21, 3) landmarks and, if at hand, the hand's picture."""
        trained, logits = self._trained(points_px, subject)
        chances = np.pad(trained, (0, len(self.labels) - len(trained)))
        chances[self.none] += max(0.0, 1 - chances.sum())
        embedding = np.concatenate([_shape_of(points_px), logits]).astype(np.float32)
        if self._examples:
            pull = _PULL * (_REACH - self._examples.nearest(embedding)).clip(min=0)
            chances = chances + (chances + self._least) * np.expm1(pull)
        return Judged(self.answers.limit(chances / chances.sum()), embedding)


def _shape_of(points_px: np.ndarray) -> np.ndarray:
    """Joint distances and heights: the same for either hand, at any size and place."""
    about = points_px - points_px[PALM].mean(axis=0)
    about = about / (np.sqrt(np.square(about[:, :2]).sum(axis=1).mean()) + 1e-6)
    distances = np.linalg.norm(about[_PAIRS[0]] - about[_PAIRS[1]], axis=1)
    return np.concatenate([2 * distances / np.sqrt(len(distances)), about[:, 1] / np.sqrt(21)])
