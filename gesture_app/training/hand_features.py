"""Turning samples into what a handshape model is trained on, with a cache."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress
from gesture_app.media.images import read_image
from gesture_app.perception.hand import Hand
from gesture_app.perception.regions import region_around
from gesture_app.perception.search import HandFinder
from gesture_app.perception.skin import segment_hand
from gesture_app.training.augment import vary
from gesture_app.training.datasets import Sample
from gesture_app.training.feature_cache import Arrays, cached
from gesture_app.training.skipping import each_or_why_not

_MIN_VARIANT_SCORE = 0.5
_HANGING_EVERY = 8  # one variant in this many is turned upside down


@dataclass
class Extraction:
    """Row-aligned arrays, each row one view of a photo.

    `points` (n, 21, 3), `skin` (n, 2, 64, 64), `hanging` (whether the view
    is upside down), `plain` (whether it is the photo as it is) and `sample` (index of its photo).
    """

    arrays: Arrays
    skipped: list[str]


def extract(
    photos: Sequence[Sample], variants: int, weights: Path, progress: Progress
) -> Extraction:
    """Each photo as it is, then in up to `variants` altered forms."""

    def work(finder: HandFinder, photo: Sample) -> Arrays:
        return cached(photo.path, str(variants), partial(_views, finder, photo.path, variants))

    parts, skipped = [], []
    make_finder = partial(HandFinder, weights, threads=1)
    results = each_or_why_not("Finding hands", make_finder, work, photos, progress)
    for index, views in enumerate(results):
        if isinstance(views, str):
            skipped.append(views)
        else:
            parts.append({**views, "sample": np.full(len(views["plain"]), index)})
    names = ("points", "skin", "hanging", "plain", "sample") if parts else ()
    return Extraction(
        {name: np.concatenate([p.pop(name) for p in parts]) for name in names}, skipped
    )


def largest_hand(finder: HandFinder, image_bgr: np.ndarray) -> Hand:
    hands = finder.find(image_bgr)
    if not hands:
        raise UserError("No hand was found in it. Use a sharper, brighter picture.")
    return max(hands, key=lambda hand: hand.size_px)


def _views(finder: HandFinder, path: Path, variants: int, seed: int) -> Arrays:
    rng = np.random.default_rng(seed)
    image = read_image(path).image_bgr
    hand = largest_hand(finder, image)
    seen: list[tuple[np.ndarray, Hand, bool]] = [(image, hand, False)]
    for number in range(1, variants + 1):
        hanging = (number + seed * (variants < _HANGING_EVERY)) % _HANGING_EVERY == 0
        picture, points_px = vary(image, hand, rng, math.pi + rng.normal(0, 0.25) if hanging else 0)
        region = region_around(points_px)
        dx, dy, zoom, turn = rng.normal(0, (0.02, 0.02, 0.07, 0.1)).tolist()
        region = region._replace(
            x_px=region.x_px + dx * region.side_px,
            y_px=region.y_px + dy * region.side_px,
            side_px=region.side_px * math.exp(zoom),
            angle=region.angle + turn,
        )
        reading = finder.reader.read(picture, region)
        if reading.score >= _MIN_VARIANT_SCORE:
            seen.append((picture, reading, hanging))
    return {
        "points": np.array([hand.points_px for _, hand, _ in seen], np.float32),
        "skin": np.array([segment_hand(picture, hand).channels() for picture, hand, _ in seen]),
        "hanging": np.array([hanging for *_, hanging in seen]),
        "plain": np.arange(len(seen)) == 0,
    }
