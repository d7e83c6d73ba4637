"""Limiting a model's answers to some of its labels, and ranking them."""

import itertools
from collections.abc import Sequence

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE, Guess
from gesture_app.core.labels import gloss_of

# Of the chance of a label that is switched off, this share counts as `none`: a near miss goes
# to the nearest label left on, while a clear showing of the other label writes nothing.
OFF_TO_NONE = 0.1


def chosen_labels(labels: Sequence[str], only: Sequence[str]) -> set[str]:
    """Labels that the model lacks are passed over, so that one list can serve several models."""
    wanted = set(map(gloss_of, only))
    chosen = {label for label in labels if not only or gloss_of(label) in wanted}
    if not chosen:
        raise UserError(f"The model has none of the listed labels. List some, such as {labels[0]}.")
    return chosen


class Answers:
    def __init__(self, labels: Sequence[str], only: Sequence[str]) -> None:
        self._labels = labels
        self.none = labels.index(NONE) if NONE in labels else None
        self._allowed = chosen_labels(labels, only)
        self._off = np.array([label not in self._allowed and label != NONE for label in labels])

    def limit(self, chances: np.ndarray) -> np.ndarray:
        limited = np.where(self._off, 0, chances)
        unclaimed = OFF_TO_NONE * chances[self._off].sum()
        total = limited.sum() + unclaimed
        if self.none is not None:
            limited[self.none] += unclaimed
        return np.asarray(limited / total)

    def rank(self, chances: np.ndarray, most: int = 3) -> list[Guess]:
        order = (i for i in np.argsort(-chances).tolist() if self._labels[i] in self._allowed)
        return [Guess(self._labels[i], float(chances[i])) for i in itertools.islice(order, most)]
