"""Describing a picture with a pretrained network."""

from pathlib import Path

import cv2
import numpy as np

from gesture_app.runtime.hub import NETWORK
from gesture_app.runtime.network import ConvertedNetwork

DINO, RESNET, VGG16 = "facebook/dinov2-small", "timm/resnet18.a1_in1k", "timm/vgg16.tv_in1k"


def resized(image: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    shrinks = size_px[0] < image.shape[1]
    return cv2.resize(image, size_px, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


class Backbone(ConvertedNetwork):
    """`run` gives the picture's vector; then a transformer's patch vectors, or a CNN's scores."""

    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder / NETWORK, threads)
