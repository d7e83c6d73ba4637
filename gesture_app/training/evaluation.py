"""Scoring a model on labelled samples, through the same code that reads users' files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gesture_app.core.errors import UserError, explain
from gesture_app.core.finding import NONE, Finding
from gesture_app.core.progress import Progress, silent
from gesture_app.core.workers import map_on_cores
from gesture_app.media.reading import open_media
from gesture_app.methods.fusion import calibration_error
from gesture_app.models.card import read_card
from gesture_app.models.handshapes import chosen_labels
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import TaskChoice
from gesture_app.tasks.protocol import Task
from gesture_app.training.datasets import Sample


class Outcome(NamedTuple):
    """`finding` is None when nothing was found; `error` says why if the file would not open."""

    sample: Sample
    finding: Finding | None
    error: str = ""

    @property
    def answer(self) -> str:
        return self.finding.label if self.finding else NONE

    @property
    def correct(self) -> bool:
        return not self.error and self.answer == self.sample.label


@dataclass
class Evaluation:
    outcomes: list[Outcome]
    skipped: Counter[str] = field(default_factory=Counter)

    def confusion(self) -> Counter[tuple[str, str]]:
        """Counts by (true label, answer)."""
        return Counter((outcome.sample.label, outcome.answer) for outcome in self.outcomes)

    def to_json(self) -> dict[str, Any]:
        outcomes = self.outcomes
        found = [(o.finding, o.correct) for o in outcomes if o.finding]
        sure = [correct for finding, correct in found if finding.sure]
        confidence = np.array([finding.confidence for finding, _ in found])
        labels = sorted({outcome.sample.label for outcome in outcomes})
        return {
            "accuracy": _share([outcome.correct for outcome in outcomes]),
            "samples": len(outcomes),
            "skipped": self.skipped.total(),
            "skipped_labels": dict(sorted(self.skipped.items())),
            "found": _share([bool(o.finding) for o in outcomes if o.sample.label != NONE]),
            "sure": round(len(sure) / len(outcomes), 4),
            "accuracy_when_sure": _share(sure),
            "calibration_error": round(
                calibration_error(confidence, np.array([correct for _, correct in found])), 4
            ),
            "by_label": {
                label: _share([o.correct for o in outcomes if o.sample.label == label])
                for label in labels
            },
            "unreadable": [outcome.error for outcome in outcomes if outcome.error],
        }


def evaluate(
    choice: TaskChoice, samples: Sequence[Sample], progress: Progress = silent
) -> Evaluation:
    """Samples whose label the model lacks, or that `choice` leaves out, are skipped and counted."""
    known = chosen_labels(read_card(choice.folder).labels, choice.only)
    scored = [sample for sample in samples if sample.label in known]
    if not scored:
        raise UserError(
            "No sample has a label that the model knows. "
            f"Name the folders: {' '.join(sorted(known))}."
        )
    choice.fetch_weights(progress)
    evaluation = Evaluation([], Counter(s.label for s in samples if s.label not in known))
    for outcome in map_on_cores(lambda: choice.load(threads=1), _answer, scored):
        evaluation.outcomes.append(outcome)
        progress("Evaluating", len(evaluation.outcomes), len(scored))
    return evaluation


def _answer(task: Task, sample: Sample) -> Outcome:
    if sample.points is not None:
        return Outcome(sample, task.read_points(sample.points))
    try:
        findings = answer(task, open_media(sample.path)).findings
    except UserError as error:
        return Outcome(sample, None, explain(error))
    return Outcome(sample, findings[0] if findings else None)


def _share(flags: Sequence[bool]) -> float | None:
    return round(sum(flags) / len(flags), 4) if flags else None
