"""Following one person's body with MediaPipe's pose networks."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.perception.detector import Detector, View
from gesture_app.perception.regions import Region, upright_angle, whole_frame
from gesture_app.runtime.network import PictureNetwork
from gesture_app.runtime.weights import BODY, POSE

_SIDE_PX, _JOINTS = 256, 33
_MARGIN = 1.25  # as in MediaPipe's graph
_PRESENT, _PRESENT_UNASKED = 0.5, 0.9
_SEARCH_EVERY_S = 0.3


class Body(NamedTuple):
    """MediaPipe's 33 joints: (33, 2) in the frame, (33, 3) in metres from the hips, and the
    chance that each is in view. `region` frames the body for the next look."""

    points_px: np.ndarray
    world_m: np.ndarray
    seen: np.ndarray
    score: float
    region: Region


def _region_about(hips_px: np.ndarray, crown_px: np.ndarray) -> Region:
    side_px = 2 * _MARGIN * max(math.dist(hips_px, crown_px), 1)
    return Region(float(hips_px[0]), float(hips_px[1]), side_px, upright_angle(hips_px, crown_px))


class BodyNetworks:
    def __init__(self, weights: Path, threads: int) -> None:
        self._detector = Detector(weights / BODY, threads, ((28, 2), (14, 2), (7, 6)), signed=True)
        self._network = PictureNetwork(weights / POSE, threads)

    def read(self, image_bgr: np.ndarray, region: Region) -> Body:
        region.crop(image_bgr, _SIDE_PX, self._network.picture_bgr, cv2.BORDER_CONSTANT)
        points, score, _, _, world = self._network.run()
        points, to_frame = points.reshape(-1, 5), region.to_frame(_SIDE_PX)
        points_px = points[:, :2] @ to_frame[:, :2].T + to_frame[:, 2]
        world_m = world.reshape(-1, 3)[:_JOINTS].copy()
        world_m[:, :2] = world_m[:, :2] @ (to_frame[:, :2].T * _SIDE_PX / region.side_px)
        seen = 0.5 + 0.5 * np.tanh(points[:_JOINTS, 4] / 2)
        return Body(
            points_px[:_JOINTS],
            world_m,
            seen,
            score.item(),
            _region_about(*points_px[_JOINTS:][:2]),
        )

    def find(self, image_bgr: np.ndarray) -> Body | None:
        """The largest person. The detector looks for a face, so without one the middle is tried."""
        whole = whole_frame(image_bgr)
        found = self._detector.detect(image_bgr, View(whole), _PRESENT)
        regions = sorted(
            (_region_about(*each.key_points_px[:2]) for each in found), key=lambda r: -r.side_px
        )
        tries = [(region, _PRESENT) for region in regions]
        for region, needed in [*tries, (whole._replace(side_px=len(image_bgr)), _PRESENT_UNASKED)]:
            body = self.read(image_bgr, region)
            for _ in range(2 * (body.score >= _PRESENT)):
                body = self.read(image_bgr, body.region)
            if body.score >= needed:
                return body
        return None


class BodyTracker:
    def __init__(self, networks: BodyNetworks) -> None:
        self._networks = networks
        self._body: Body | None = None
        self._searched_s = -math.inf

    def update(self, frame: Frame) -> Body | None:
        if self._body:
            body = self._networks.read(frame.image_bgr, self._body.region)
            self._body = body if body.score >= _PRESENT else None
        if not self._body and frame.time_s - self._searched_s >= _SEARCH_EVERY_S:
            self._body, self._searched_s = self._networks.find(frame.image_bgr), frame.time_s
        return self._body
