"""What MediaPipe's palm and face detectors share: anchors, decoding and merging."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.perception.regions import Region, brighten, shadow_level
from gesture_app.runtime.network import PictureNetwork

_SAME_THING_OVERLAP = 0.3  # MediaPipe's own


class View(NamedTuple):
    """A way of looking at a frame: a part of it, with its shadows perhaps lifted to a level."""

    region: Region
    lift_to: int = 0


class Detection(NamedTuple):
    """In pixels of the frame. `key_points_px` is (n, 2)."""

    box: Region
    key_points_px: np.ndarray


class Detector:
    """`grids` gives each layer of anchors as (cells across, anchors in a cell)."""

    def __init__(
        self,
        path: Path,
        threads: int,
        grids: Sequence[tuple[int, int]],
        signed: bool = False,
        zoom: float = 1.0,
    ) -> None:
        self._network = PictureNetwork(path, threads, signed, zoom)
        self._side_px = len(self._network.picture_bgr)
        layers = []
        for own_cells, per_cell in grids:
            cells = round(zoom * own_cells)
            y, x = np.mgrid[:cells, :cells].reshape(2, -1)
            centres_px = (np.stack([x, y], 1) + 0.5) * self._side_px / cells
            layers.append(np.repeat(centres_px, per_cell, axis=0))
        self._anchors_px = np.concatenate(layers)

    def detect(
        self, image_bgr: np.ndarray, view: View, min_score: float, most: int = 4
    ) -> list[Detection]:
        """Likeliest first. Overlapping detections are averaged by score."""
        crop = self._network.picture_bgr
        view.region.crop(image_bgr, self._side_px, crop, cv2.BORDER_CONSTANT)
        if view.lift_to:
            brighten(crop, shadow_level(crop), view.lift_to)
        raw, logits = self._network.run()
        kept = np.flatnonzero(logits[0, :, 0] > math.log(min_score / (1 - min_score)))
        if not len(kept):
            return []
        scores = 1 / (1 + np.exp(-logits[0, kept, 0].clip(max=30)))
        pairs = raw[0, kept].reshape(len(kept), -1, 2)  # the centre, the size, then key points
        sides_px = pairs[:, 1].max(axis=1).clip(min=1) * view.region.side_px / self._side_px
        to_frame = view.region.to_frame(self._side_px)
        pairs = (pairs + self._anchors_px[kept, None]) @ to_frame[:, :2].T + to_frame[:, 2]
        boxes = [Region(x, y, s) for (x, y), s in zip(pairs[:, 0].tolist(), sides_px, strict=True)]
        waiting = np.argsort(-scores).tolist()
        found: list[Detection] = []
        while waiting and len(found) < most:
            best = boxes[waiting[0]]
            same = [i for i in waiting if best.overlap(boxes[i]) > _SAME_THING_OVERLAP]
            waiting = [i for i in waiting[1:] if i not in same]
            weights = scores[same] / scores[same].sum()
            mean = np.tensordot(weights, pairs[same], 1)
            box = Region(float(mean[0, 0]), float(mean[0, 1]), float(weights @ sides_px[same]))
            found.append(Detection(box, mean[2:]))
        return found
