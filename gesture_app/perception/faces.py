"""Where the signer's face is. Signs are placed relative to it."""

import math
from pathlib import Path

import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.perception.detector import Detector, View
from gesture_app.perception.regions import Region, whole_frame
from gesture_app.runtime.weights import FACE

_MIN_SCORE = 0.6  # MediaPipe's own
_EVERY_S = 0.2  # heads move slowly
_REMEMBER_S = 2.0  # many signs cover the face
_PLACE_BLEND, _SIZE_BLEND = 0.6, 0.25


class FaceDetector(Detector):
    def __init__(self, weights: Path, threads: int) -> None:
        super().__init__(weights / FACE, threads, grids=((48, 1),))


class FaceTracker:
    """Follows the largest face, and keeps to it while it stays in view."""

    def __init__(self, detector: FaceDetector) -> None:
        self._detector = detector
        self._face: Region | None = None
        self._looked_s = self._seen_s = -math.inf

    def update(self, frame: Frame) -> np.ndarray:
        """The face's x, y and side in pixels, or three NaNs."""
        if frame.time_s - self._looked_s >= _EVERY_S - 1e-3:
            self._looked_s = frame.time_s
            self._look(frame)
        return np.array(self._face[:3] if self._face else [np.nan] * 3, np.float32)

    def _look(self, frame: Frame) -> None:
        view = View(whole_frame(frame.image_bgr))
        boxes = [found.box for found in self._detector.detect(frame.image_bgr, view, _MIN_SCORE)]
        old = self._face
        new = max(
            boxes, key=lambda b: b.side_px * (1 + (b.overlap(old) if old else 0)), default=None
        )
        if old and new and new.overlap(old) > 0.1:
            self._seen_s = frame.time_s
            self._face = Region(
                old.x_px + _PLACE_BLEND * (new.x_px - old.x_px),
                old.y_px + _PLACE_BLEND * (new.y_px - old.y_px),
                old.side_px + _SIZE_BLEND * (new.side_px - old.side_px),
            )
        elif not old or frame.time_s - self._seen_s > (2 * _EVERY_S if new else _REMEMBER_S):
            self._face, self._seen_s = new, frame.time_s
