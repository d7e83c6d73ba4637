"""Cutting out what a recipe of features describes, the same way in training and in use."""

from collections import deque

import numpy as np

from gesture_app.core.frame import Frame, nearest_frames
from gesture_app.methods.describers import Subject
from gesture_app.perception.hand import Hand
from gesture_app.perception.regions import Region, whole_frame
from gesture_app.perception.signer import signing_space
from gesture_app.perception.skin import SegmentedHand

_SIGN_SIDE_PX = 160


def region_subject(image_bgr: np.ndarray, region: Region) -> Subject:
    def cut(zoom: float, side_px: int) -> np.ndarray:
        return region._replace(side_px=zoom * region.side_px).smooth_crop(image_bgr, side_px)

    return Subject(cut, image_bgr)


def hand_subject(image_bgr: np.ndarray, hand: Hand, skin: SegmentedHand) -> Subject:
    cut = region_subject(image_bgr, skin.region).cut
    return Subject(cut, image_bgr, skin.channels(), is_left=hand.rightness < 0.5)


class SignPictures:
    """Small pictures of the signing space over the last few seconds."""

    def __init__(self, kept_s: float) -> None:
        self._kept_s = kept_s
        self._pictures: deque[tuple[float, np.ndarray]] = deque()

    def __bool__(self) -> bool:
        return bool(self._pictures)

    def add(self, frame: Frame, face: np.ndarray) -> None:
        region = signing_space(face) or whole_frame(frame.image_bgr)
        self._pictures.append((frame.time_s, region.smooth_crop(frame.image_bgr, _SIGN_SIDE_PX)))
        while frame.time_s - self._pictures[0][0] > self._kept_s:
            self._pictures.popleft()

    def between(self, start_s: float, end_s: float, steps: int) -> list[Subject]:
        times_s = [time_s for time_s, _ in self._pictures]
        nearest = nearest_frames(times_s, np.linspace(start_s, end_s, steps))
        return [Subject.of_picture(self._pictures[index][1]) for index in nearest]
