"""Running a handshape model: a branch on landmark geometry, fused with the MSDCNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE, Guess
from gesture_app.methods.fusion import softmax
from gesture_app.models.card import damaged, read_card
from gesture_app.runtime.network import Network, load_onnx

GEOMETRY, MSDCNN = BRANCHES = ("geometry", "msdcnn")
# Of the chance of a label that is switched off, this share counts as `none`: a near miss goes
# to the nearest label left on, while a clear showing of the other label writes nothing.
_OFF_TO_NONE = 0.1


class HandshapeModel:
    """`only` limits the answers to some labels. `branch` runs one branch alone."""

    def __init__(self, folder: Path, only: Sequence[str] = (), branch: str = "") -> None:
        self.card = card = read_card(folder)
        self.labels = card.labels
        self._networks = {name: load_onnx(folder / f"{name}.onnx") for name in BRANCHES}
        try:
            self.threshold = float(card.thresholds["sure"])
            self.none = self.labels.index(NONE)
            self._alone = {name: float(card.settings["weight_alone"][name]) for name in BRANCHES}
            self._fused = {name: float(card.settings["weight_fused"][name]) for name in BRANCHES}
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error
        if any(net.outputs[0].size != len(self.labels) for net in self._networks.values()):
            raise damaged(folder)
        self._branch = branch
        self.answers = chosen_labels(self.labels, only)
        self._off = np.array([label not in (*self.answers, NONE) for label in self.labels])

    def probabilities(self, points_px: np.ndarray, skin: np.ndarray | None = None) -> np.ndarray:
        """One per label, from (21, 3) landmarks and, if at hand, the (2, 64, 64) segmented hand."""
        alone = GEOMETRY if skin is None else self._branch
        weights = {alone: self._alone[alone]} if alone else self._fused
        inputs = {GEOMETRY: points_px, MSDCNN: skin}
        logits = np.zeros(len(self.labels))
        for name, weight in weights.items():
            logits += weight * _run(self._networks[name], inputs[name])
        chances = softmax(logits)
        chances[self.none] += _OFF_TO_NONE * chances[self._off].sum()
        chances[self._off] = 0
        return np.asarray(chances / chances.sum())

    def rank(self, probabilities: np.ndarray, most: int = 3) -> list[Guess]:
        order = (i for i in np.argsort(-probabilities).tolist() if self.labels[i] in self.answers)
        return [Guess(self.labels[i], float(probabilities[i])) for i in order][:most]


def _run(network: Network, values: np.ndarray | None) -> np.ndarray:
    network.inputs[0][0] = values
    return np.asarray(network.run()[0][0])


def chosen_labels(labels: Sequence[str], only: Sequence[str]) -> set[str]:
    """Labels that the model lacks are passed over, so that one list can serve several models."""
    wanted = {label.casefold() for label in only}
    chosen = {label for label in labels if not only or label.casefold() in wanted}
    if not chosen:
        raise UserError(
            f"The model has none of the listed labels. List some of: {' '.join(labels)}."
        )
    return chosen
