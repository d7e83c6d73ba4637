"""MediaPipe's palm detector."""

import math
from pathlib import Path

import numpy as np

from gesture_app.perception.detector import Detection, Detector, View
from gesture_app.perception.regions import Region, upright_angle
from gesture_app.runtime.weights import PALM

_HAND_PER_PALM, _SHIFT_TO_FINGERS = 2.6, 0.5  # as in MediaPipe's graph


class PalmDetector(Detector):
    def __init__(self, weights: Path, threads: int, zoom: float = 1.0) -> None:
        super().__init__(weights / PALM, threads, grids=((24, 2), (12, 6)), zoom=zoom)

    def hand_regions(self, image_bgr: np.ndarray, view: View, min_score: float) -> list[Region]:
        """Where hands may be, likeliest first."""
        return [_hand_region(palm) for palm in self.detect(image_bgr, view, min_score)]


def _hand_region(palm: Detection) -> Region:
    wrist, knuckle = palm.key_points_px[[0, 2]]
    angle = upright_angle(wrist, knuckle)
    shift_px = _SHIFT_TO_FINGERS * palm.box.side_px
    return Region(
        palm.box.x_px + shift_px * math.sin(angle),
        palm.box.y_px - shift_px * math.cos(angle),
        _HAND_PER_PALM * palm.box.side_px,
        angle,
    )
