"""The table of ways to turn a picture into features. A model's card names its own."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from gesture_app.methods.deep import Backbone
from gesture_app.runtime.hub import BACKBONE, Pretrained, ensure_converted

Settings = Mapping[str, Any]


class Subject(NamedTuple):
    """What is to be classified: a whole picture or an aligned face."""

    picture_bgr: np.ndarray


Describer = Callable[[Subject], np.ndarray]


def _backbone(settings: Settings, backbone: Backbone) -> Describer:
    size_px = (int(settings["side_px"]),) * 2

    def describe(subject: Subject) -> np.ndarray:
        picture = subject.picture_bgr
        views = [picture, picture[:, ::-1]] if settings["mirror"] else [picture]
        return np.asarray(np.mean([backbone.run(view, size_px)[0] for view in views], axis=0))

    return describe


def pretrained_for(settings: Settings) -> list[Pretrained]:
    return [Pretrained(BACKBONE, settings["backbone"])] if "backbone" in settings else []


def make_describer(settings: Settings, weights_dir: str, threads: int) -> Describer:
    [wanted] = pretrained_for(settings)
    return _backbone(settings, Backbone(ensure_converted(wanted, weights_dir), threads))
