"""The table of ways to turn a picture into features. A model's card names its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from gesture_app.methods import moments, sift, textures
from gesture_app.methods.deep import DINO, RESNET, VGG16, Backbone, resized
from gesture_app.methods.strides import Walk, pose_features
from gesture_app.runtime.hub import BACKBONE, MAPS, Pretrained, ensure_converted

Stage = Mapping[str, Any]
"""A `name` from a table, and that entry's settings."""

_NEIGHBOURHOOD, _MIDDLE = 1.8, 0.6


@dataclass(frozen=True)
class Subject:
    """What is to be classified: a hand, a face or a whole picture.

    `cut(zoom, side_px)` gives a square of it, wider for a zoom over 1. A hand has `skin`, its
    (2, 64, 64) mask and shading.
    """

    cut: Callable[[float, int], np.ndarray]
    whole_bgr: np.ndarray
    skin: np.ndarray | None = None
    is_left: bool = False
    walk: Walk | None = None

    @classmethod
    def of_picture(cls, image_bgr: np.ndarray) -> "Subject":
        def cut(zoom: float, side_px: int) -> np.ndarray:
            top, left = (int(side * max(0, 1 - zoom) / 2) for side in image_bgr.shape[:2])
            return resized(image_bgr[top : -top or None, left : -left or None], (side_px, side_px))

        return cls(cut, image_bgr)

    @classmethod
    def of_walk(cls, walk: Walk) -> "Subject":
        """A body's joints over time, with no picture."""
        return replace(cls.of_picture(np.zeros((1, 1, 3), np.uint8)), walk=walk)

    def as_right_hand(self) -> "Subject":
        if not self.is_left or self.skin is None:
            return self
        return Subject(
            lambda zoom, side_px: cv2.flip(self.cut(zoom, side_px), 1),
            self.whole_bgr[:, ::-1],
            self.skin[..., ::-1].copy(),
        )

    def plain(self) -> np.ndarray:
        """(2, 64, 64) mask and grey levels. Of a picture, the mask is its brighter part."""
        if self.skin is not None:
            return self.skin
        grey = cv2.cvtColor(self.cut(1, moments.SIDE_PX), cv2.COLOR_BGR2GRAY)
        return np.stack([cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1], grey])


def _backbone(subject: Subject, net: Backbone, side_px: int, mirror: bool, bilateral: bool) -> Any:
    picture = subject.cut(1, side_px)
    if bilateral:
        picture = cv2.bilateralFilter(picture, 5, 50, 50)
    views = [picture, picture[:, ::-1]] if mirror else [picture]
    return np.mean([net.run(view)[0] for view in views], axis=0)


def _three_scales(subject: Subject, net: Backbone, side_px: int) -> np.ndarray:
    """The region alone, with its neighbourhood, and the whole picture."""
    if subject.skin is None:
        region, near = subject.cut(_MIDDLE, side_px), subject.cut((1 + _MIDDLE) / 2, side_px)
    else:
        region, near = subject.cut(1, side_px), subject.cut(_NEIGHBOURHOOD, side_px)
        outside = cv2.resize(subject.skin[0], (side_px, side_px)) < 128
        region[outside] = region.mean(axis=(0, 1))
    views = region, near, resized(subject.whole_bgr, (side_px, side_px))
    return np.concatenate([net.run(view)[0] for view in views])


def _gait_texture(subject: Subject, net: Backbone, side_px: int) -> np.ndarray:
    """The network's class scores for the skeleton and for the code image; then the histograms."""
    *pictures, histograms = textures.skeleton_and_codes(subject.cut(1, side_px))
    scores = [net.run(cv2.cvtColor(each, cv2.COLOR_GRAY2BGR))[1].ravel() for each in pictures]
    return np.concatenate([*scores, 10 * histograms], dtype=np.float32)


def _vgg_maps(subject: Subject, net: Backbone) -> np.ndarray:
    return np.concatenate([part.ravel() for part in net.run(subject.cut(1, 300))], dtype=np.float16)


FEATURES: dict[str, tuple[Callable[..., np.ndarray], dict[str, Any]]] = {
    "backbone": (
        _backbone,
        {"backbone": DINO, "side_px": 224, "mirror": False, "bilateral": False},
    ),
    "three-scale": (_three_scales, {"backbone": RESNET, "side_px": 128}),
    "vgg16-maps": (_vgg_maps, {"backbone": VGG16}),
    "gait-texture": (_gait_texture, {"backbone": "timm/resnet50.a1_in1k", "side_px": 128}),
    "pose": (lambda subject: pose_features(subject.walk), {}),
    "segmented": (lambda subject: subject.plain().ravel(), {}),
    "krawtchouk": (lambda s, order: moments.krawtchouk(s.plain()[1], order), {"order": 16}),
    "dct": (lambda s, count: moments.dct(s.plain()[1], count), {"count": 150}),
    "combined": (lambda subject: moments.combined(subject.plain()[0]), {}),
    "dwt": (
        lambda s, wavelet, keep: moments.dwt(s.plain()[1], wavelet),
        {"wavelet": "db2", "keep": 200},
    ),
    "sift": (lambda s, words: sift.dense_sift(s.cut(1, sift.SIDE_PX)), {"words": 400}),
}
"""Each name's function, and its settings with their defaults. `keep` and `words` are for
fitting."""


def _network_of(stage: Stage) -> Pretrained:
    return Pretrained(MAPS if stage["name"] == "vgg16-maps" else BACKBONE, stage["backbone"])


def pretrained_for(stages: Sequence[Stage]) -> list[Pretrained]:
    return [_network_of(stage) for stage in stages if "backbone" in stage]


def make_describer(
    stages: Sequence[Stage], weights_dir: str, threads: int
) -> Callable[[Subject], np.ndarray]:
    """The stages' features, one after the other in one vector."""
    steps = []
    for stage in stages:
        function, defaults = FEATURES[stage["name"]]
        settings = {name: stage[name] for name in defaults if name != "backbone"}
        if not all(0 < v <= 2048 for v in settings.values() if type(v) is int):
            raise ValueError(settings)
        if "backbone" in defaults:
            settings["net"] = Backbone(ensure_converted(_network_of(stage), weights_dir), threads)
        steps.append((function, settings))

    def describe(subject: Subject) -> np.ndarray:
        seen = subject.as_right_hand()
        return np.concatenate([step(seen, **settings) for step, settings in steps])

    return describe
