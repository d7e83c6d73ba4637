"""Faces, found and aligned so that each looks like a passport photo."""

import math
from typing import NamedTuple

import numpy as np

from gesture_app.perception.detector import Detection, View
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.regions import Region, whole_frame

_ROOMY = 2.2  # face widths; the detector places eyes best with this much around a face
_WIDE = 3.2  # a tight crop, with no hair or chin, needs more
_FAINT, _CLEAR = 0.4, 0.6
_MOST_FACES = 24
_EYES_TO_MOUTH, _EYES_APART, _EYES_ABOVE_MIDDLE = 0.42, 0.39, 0.2  # of the aligned square's side
_SMALLEST_PX = 44
_MOST_TURN = 0.45  # the nose's offset from between the eyes, in eye distances


class Portrait(NamedTuple):
    """`region` is the aligned square. A face that is small or turned away is not `clear`."""

    region: Region
    clear: bool


def find_portraits(
    detector: FaceDetector, image_bgr: np.ndarray, within: Region | None = None
) -> list[Portrait]:
    """Largest first. Without `within`, a face that fills the picture is found too."""
    regions = [within] if within else [whole_frame(image_bgr, zoom) for zoom in (_ROOMY, 1, _WIDE)]
    portraits: list[Portrait] = []

    def is_new(region: Region) -> bool:
        return not any(_is_same_face(region, other.region) for other in portraits)

    for number, region in enumerate(regions):
        if number == 2 and portraits:
            break
        for rough in detector.detect(image_bgr, View(region), _FAINT, _MOST_FACES):
            close = _look_closer(detector, image_bgr, rough) if is_new(rough.box) else None
            if close and is_new(close.box):
                portraits.append(_align(close))
    return sorted(portraits, key=lambda portrait: -portrait.region.side_px)


def _look_closer(
    detector: FaceDetector, image_bgr: np.ndarray, rough: Detection
) -> Detection | None:
    for room in (_ROOMY, _WIDE):
        around = rough.box._replace(side_px=room * rough.box.side_px, angle=_tilt(rough))
        for close in detector.detect(image_bgr, View(around), _CLEAR):
            if close.box.overlap(rough.box) > 0.3:
                return close
    return None


def _is_same_face(first: Region, second: Region) -> bool:
    return math.dist(first[:2], second[:2]) < max(first.side_px, second.side_px) / 2


def _tilt(face: Detection) -> float:
    across, down = face.key_points_px[1] - face.key_points_px[0]
    return math.atan2(down, across)


def _align(face: Detection) -> Portrait:
    right_eye, left_eye, nose, mouth = face.key_points_px[:4]
    eyes, angle = (right_eye + left_eye) / 2, _tilt(face)
    apart_px = max(math.dist(right_eye, left_eye), 1e-3)
    side_px = (apart_px / _EYES_APART + math.dist(eyes, mouth) / _EYES_TO_MOUTH) / 2
    x, y = eyes + _EYES_ABOVE_MIDDLE * side_px * np.array([-math.sin(angle), math.cos(angle)])
    turn = abs((nose - eyes) @ (left_eye - right_eye)) / apart_px**2
    clear = bool(side_px >= _SMALLEST_PX and turn <= _MOST_TURN)
    return Portrait(Region(float(x), float(y), side_px, angle), clear)
