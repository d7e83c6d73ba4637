"""Hands and face together."""

from collections.abc import Sequence

import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.perception.faces import FaceDetector, FaceTracker
from gesture_app.perception.hand import Hand
from gesture_app.perception.regions import Region
from gesture_app.perception.search import HandFinder
from gesture_app.perception.tracker import THOROUGH, HandTracker

_SPACE_FACES, _SPACE_BELOW_FACES = 4.5, 0.9  # the signing space: its side, and its middle


class SignerTracker:
    def __init__(self, finder: HandFinder, faces: FaceDetector) -> None:
        self._hands, self._face = HandTracker(finder, THOROUGH), FaceTracker(faces)

    def update(self, frame: Frame) -> tuple[list[Hand], Motion]:
        """The hands, and this frame as a motion of one step."""
        face = self._face.update(frame)
        hands = self._hands.update(frame, signing_space(face))
        return hands, moment(frame.time_s, hands, face)


def signing_space(face: np.ndarray) -> Region | None:
    x, y, side = face.tolist()
    return Region(x, y + _SPACE_BELOW_FACES * side, _SPACE_FACES * side) if side > 0 else None


def moment(time_s: float, hands: Sequence[Hand], face: np.ndarray) -> Motion:
    points = np.full((1, 2, 21, 2), np.nan, np.float32)
    for slot, hand in enumerate(hands):
        points[0, slot] = hand.points_px[:, :2]
    return Motion(np.array([time_s]), points, face[None])
