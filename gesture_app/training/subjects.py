"""Describing the samples for a recipe of features and a classifier, with a cache."""

import functools
import hashlib
import itertools
import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.frame import nearest_frames
from gesture_app.media.images import read_image
from gesture_app.media.videos import Clip
from gesture_app.methods.describers import Subject, make_describer, pretrained_for
from gesture_app.methods.spotting import cut_lone_sign
from gesture_app.perception.bodies import BodyNetworks
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.portraits import find_portraits
from gesture_app.perception.search import HandFinder
from gesture_app.perception.skin import segment_hand
from gesture_app.runtime.hub import ensure_converted
from gesture_app.runtime.weights import FOR_BODIES, ensure_weights
from gesture_app.tasks.gait import WalkWindow, strides_in
from gesture_app.tasks.loaders import mediapipe_networks
from gesture_app.tasks.subjects import SignPictures, hand_subject, region_subject
from gesture_app.training.datasets import Sample
from gesture_app.training.feature_cache import Arrays, cached
from gesture_app.training.hand_features import largest_hand
from gesture_app.training.job import Job
from gesture_app.training.motions import load_networks, motion_of
from gesture_app.training.skipping import each_or_why_not

SIGN_PICTURES = 12
_FEW_PICTURES, _CROPS = 200, 4
_FEWEST_FRAMES, _MOST_STRIDES = 3, 8

Extractor = Callable[[Sample, np.random.Generator], list[np.ndarray]]
"""A sample's features as it is, then those of altered forms of it."""
Describe = Callable[[Subject], np.ndarray]


class Described(NamedTuple):
    """Row-aligned arrays, each row one view of a sample. `plain` marks the unaltered ones."""

    samples: list[Sample]
    features: np.ndarray
    sample: np.ndarray
    plain: np.ndarray
    skipped: list[str]


def _crops_for(job: Job) -> int:
    """A handful of pictures goes further when each is also seen in part."""
    return _CROPS * (job.task == "image" and len(job.samples) <= _FEW_PICTURES)


def _pictures(job: Job, describe: Describe) -> Extractor:
    def extract(sample: Sample, rng: np.random.Generator) -> list[np.ndarray]:
        views = [image := read_image(sample.path).image_bgr]
        for _ in range(_crops_for(job)):
            top, bottom, left, right = (
                rng.uniform(0, 0.15, 4) * np.repeat(image.shape[:2], 2)
            ).astype(int)
            part = image[top : -bottom or None, left : -right or None]
            views.append(cv2.convertScaleAbs(part, alpha=rng.uniform(0.7, 1.2)))
        return [describe(Subject.of_picture(view)) for view in views]

    return extract


def _faces(job: Job, describe: Describe) -> Extractor:
    detector = FaceDetector(ensure_weights(job.weights_dir), threads=1)

    def extract(sample: Sample, rng: np.random.Generator) -> list[np.ndarray]:
        image = read_image(sample.path).image_bgr
        portraits = find_portraits(detector, image)
        if not portraits:
            raise UserError("No face was found in it. Use a sharper, brighter picture.")
        face = region_subject(image, portraits[0].region)
        small = face.cut(1, int(rng.uniform(36, 90)))  # as a webcam sees someone across a room
        noisy = small * rng.uniform(0.5, 1.1) + rng.normal(0, 3, small.shape)
        return [describe(face), describe(Subject.of_picture(noisy.clip(0, 255).astype(np.uint8)))]

    return extract


def _hands(job: Job, describe: Describe) -> Extractor:
    finder = HandFinder(ensure_weights(job.weights_dir), threads=1)

    def extract(sample: Sample, rng: np.random.Generator) -> list[np.ndarray]:
        image = read_image(sample.path).image_bgr
        looks = finder.both_looks(image, largest_hand(finder, image))
        return [describe(hand_subject(image, look, segment_hand(image, look))) for look in looks]

    return extract


def _signs(job: Job, describe: Describe) -> Extractor:
    networks = load_networks(ensure_weights(job.weights_dir))

    def extract(sample: Sample, rng: np.random.Generator) -> list[np.ndarray]:
        motion = motion_of(networks, sample.path)
        if motion.seen.any(axis=1).sum() < _FEWEST_FRAMES:
            raise UserError("No hands were seen in it. Film it again, closer.")
        cut, pictures = cut_lone_sign(motion), SignPictures(np.inf)
        wanted_s = np.linspace(cut.start_s, cut.end_s, SIGN_PICTURES)
        needed = set(nearest_frames(motion.times_s, wanted_s).tolist())
        for number, frame in zip(range(max(needed) + 1), Clip(sample.path), strict=False):
            if number in needed:
                pictures.add(frame, motion.face[number])
        steps = pictures.between(cut.start_s, cut.end_s, SIGN_PICTURES)
        return [np.array(list(map(describe, steps)))]

    return extract


def _walks(job: Job, describe: Describe) -> Extractor:
    networks = BodyNetworks(ensure_weights(job.weights_dir, needed=FOR_BODIES), threads=1)

    def extract(sample: Sample, rng: np.random.Generator) -> list[np.ndarray]:
        window = WalkWindow(networks, keeps_pictures=job.recipe.features[0]["name"] != "pose")
        strides = strides_in(window, Clip(sample.path), describe)
        return [features for features, *_ in itertools.islice(strides, _MOST_STRIDES)]

    return extract


EXTRACTORS: dict[str, Callable[[Job, Describe], Extractor]] = {
    "image": _pictures,
    "gender": _faces,
    "letters": _hands,
    "digits": _hands,
    "signs": _signs,
    "gait": _walks,
}


def describe_samples(job: Job, samples: Sequence[Sample]) -> Described:
    stages, make = job.recipe.features, EXTRACTORS[job.task]
    if job.task != "image":
        ensure_weights(job.weights_dir, job.progress, mediapipe_networks(job.task))
    networks = [ensure_converted(n, job.weights_dir, job.progress) for n in pretrained_for(stages)]
    recipe = [make.__name__, _crops_for(job), stages, [folder.name for folder in networks]]
    kind = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:12]

    def make_tool() -> Callable[[], Extractor]:
        # Made only when a file is not in the cache, so that a second run loads no network.
        return functools.cache(lambda: make(job, make_describer(stages, job.weights_dir, 1)))

    def work(tool: Callable[[], Extractor], sample: Sample) -> np.ndarray:
        def extract(seed: int) -> Arrays:
            rows = np.array(tool()(sample, np.random.default_rng(seed)))
            return {"features": rows.astype(np.float32) if rows.dtype == float else rows}

        return cached(sample.path, kind, extract)["features"]

    kept, views, skipped = [], [], []
    results = each_or_why_not("Describing the samples", make_tool, work, samples, job.progress)
    for sample, result in zip(samples, results, strict=True):
        if isinstance(result, str):
            skipped.append(result)
        else:
            kept.append(sample)
            views.append(result)
    sample_of = np.repeat(np.arange(len(kept)), [len(rows) for rows in views]).astype(int)
    features = np.concatenate(views) if views else np.empty((0, 0))
    return Described(kept, features, sample_of, np.diff(sample_of, prepend=-1) > 0, skipped)
