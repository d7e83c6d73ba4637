"""Training a recipe of stages: features, perhaps selection and a search, then a classifier."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gesture_app.core.finding import NONE
from gesture_app.core.labels import gloss_of
from gesture_app.core.progress import CurvePoint, plot, silent
from gesture_app.core.workers import CORES
from gesture_app.media.files import is_media, is_video
from gesture_app.methods.describers import Stage
from gesture_app.methods.fusion import fit_weights, softmax
from gesture_app.methods.layers import Layer, run_layers
from gesture_app.models.card import Card
from gesture_app.models.head import Familiar, distances_from, pack_head
from gesture_app.training.credits import borrowed_spotter, credit_sources
from gesture_app.training.datasets import Sample
from gesture_app.training.estimators import Classifier, fit_classifier, fit_preparation
from gesture_app.training.hand_labels import HAND_LABELS
from gesture_app.training.job import Job, Trained, check_counts
from gesture_app.training.results import Results, scored
from gesture_app.training.splits import in_turn
from gesture_app.training.stages import NETWORKS
from gesture_app.training.subjects import Described, describe_samples
from gesture_app.training.tuning import tune

_SURE = {"gender": 0.9, "signs": 0.4, "gait": 0.45}
_USUALLY_SURE = 0.6
_NOTES = {
    "gender": "It judges how a face appears, not who a person is, and was trained on adults only.",
    "gait": "An impression of a walk, not knowledge of a feeling. For research only.",
}
_TYPICAL_LEAD = 4.0  # scores are brought to this lead over the runner-up before calibration
_FAMILIAR_SHARE, _FAMILIAR_SLACK = 0.98, 1.1
_QUICK = ("lda", "least-squares", "ridge", "naive-bayes", "rbf", "klms-rbf", "elm")


class _Fit(NamedTuple):
    preparation: list[Layer]
    classifier: Classifier
    centres: np.ndarray | None


def usable_samples(job: Job) -> list[Sample]:
    of_clips = job.task in ("signs", "gait")
    files = [s for s in job.samples if is_media(s.path) and is_video(s.path) == of_clips]
    if job.task == "signs":
        return [
            s if s.take else replace(s, label=gloss_of(s.label)) for s in files if s.label != NONE
        ]
    hands = HAND_LABELS.get(job.task)
    return [s for s in files if not hands or s.label == NONE or hands.owns(s.label)]


def train_pipeline(job: Job) -> Trained:
    samples, what = usable_samples(job), "videos" if job.task in ("signs", "gait") else "pictures"
    check_counts(samples, {sample.label for sample in samples}, what)
    rows = describe_samples(job, samples)
    check_counts(rows.samples, {sample.label for sample in samples}, f"usable {what}", rows.skipped)
    with threadpool_limits(CORES, "blas"):
        return _Training(job, rows).run()


class _Training:
    def __init__(self, job: Job, rows: Described) -> None:
        self._job, self._rows, self._recipe = job, rows, job.recipe
        self._labels = sorted({sample.label for sample in rows.samples})
        self._classes = np.array([self._labels.index(s.label) for s in rows.samples])[rows.sample]

    def run(self) -> Trained:
        job, rows, recipe, classes = self._job, self._rows, self._recipe, self._classes
        groups, how = in_turn(rows.samples)
        fitted_once = recipe.selection or recipe.search or recipe.features[0]["name"] == "sift"
        if fitted_once or recipe.classifier["name"] not in _QUICK:
            groups, how = groups[-1:], f"{how}, one part"
        else:
            how = f"{how}, each part in turn"
        stage = recipe.classifier
        settings: dict[str, Any] = {}
        if recipe.search:
            stage, history = self._search(recipe.search, groups[0])
            settings = {"search": {**recipe.search, "history": history}}
        held, scores, distances = self._validate(stage, groups)
        lead = np.diff(np.sort(scores, axis=1)[:, -2:]).mean() + 1e-9
        scale = _TYPICAL_LEAD / lead
        weight = float(scale * fit_weights(scale * scores[None], classes[held])[0])

        final = self._fit(stage, np.ones(len(classes), bool), "Training")
        familiar = None
        if final.centres is not None:
            reach = _FAMILIAR_SLACK * float(np.quantile(distances, _FAMILIAR_SHARE))
            familiar = Familiar(len(final.preparation), final.centres, reach)
        example = run_layers(final.preparation, rows.features[:1])
        layers = final.preparation + final.classifier.layers
        files, head = pack_head(layers, familiar, final.classifier.network_file(example))
        plain = rows.plain[held]
        samples = [rows.samples[index] for index in rows.sample[held][plain]]
        results = Results(how, scored(samples, self._labels, softmax(weight * scores[plain])))
        settings |= {"inputs": rows.features.shape[1:], "weight": weight, "classifier": stage}
        settings |= {"selection": recipe.selection, "feature_count": example.shape[-1]}
        card, borrowed = pipeline_card(job, self._labels, {**head, **settings}, rows.samples)
        card = replace(card, validation=results.figures())
        return Trained(card, {**files, **borrowed}, rows.skipped, results)

    def _rows_of(self, group: Collection[Sample]) -> np.ndarray:
        return np.asarray(np.array([s in group for s in self._rows.samples])[self._rows.sample])

    def _fit(self, stage: Stage, chosen: np.ndarray, title: str) -> _Fit:
        progress, classes = self._job.progress, self._classes[chosen]
        progress(title, 0, 1)
        preparation = fit_preparation(self._recipe, self._rows.features[chosen], classes)
        x = run_layers(preparation, self._rows.features[chosen])
        classifier = fit_classifier(stage, x, classes, title, progress)
        if stage["name"] in NETWORKS:
            return _Fit(preparation, classifier, None)
        centres = [x[classes == each].mean(axis=0) for each in range(len(self._labels))]
        return _Fit(preparation, classifier, np.array(centres))

    def _validate(self, stage: Stage, groups: Sequence[Collection[Sample]]) -> list[np.ndarray]:
        """The held-out rows, their scores, and how far each lies from its answer's centre."""
        parts = []
        for number, group in enumerate(groups, 1):
            held = self._rows_of(group)
            trial = self._fit(stage, ~held, f"Validating {number}/{len(groups)}")
            x = run_layers(trial.preparation, self._rows.features[held])
            scores = trial.classifier.scores(x)
            answers, truth = scores.argmax(axis=1), self._classes[held]
            far = (
                np.zeros(len(x))
                if trial.centres is None
                else distances_from(trial.centres[answers], x)
            )
            parts.append((np.flatnonzero(held), scores, far))
            if stage["name"] not in NETWORKS:
                error = float((answers != truth).mean())
                loss = float(-np.log(softmax(scores)[np.arange(len(x)), truth] + 1e-9).mean())
                plot(self._job.progress, CurvePoint("Held-out parts", number, loss, 1 - error))
        return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]

    def _search(self, search: Stage, reported: Collection[Sample]) -> tuple[Stage, list[float]]:
        """Tuned on a part of its own, so that the reported part stays unseen."""
        rest = [sample for sample in self._rows.samples if sample not in reported]
        check_counts(rest, self._labels, "more samples: a search holds out a part of its own")
        judging = self._rows_of(in_turn(rest, 4)[0][0])
        learning = ~judging & ~self._rows_of(reported)
        features, classes = self._rows.features, self._classes
        preparation = fit_preparation(self._recipe, features[learning], classes[learning])
        x, judged = (run_layers(preparation, features[part]) for part in (learning, judging))

        def error_of(stage: Any) -> float:
            trial = fit_classifier(stage, x, classes[learning], "", silent)
            return float((trial.scores(judged).argmax(axis=1) != classes[judging]).mean())

        with threadpool_limits(1):  # the tries run side by side
            return tune(search, self._recipe.classifier, error_of, self._job.progress)


def pipeline_card(
    job: Job, labels: list[str], settings: dict[str, Any], samples: Sequence[Sample]
) -> tuple[Card, dict[str, bytes]]:
    """The card, and the files that the model borrows from a shipped one."""
    files, borrowed = borrowed_spotter() if job.task == "signs" else ({}, [])
    card = Card(
        task=job.task,
        labels=labels,
        recipe=job.recipe.name,
        settings=settings,
        preprocessing={"features": list(job.recipe.features)},
        thresholds={"sure": _SURE.get(job.task, _USUALLY_SURE)},
        data=credit_sources(samples) + borrowed,
        validation={},
        note=_NOTES.get("gender" if {"man", "woman"} <= set(labels) else job.task, ""),
    )
    return card, files
