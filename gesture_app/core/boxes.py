"""Upright boxes as x, y, width and height."""

from collections.abc import Sequence

import numpy as np

from gesture_app.core.finding import Box
from gesture_app.core.frame import Frame


def box_around(points_px: np.ndarray, frame: Frame) -> Box:
    """Around (n, 2) points of a frame, cut to it, in pixels of the original picture."""
    limit = frame.image_bgr.shape[1::-1]
    left, top = np.clip(points_px.min(axis=0), 0, limit) * frame.scale
    right, bottom = np.clip(points_px.max(axis=0), 0, limit) * frame.scale
    return round(left), round(top), round(right) - round(left), round(bottom) - round(top)


def centre_of(box: Sequence[float]) -> np.ndarray:
    return np.array([box[0] + box[2] / 2, box[1] + box[3] / 2])


def _shared_area(first: Sequence[float], second: Sequence[float]) -> float:
    width = min(first[0] + first[2], second[0] + second[2]) - max(first[0], second[0])
    height = min(first[1] + first[3], second[1] + second[3]) - max(first[1], second[1])
    return max(0, width) * max(0, height)


def overlap(first: Sequence[float], second: Sequence[float]) -> float:
    """Intersection over union."""
    shared = _shared_area(first, second)
    return shared / max(first[2] * first[3] + second[2] * second[3] - shared, 1e-6)


def share_inside(inner: Sequence[float], outer: Sequence[float]) -> float:
    return _shared_area(inner, outer) / max(inner[2] * inner[3], 1e-6)
