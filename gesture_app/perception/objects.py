"""A pretrained object detector."""

from pathlib import Path

import cv2
import numpy as np

from gesture_app.core.boxes import box_around
from gesture_app.core.finding import OBJECT, Finding, Guess
from gesture_app.core.frame import Frame
from gesture_app.runtime.hub import NETWORK, read_facts
from gesture_app.runtime.network import ConvertedNetwork

_LONG_SIDE_PX, _SHORTEST_SIDE_PX = 640, 64
_FAINTEST = 0.05
# Detectors from the hub spell some of COCO's names in older ways, and list unused classes.
_COCO_NAMES = {
    "aeroplane": "airplane",
    "diningtable": "dining table",
    "motorbike": "motorcycle",
    "pottedplant": "potted plant",
    "sofa": "couch",
    "tvmonitor": "tv",
}
_UNUSED = "N/A"


def detector_labels(folder: Path) -> list[str]:
    return [_COCO_NAMES.get(label, label) for label in read_facts(folder)["labels"]]


class ObjectDetector:
    def __init__(self, folder: Path, threads: int) -> None:
        self.labels = detector_labels(folder)
        self._used = np.array([label != _UNUSED for label in self.labels])
        self._fixed_px = read_facts(folder)["fixed_px"]
        self._network = ConvertedNetwork(folder / NETWORK, threads)

    def detect(self, frame: Frame) -> list[Finding]:
        """Likeliest first, none of them yet judged sure."""
        size_px = np.array(frame.image_bgr.shape[1::-1])
        zoom = _LONG_SIDE_PX / size_px.max()
        wanted = np.maximum(_SHORTEST_SIDE_PX, (size_px * zoom).round().astype(int)).tolist()
        picture = cv2.resize(
            frame.image_bgr,
            self._fixed_px[::-1] if self._fixed_px else wanted,
            interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR,
        )
        chances, boxes = self._network.run(picture)
        chances = chances * self._used
        found = []
        for query in np.flatnonzero(chances.max(axis=1) >= _FAINTEST):
            ranked = np.argsort(-chances[query])[:3]
            best, *others = (Guess(self.labels[i], float(chances[query, i])) for i in ranked)
            centre, half = boxes[query, :2], boxes[query, 2:] / 2
            box = box_around(np.array([centre - half, centre + half]) * size_px, frame)
            found.append(Finding(OBJECT, *best, False, box, alternatives=tuple(others)))
        return sorted(found, key=lambda finding: -finding.confidence)
