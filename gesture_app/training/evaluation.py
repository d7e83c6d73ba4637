"""Scoring a model on labelled samples, through the same code that reads users' files."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from gesture_app.core.errors import UserError, explain
from gesture_app.core.finding import NONE, SIGN, WORD, Finding
from gesture_app.core.labels import gloss_of
from gesture_app.core.progress import Progress, silent
from gesture_app.core.workers import map_on_cores
from gesture_app.media.files import is_media, is_video
from gesture_app.media.reading import open_media
from gesture_app.methods.fusion import calibration_error
from gesture_app.models.card import read_card
from gesture_app.models.ranking import chosen_labels
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import TaskChoice
from gesture_app.tasks.protocol import Task
from gesture_app.training.datasets import Sample
from gesture_app.training.results import Results, Scored

_TIMED, _TIMING_S = 15, 1.5


class Outcome(NamedTuple):
    """`finding` is None when nothing was found; `error` says why if the file would not open."""

    sample: Sample
    finding: Finding | None
    error: str = ""

    @property
    def answer(self) -> str:
        # A sign is always given its likeliest gloss; an unsure one, on rest, says nothing.
        silent_on_rest = (
            self.sample.label == NONE
            and self.finding
            and self.finding.kind == SIGN
            and not self.finding.sure
        )
        return self.finding.label if self.finding and not silent_on_rest else NONE

    @property
    def is_among_guesses(self) -> bool:
        """Top-5 for signs, and top-3 for handshapes."""
        others = self.finding.alternatives if self.finding else ()
        return self.correct or any(other.label == self.sample.label for other in others)

    @property
    def correct(self) -> bool:
        return not self.error and self.answer == self.sample.label


@dataclass
class Evaluation:
    outcomes: list[Outcome]
    skipped: Counter[str] = field(default_factory=Counter)

    def results(self, split: str) -> Results:
        rows = []
        for outcome in self.outcomes:
            sample, found = outcome.sample, outcome.finding
            guesses = [(found.label, found.confidence), *found.alternatives] if found else []
            answer = "(unreadable)" if outcome.error else outcome.answer
            rows.append(Scored(str(sample.path), sample.label, answer, dict(guesses)))
        return Results(split, rows)

    def to_json(self) -> dict[str, Any]:
        outcomes = self.outcomes
        found = [(o.finding, o.correct) for o in outcomes if o.finding]
        sure = [correct for finding, correct in found if finding.sure]
        confidence = np.array([finding.confidence for finding, _ in found])
        labels = sorted({outcome.sample.label for outcome in outcomes})
        return {
            "accuracy": _share([outcome.correct for outcome in outcomes]),
            "accuracy_among_guesses": _share([outcome.is_among_guesses for outcome in outcomes]),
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
            "by_group": {
                f"{group} {label}": _share(
                    [
                        o.correct
                        for o in outcomes
                        if (o.sample.group, o.sample.label) == (group, label)
                    ]
                )
                for group, label in sorted({(o.sample.group, o.sample.label) for o in outcomes})
                if group
            },
            "unreadable": [outcome.error for outcome in outcomes if outcome.error],
        }


def evaluate(
    choice: TaskChoice, samples: Sequence[Sample], progress: Progress = silent
) -> Evaluation:
    """Samples whose label the model lacks, or that `choice` leaves out, are skipped and counted."""
    card = read_card(choice.folder)
    if not card.all_labels:
        raise UserError(f"The model {choice.folder.name} has no labels to score. Use `classify`.")
    if choice.task == "signs":
        spelled = {gloss_of(label): label for label in card.all_labels}
        samples = [replace(s, label=spelled.get(gloss_of(s.label), s.label)) for s in samples]
    labels = [*card.all_labels, *[NONE] * (choice.task in ("letters", "digits"))]
    moving = card.settings.get("sequence_letters", [])
    known = chosen_labels([*labels, *moving], choice.only)

    def is_known(sample: Sample) -> bool:
        moves = sample.motion is not None or is_video(sample.path)
        return sample.label in known and (moves or sample.label in labels)

    scored = list(filter(is_known, samples))
    if not scored:
        raise UserError(
            "No sample has a label that the model knows. "
            f"Name each folder after one, such as {min(known)}."
        )
    choice.fetch_weights(progress)
    evaluation = Evaluation([], Counter(s.label for s in samples if not is_known(s)))
    for outcome in map_on_cores(lambda: choice.load(threads=1), _answer, scored):
        evaluation.outcomes.append(outcome)
        progress("Evaluating", len(evaluation.outcomes), len(scored))
    return evaluation


def time_per_sample(choice: TaskChoice, samples: Sequence[Sample]) -> float | None:
    """The median milliseconds to read a few of the files, decoding included."""
    files = [sample for sample in samples if is_media(sample.path)]
    task, times_s = choice.load(), []
    for sample in files[:: max(1, len(files) // _TIMED)]:
        began_s = time.perf_counter()
        if not _answer(task, sample).error:
            times_s.append(time.perf_counter() - began_s)
        if sum(times_s[1:]) > _TIMING_S:  # the first pays for warming up
            break
    return round(1000 * float(np.median(times_s)), 1) if times_s else None


def _answer(task: Task, sample: Sample) -> Outcome:
    landmarks = sample.motion or sample.points
    try:
        if landmarks is None:
            findings = answer(task, open_media(sample.path)).findings
        else:
            findings = task.read_landmarks(landmarks)
    except (UserError, OSError) as error:
        return Outcome(sample, None, explain(error))
    words = [found for found in findings if found.kind == WORD]  # a spelled clip says its word
    return Outcome(sample, next(iter(words + findings), None))


def _share(flags: Sequence[bool]) -> float | None:
    return round(sum(flags) / len(flags), 4) if flags else None
