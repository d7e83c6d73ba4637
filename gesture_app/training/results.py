"""How a model did on held-out samples: the same figures for the window and for reports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gesture_app.training.datasets import Sample

_KEPT_CHANCES = 5


class Scored(NamedTuple):
    """One sample. `chances` holds the likeliest few labels; the rest count as 0."""

    path: str
    label: str
    answer: str
    chances: dict[str, float]


class Rates(NamedTuple):
    """One label against the rest."""

    sensitivity: float
    precision: float
    specificity: float
    f_measure: float


def scored(samples: Sequence[Sample], labels: Sequence[str], chances: np.ndarray) -> list[Scored]:
    rows = []
    for sample, row in zip(samples, chances, strict=True):
        best = {labels[i]: round(float(row[i]), 6) for i in np.argsort(-row)[:_KEPT_CHANCES]}
        rows.append(Scored(str(sample.path), sample.label, next(iter(best)), best))
    return rows


@dataclass(frozen=True)
class Results:
    """`split` says how the samples were kept from training."""

    split: str
    rows: list[Scored]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Results":
        return cls(stored["split"], [Scored(*row) for row in stored["rows"]])

    def to_json(self) -> dict[str, Any]:
        return {"split": self.split, "rows": self.rows}

    @cached_property
    def labels(self) -> list[str]:
        return sorted({row.label for row in self.rows})

    @cached_property
    def answers(self) -> list[str]:
        """The labels, then whatever else was answered."""
        return self.labels + sorted({row.answer for row in self.rows} - set(self.labels))

    @cached_property
    def confusion(self) -> Counter[tuple[str, str]]:
        """Counts by (true label, answer)."""
        return Counter((row.label, row.answer) for row in self.rows)

    @property
    def accuracy(self) -> float:
        return sum(row.label == row.answer for row in self.rows) / max(len(self.rows), 1)

    def figures(self) -> dict[str, Any]:
        return {"split": self.split, "samples": len(self.rows), "accuracy": round(self.accuracy, 4)}

    @cached_property
    def rates(self) -> dict[str, Rates]:
        truths, answers = Counter(r.label for r in self.rows), Counter(r.answer for r in self.rows)
        rates = {}
        for label in self.labels:
            hits, others = self.confusion[label, label], len(self.rows) - truths[label]
            rates[label] = Rates(
                hits / truths[label],
                hits / max(answers[label], 1),
                1 - (answers[label] - hits) / max(others, 1),
                2 * hits / (truths[label] + answers[label]),
            )
        return rates

    @property
    def mean_rates(self) -> Rates:
        return Rates(*np.mean(list(self.rates.values()) or [Rates(0, 0, 0, 0)], axis=0).tolist())

    def roc(self, label: str | None = None) -> np.ndarray:
        """(n, 2) false and true positive rates: of one label, or of all labels pooled."""
        labels = self.labels if label is None else [label]
        chances = np.array([row.chances.get(each, 0.0) for each in labels for row in self.rows])
        is_it = np.array([row.label == each for each in labels for row in self.rows], bool)
        order = np.argsort(-chances)
        last_of_ties = np.diff(chances[order], append=-1) != 0
        counts = np.stack([~is_it[order], is_it[order]], axis=1).cumsum(axis=0)[last_of_ties]
        rates = counts / np.maximum(counts[-1:], 1)
        return np.concatenate([[[0, 0]], rates, [[1, 1]]])


def area_under(curve: np.ndarray) -> float:
    return float(np.trapezoid(curve[:, 1], curve[:, 0]))
