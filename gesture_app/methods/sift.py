"""SIFT descriptors on a grid, at several scales of a picture."""

import functools

import cv2
import numpy as np

from gesture_app.methods.deep import resized

SIDE_PX, WIDTH = 128, 128
_SCALES_PX, _STEP_PX, _KEY_POINT_PX = (128, 88, 64), 8, 4


@functools.cache
def _grid(side_px: int) -> list[cv2.KeyPoint]:
    places = range(_STEP_PX, side_px - _STEP_PX + 1, _STEP_PX)
    return [cv2.KeyPoint(x, y, _KEY_POINT_PX, 0) for y in places for x in places]


def dense_sift(picture_bgr: np.ndarray) -> np.ndarray:
    """All descriptors in one row. A grid, because small pictures have too few key points."""
    grey, sift = cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2GRAY), cv2.SIFT.create()
    found = [sift.compute(resized(grey, (side, side)), _grid(side))[1] for side in _SCALES_PX]
    return np.concatenate(found, axis=None).astype(np.uint8)
