"""Describing the samples for a recipe of features and a classifier, with a cache."""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.core.errors import UserError, explain
from gesture_app.core.workers import map_on_cores
from gesture_app.media.images import read_image
from gesture_app.methods.describers import Settings, Subject, make_describer, pretrained_for
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.portraits import SIDE_PX, find_portraits
from gesture_app.runtime.hub import ensure_converted
from gesture_app.runtime.weights import ensure_weights
from gesture_app.training.datasets import Sample
from gesture_app.training.feature_cache import Arrays, cached
from gesture_app.training.job import Job

Cutter = Callable[[np.ndarray, np.random.Generator], list[Subject]]
"""A picture to its subject as it is, then altered forms of it."""


class Described(NamedTuple):
    """Row-aligned arrays, each row one view of a sample. `plain` marks the unaltered ones."""

    samples: list[Sample]
    features: np.ndarray
    sample: np.ndarray
    plain: np.ndarray
    skipped: list[str]


def _faces(job: Job) -> Cutter:
    detector = FaceDetector(ensure_weights(job.weights_dir), threads=1)

    def cut(image_bgr: np.ndarray, rng: np.random.Generator) -> list[Subject]:
        portraits = find_portraits(detector, image_bgr)
        if not portraits:
            raise UserError("No face was found in it. Use a sharper, brighter picture.")
        picture = portraits[0].picture(image_bgr)
        side_px = int(rng.uniform(36, 90))  # as a webcam sees someone across a room
        small = cv2.resize(picture, (side_px, side_px), interpolation=cv2.INTER_AREA)
        noisy = small * rng.uniform(0.5, 1.1) + rng.normal(0, 3, small.shape)
        distant = cv2.resize(noisy.clip(0, 255).astype(np.uint8), (SIDE_PX, SIDE_PX))
        return [Subject(picture), Subject(distant)]

    return cut


_CUTTERS: dict[str, Callable[[Job], Cutter]] = {"gender": _faces}


def describe_samples(job: Job, samples: Sequence[Sample], settings: Settings) -> Described:
    ensure_weights(job.weights_dir, job.progress)
    for network in pretrained_for(settings):
        ensure_converted(network, job.weights_dir, job.progress)
    kind = hashlib.sha256(json.dumps([job.task, settings], sort_keys=True).encode()).hexdigest()[
        :12
    ]

    def make_tool() -> Callable[[Sample, int], Arrays]:
        cut, describe = _CUTTERS[job.task](job), make_describer(settings, job.weights_dir, 1)

        def extract(sample: Sample, seed: int) -> Arrays:
            subjects = cut(read_image(sample.path).image_bgr, np.random.default_rng(seed))
            return {"features": np.array(list(map(describe, subjects)), np.float32)}

        return extract

    def work(extract: Callable[[Sample, int], Arrays], sample: Sample) -> np.ndarray | str:
        try:
            return cached(sample.path, kind, lambda seed: extract(sample, seed))["features"]
        except (UserError, OSError) as error:
            return f"{sample.path}: {explain(error)}"

    kept, views, skipped = [], [], []
    for sample, result in zip(samples, map_on_cores(make_tool, work, samples), strict=True):
        if isinstance(result, str):
            skipped.append(result)
        else:
            kept.append(sample)
            views.append(result)
        job.progress("Describing pictures", len(kept) + len(skipped), len(samples))
    sample_of = np.repeat(np.arange(len(kept)), [len(rows) for rows in views]).astype(int)
    plain = np.diff(sample_of, prepend=-1) > 0
    features = np.concatenate(views) if views else np.empty((0, 0))
    return Described(kept, features, sample_of, plain, skipped)
