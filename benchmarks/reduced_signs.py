"""A signs model trained without twenty glosses: one classifier on a short schedule, cached."""

import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmarks.common import DATA
from gesture_app.core.labels import gloss_of
from gesture_app.core.paths import cache_dir
from gesture_app.core.progress import silent
from gesture_app.models.card import read_card, write_card
from gesture_app.models.library import find_model
from gesture_app.runtime.weights import ensure_weights
from gesture_app.training import sign_batches, signs
from gesture_app.training.datasets import read_dataset

FROM_CLIPS = sorted(gloss_of(p.name) for p in (DATA / "signs/wlasl100/train").iterdir())[5::10]
FROM_TABLE = [
    "coffee",
    "get",
    "hello",
    "large",
    "medium",
    "muffin",
    "please",
    "small",
    "tea",
    "water",
]
STEPS, BATCH = 2400, 128


def reduced_model() -> Path:
    folder = cache_dir() / "benchmark-reduced-signs"
    if folder.exists():
        return folder
    moving = signs.moving_samples([s for s in read_dataset(DATA / "signs") if s.for_training])
    kept = [sample for sample in moving if sample.label not in FROM_CLIPS + FROM_TABLE]
    takes = signs.read_takes(kept, ensure_weights(), silent)[0]
    labels, classes = signs._vocabulary([take.sample for take in takes])
    with (
        mock.patch.object(signs, "_STEP_RANGE", (STEPS, STEPS)),
        mock.patch.object(sign_batches, "_BATCH_RANGE", (BATCH, BATCH)),
    ):
        network = signs.fit_classifier(takes, classes, 0, "Training", silent)
    weights = signs.classifier_to_onnx(network)
    shutil.copytree(find_model("signs"), folder)
    (folder / "classifier.onnx").write_bytes(weights)
    write_card(folder, replace(read_card(folder), labels=labels))
    return folder
