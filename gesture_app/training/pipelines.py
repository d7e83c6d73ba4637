"""Training a recipe of features and a classifier."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from gesture_app.media.files import is_media, is_video
from gesture_app.methods.fusion import fit_weights, softmax
from gesture_app.methods.layers import Layer, run_layers
from gesture_app.models.card import Card
from gesture_app.models.head import HEAD, pack_layers
from gesture_app.training.credits import credit_sources
from gesture_app.training.job import Job, Trained, check_counts
from gesture_app.training.splits import in_turn
from gesture_app.training.subjects import describe_samples

_SURE = {"gender": 0.9}
_NOTES = {
    "gender": "It judges how a face appears, not who a person is, and was trained on adults only."
}


def _fit(features: np.ndarray, classes: np.ndarray, strength: float) -> list[Layer]:
    scaler = StandardScaler().fit(features)
    fitted = LogisticRegression(C=1 / strength, max_iter=300).fit(
        scaler.transform(features), classes
    )
    weights, bias = fitted.coef_.T, fitted.intercept_
    if len(bias) == 1:
        weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
    return [Layer("standardise", (scaler.mean_, scaler.scale_)), Layer("affine", (weights, bias))]


def train_pipeline(features: Mapping[str, Any], strength: float, job: Job) -> Trained:
    photos = [s for s in job.samples if is_media(s.path) and not is_video(s.path)]
    labels = sorted({sample.label for sample in photos})
    check_counts(photos, labels, "pictures")
    rows = describe_samples(job, photos, features)
    check_counts(rows.samples, labels, "readable pictures")
    classes = np.array([labels.index(sample.label) for sample in rows.samples])[rows.sample]
    groups, how = in_turn(rows.samples)
    scores = np.full((len(classes), len(labels)), np.nan)
    for number, group in enumerate(groups):
        job.progress("Validating", number, len(groups))
        held = np.array([sample in group for sample in rows.samples])[rows.sample]
        trial = _fit(rows.features[~held], classes[~held], strength)
        scores[held] = run_layers(trial, rows.features[held])
    scored = np.isfinite(scores[:, 0])
    weight = round(float(fit_weights(scores[None, scored], classes[scored])[0]), 4)
    correct = (
        softmax(weight * scores[scored & rows.plain]).argmax(axis=1) == classes[scored & rows.plain]
    )
    packed, kinds = pack_layers(_fit(rows.features, classes, strength))
    card = Card(
        task=job.task,
        labels=labels,
        recipe=job.recipe,
        settings={"layers": kinds, "inputs": rows.features.shape[1], "weight": weight},
        preprocessing={"features": dict(features)},
        thresholds={"sure": _SURE[job.task]},
        data=credit_sources(rows.samples),
        validation={
            "split": how,
            "samples": len(correct),
            "accuracy": round(float(correct.mean()), 4),
        },
        note=_NOTES.get(job.task, ""),
    )
    return Trained(card, {HEAD: packed}, rows.skipped)
