"""The table that a handshape model learns from: one row for each view of each hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.progress import Progress
from gesture_app.training.datasets import Sample
from gesture_app.training.hand_features import extract
from gesture_app.training.hand_labels import HandLabels
from gesture_app.training.job import check_counts

_MOST_ROWS = 120_000  # a large set needs fewer variants; this bounds memory
_NONE_WEIGHT = 3.0  # `none` covers far more shapes than any letter does
_IDLE_WEIGHT = 10.0  # real idle hands, against the `none` rows that are made from other labels
_USABLE = "pictures that show a whole hand"


@dataclass
class HandRows:
    """Row-aligned arrays. Photos' rows come first, and only they have `skin`.

    `classes` is -1 for a row that teaches nothing. `sample` indexes `samples`. `plain` marks
    unaltered views.
    """

    labels: list[str]
    samples: list[Sample]
    points: np.ndarray
    skin: np.ndarray
    classes: np.ndarray
    sample: np.ndarray
    plain: np.ndarray
    skipped: list[str]

    def of(self, chosen: Sequence[bool]) -> np.ndarray:
        """The teaching rows of the samples marked in `chosen`."""
        return np.flatnonzero(np.array(chosen)[self.sample] & (self.classes >= 0))

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """How often to draw each row: labels equally, and small sets more than their share."""
        folders = [str(sample.collection) for sample in self.samples]
        collection = np.unique(folders, return_inverse=True)[1][self.sample[rows]]
        classes = self.classes[rows]
        cell = collection * len(self.labels) + classes
        weights = np.bincount(cell)[cell] ** -0.5
        weights[(classes == self.labels.index(NONE)) & (rows >= len(self.skin))] *= _IDLE_WEIGHT
        weights /= np.bincount(classes, weights)[classes]
        weights[classes == self.labels.index(NONE)] *= _NONE_WEIGHT
        return np.asarray(weights)


def build_rows(
    recipe: HandLabels,
    found: Sequence[Sample],
    most_variants: int,
    weights: Path,
    progress: Progress,
) -> HandRows:
    own = sorted({s.label for s in found if s.label != NONE and recipe.owns(s.label)})
    check_counts(found, own, _USABLE)
    labels = [*own, NONE]
    taught = {label: as_label for label, as_label in recipe.borrows.items() if as_label in labels}
    taught.update(zip(labels, labels, strict=True))
    photos = [s for s in found if s.label in taught and s.points is None]
    tabled = [s for s in found if s.label in taught and s.points is not None]
    if not photos:
        raise UserError("The data has no photos, which the MSDCNN needs. Add some for each label.")

    variants = max(1, min(most_variants, _MOST_ROWS // len(photos)))
    extraction = extract(photos, variants, weights, progress)
    views, samples = extraction.arrays, photos + tabled
    check_counts(
        [photos[i] for i in set(views.get("sample", ()))] + tabled, own, _USABLE, extraction.skipped
    )

    sample = np.concatenate([views["sample"], len(photos) + np.arange(len(tabled))])
    classes = np.array([labels.index(taught[s.label]) for s in samples])[sample]
    hanging = np.flatnonzero(views["hanging"])
    upright = np.array([label in recipe.upright or label == NONE for label in labels])
    classes[hanging] = np.where(upright[classes[hanging]], labels.index(NONE), -1)
    table_points = np.array([s.points for s in tabled], np.float32).reshape(-1, 21, 3)
    points = np.concatenate([views["points"], table_points])
    plain = np.concatenate([views["plain"], np.ones(len(tabled), bool)])
    return HandRows(
        labels, samples, points, views["skin"], classes, sample, plain, extraction.skipped
    )
