"""Running a handshape model: a branch on landmark geometry, fused with the MSDCNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.finding import NONE
from gesture_app.methods.fusion import softmax
from gesture_app.models.card import damaged, read_card
from gesture_app.models.letter_sequence import SequenceModel
from gesture_app.models.ranking import Answers
from gesture_app.runtime.network import load_onnx

GEOMETRY, MSDCNN = BRANCHES = ("geometry", "msdcnn")


class HandshapeModel:
    """`only` limits the answers to some labels. `branch` runs one branch alone."""

    def __init__(self, folder: Path, only: Sequence[str] = (), branch: str = "") -> None:
        self.card = card = read_card(folder)
        self.labels = card.labels
        self._networks = {name: load_onnx(folder / f"{name}.onnx") for name in BRANCHES}
        try:
            self.threshold = float(card.thresholds["sure"])
            self._alone = {name: float(card.settings["weight_alone"][name]) for name in BRANCHES}
            self._fused = {name: float(card.settings["weight_fused"][name]) for name in BRANCHES}
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error
        if NONE not in self.labels or any(
            net.outputs[0].size != len(self.labels) for net in self._networks.values()
        ):
            raise damaged(folder)
        self._branch = branch
        self.answers = Answers(self.labels, only)
        letters = card.settings.get("sequence_letters")
        self.sequence = SequenceModel(folder, letters, only) if letters else None

    def probabilities(self, points_px: np.ndarray, skin: np.ndarray | None = None) -> np.ndarray:
        """One per label, from (21, 3) landmarks and, if at hand, the (2, 64, 64) segmented hand."""
        alone = GEOMETRY if skin is None else self._branch
        weights = {alone: self._alone[alone]} if alone else self._fused
        inputs = {GEOMETRY: points_px, MSDCNN: skin}
        logits = np.zeros(len(self.labels))
        for name, weight in weights.items():
            logits += weight * self._networks[name].feed(inputs[name])[0]
        return self.answers.limit(softmax(logits))
