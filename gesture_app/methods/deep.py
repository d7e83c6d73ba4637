"""Describing a picture with a pretrained network."""

from pathlib import Path

import cv2
import numpy as np

from gesture_app.runtime.hub import NETWORK
from gesture_app.runtime.network import ConvertedNetwork

DINO = "facebook/dinov2-small"


class Backbone:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = ConvertedNetwork(folder / NETWORK, threads)

    def run(self, image_bgr: np.ndarray, size_px: tuple[int, int]) -> list[np.ndarray]:
        """The picture's vector; then a transformer's patch vectors, or a CNN's class scores."""
        shrinks = size_px[0] < image_bgr.shape[1]
        filtering = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
        return self._network.run(cv2.resize(image_bgr, size_px, interpolation=filtering))
