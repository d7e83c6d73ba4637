"""MediaPipe's palm detector."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.perception.regions import Region, brighten, upright_angle
from gesture_app.runtime.network import PictureNetwork
from gesture_app.runtime.weights import PALM

_SIDE_PX = 192
_SAME_PALM_OVERLAP = 0.3  # MediaPipe's own, as are the scale and shift below
_HAND_PER_PALM = 2.6
_SHIFT_TO_FINGERS = 0.5
_MOST_PALMS = 4


class View(NamedTuple):
    """A way of looking at a frame: a part of it, with its shadows perhaps lifted to a level."""

    region: Region
    lift_to: int = 0


def _anchors_px() -> np.ndarray:
    """(2016, 2): two anchors on each cell of a 24-grid, then six on each of a 12-grid."""
    layers = []
    for cells, per_cell in ((24, 2), (12, 6)):
        y, x = np.mgrid[:cells, :cells].reshape(2, -1)
        layers.append(np.repeat((np.stack([x, y], 1) + 0.5) * _SIDE_PX / cells, per_cell, axis=0))
    return np.concatenate(layers)


class PalmDetector:
    def __init__(self, weights: Path, threads: int) -> None:
        self._network = PictureNetwork(weights / PALM, threads)
        self._anchors_px = _anchors_px()

    def hand_regions(self, image_bgr: np.ndarray, view: View, min_score: float) -> list[Region]:
        """Where hands may be, likeliest first. Overlapping detections are averaged by score."""
        crop = self._network.picture_bgr
        view.region.crop(image_bgr, _SIDE_PX, crop, cv2.BORDER_CONSTANT)
        if view.lift_to:
            brighten(crop, shadow_level(crop), view.lift_to)
        raw, logits = self._network.run()
        kept = np.flatnonzero(logits[0, :, 0] > math.log(min_score / (1 - min_score)))
        if not len(kept):
            return []
        scores = 1 / (1 + np.exp(-logits[0, kept, 0].clip(max=30)))
        # Nine pairs a detection: the centre, the size, then seven key points.
        pairs = raw[0, kept].reshape(-1, 9, 2)
        sides = pairs[:, 1].max(axis=1).clip(min=1)
        pairs = pairs + self._anchors_px[kept, None]
        boxes = [Region(x, y, s) for (x, y), s in zip(pairs[:, 0].tolist(), sides, strict=True)]
        waiting = np.argsort(-scores).tolist()
        found: list[Region] = []
        while waiting and len(found) < _MOST_PALMS:
            best = waiting[0]
            same = [i for i in waiting if boxes[best].overlap(boxes[i]) > _SAME_PALM_OVERLAP]
            waiting = [i for i in waiting[1:] if i not in same]
            weights = scores[same] / scores[same].sum()
            mean = np.tensordot(weights, pairs[same], 1)
            found.append(_hand_region(mean, weights @ sides[same], view.region))
        return found


def _hand_region(pairs: np.ndarray, side: float, seen: Region) -> Region:
    to_frame = seen.to_frame(_SIDE_PX)
    centre, wrist, knuckle = pairs[[0, 2, 4]] @ to_frame[:, :2].T + to_frame[:, 2]
    side_px = float(side) * seen.side_px / _SIDE_PX
    angle = upright_angle(wrist, knuckle)
    shift_px = _SHIFT_TO_FINGERS * side_px
    return Region(
        float(centre[0]) + shift_px * math.sin(angle),
        float(centre[1]) - shift_px * math.cos(angle),
        _HAND_PER_PALM * side_px,
        angle,
    )


def shadow_level(image_bgr: np.ndarray) -> int:
    """The brightness of a picture's darker parts, padding aside: where a backlit hand is."""
    step = max(1, len(image_bgr) // 24)
    levels = np.sort(image_bgr[::step, ::step].max(axis=2), axis=None)
    levels = levels[levels > 0]
    return int(levels[len(levels) // 6]) if len(levels) else 0
