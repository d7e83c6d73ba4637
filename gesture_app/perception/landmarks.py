"""MediaPipe's hand landmark network."""

from pathlib import Path

import numpy as np

from gesture_app.perception.hand import Hand
from gesture_app.perception.regions import Region, brighten, middle_level
from gesture_app.runtime.network import PictureNetwork
from gesture_app.runtime.weights import HAND

_SIDE_PX = 224
_DEPTH_UNIT = 0.4  # as in MediaPipe's graph, so that its landmark tables compare with ours


class LandmarkReader:
    def __init__(self, weights: Path, threads: int) -> None:
        self._network = PictureNetwork(weights / HAND, threads)

    def read(self, image_bgr: np.ndarray, region: Region) -> Hand:
        """The hand in `region`; its `score` is low if there is none."""
        crop = region.crop(image_bgr, _SIDE_PX, self._network.picture_bgr)
        brighten(crop, middle_level(crop))
        points, score, handedness, _world = self._network.run()
        to_frame = region.to_frame(_SIDE_PX)
        points_px = points.reshape(21, 3).copy()
        points_px[:, :2] = points_px[:, :2] @ to_frame[:, :2].T + to_frame[:, 2]
        points_px[:, 2] *= region.side_px / _SIDE_PX / _DEPTH_UNIT
        rightness = 1 - handedness.item() if region.mirrored else handedness.item()
        return Hand(points_px, score.item(), rightness)
