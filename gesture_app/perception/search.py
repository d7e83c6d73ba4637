"""Finding hands in a picture, and trying harder when the first look fails."""

import itertools
import math
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

from gesture_app.core.workers import CORES
from gesture_app.perception.detector import View
from gesture_app.perception.hand import Hand
from gesture_app.perception.landmarks import LandmarkReader
from gesture_app.perception.palms import PalmDetector
from gesture_app.perception.regions import (
    DARK_LEVEL,
    Region,
    region_around,
    shadow_level,
    whole_frame,
)
from gesture_app.perception.skin import skin_regions

MAX_HANDS = 2
# MediaPipe accepts 0.5. A search this eager would then see hands in a fifth of all face photos.
CLEAR_HAND_SCORE = 0.9
_CERTAIN_HAND_SCORE = 0.97  # for a hand that the palm detector did not see
_MIN_PALM_SCORE = 0.25  # low, because the landmark network checks every palm anyway
_HOPELESS_SCORE = 0.05
_SAME_HAND_PALMS = 0.45  # mean gap between two readings of one hand, in palm lengths
_REFINEMENTS = 2
_CLOSE_UP = 0.35  # of the picture; beside a smaller hand, a glance could miss a second one
_LIFT_TO, _LIFT_FAR_TO = 100, 160


def harder_views(image_bgr: np.ndarray) -> Iterator[View]:
    """What to try when the plain view shows no hand, likeliest first."""
    frame = whole_frame(image_bgr)
    lift_to = _LIFT_TO if shadow_level(image_bgr) < DARK_LEVEL else 0
    if lift_to:
        yield View(frame, lift_to)
    yield View(whole_frame(image_bgr, zoom_out=1.8), lift_to)  # a hand that fills the picture
    for region in skin_regions(image_bgr, most=2):
        yield View(region, lift_to)
    yield View(whole_frame(image_bgr, 1.3)._replace(mirrored=True), _LIFT_FAR_TO if lift_to else 0)
    for quarter_turns in (1, -1, 2):
        turned = whole_frame(image_bgr, 1.2)._replace(angle=quarter_turns * math.pi / 2)
        yield View(turned, lift_to)
    for dx, dy in ((0.6, 1.4), (1.4, 1.4), (0.6, 0.6), (1.4, 0.6)):  # a small, distant hand
        yield View(Region(frame.x_px * dx, frame.y_px * dy, frame.side_px * 0.6), lift_to)


def is_same_hand(first: Hand, second: Hand) -> bool:
    gap_px = np.linalg.norm(first.points_px[:, :2] - second.points_px[:, :2], axis=1).mean()
    return bool(gap_px < _SAME_HAND_PALMS * max(first.size_px, second.size_px))


class HandFinder:
    """The two networks, and the search of a single picture."""

    def __init__(self, weights: Path, threads: int = CORES) -> None:
        # Each size is loaded when it is first needed.
        self._detector_at = cache(partial(PalmDetector, weights, threads))
        self.reader = LandmarkReader(weights, threads)

    @property
    def detector(self) -> PalmDetector:
        return self._detector_at(1.0)

    def glance(self, image_bgr: np.ndarray) -> Hand | None:
        """The one hand of a close-up, read once: a third of the cost of `find`, and rougher.

        None where the picture may be anything else.
        """
        frame = whole_frame(image_bgr)
        for view in itertools.chain([View(frame)], itertools.islice(harder_views(image_bgr), 1)):
            regions = self._detector_at(0.5).hand_regions(image_bgr, view, _MIN_PALM_SCORE)
            if regions and regions[0].side_px < _CLOSE_UP * frame.side_px:
                break
            readings = (self.reader.read(image_bgr, region) for region in regions)
            hands = [hand for hand in readings if hand.score >= CLEAR_HAND_SCORE]
            if hands:
                return hands[0] if all(is_same_hand(hands[0], h) for h in hands[1:]) else None
        return None

    def find(self, image_bgr: np.ndarray) -> list[Hand]:
        """Up to two hands. Empty if there is none."""
        for regions, min_score in self._proposals(image_bgr):
            hands: list[Hand] = []
            for region in regions:
                hand = self.settle(image_bgr, region)
                if hand.score >= min_score and not any(is_same_hand(hand, h) for h in hands):
                    hands.append(hand)
            if hands:
                return hands[:MAX_HANDS]
        return []

    def both_looks(self, image_bgr: np.ndarray, hand: Hand) -> list[Hand]:
        """The landmark network errs differently on a mirrored crop, so ask it that way too."""
        second = self.reader.read(image_bgr, region_around(hand.points_px)._replace(mirrored=True))
        return [hand, second] if second.score >= CLEAR_HAND_SCORE else [hand]

    def settle(self, image_bgr: np.ndarray, region: Region) -> Hand:
        """Read a roughly framed hand again and again, as if tracking it, so that the crop fits."""
        hand = self.reader.read(image_bgr, region)
        for _ in range(_REFINEMENTS):
            if hand.score < _HOPELESS_SCORE:
                break
            again = self.reader.read(image_bgr, region_around(hand.points_px))
            if again.score < CLEAR_HAND_SCORE <= hand.score:
                break
            hand = again
        return hand

    def _proposals(self, image_bgr: np.ndarray) -> Iterator[tuple[list[Region], float]]:
        """Groups of regions to read, each with the score that a hand in them must reach."""
        for view in itertools.chain([View(whole_frame(image_bgr))], harder_views(image_bgr)):
            yield self.detector.hand_regions(image_bgr, view, _MIN_PALM_SCORE), CLEAR_HAND_SCORE
        # A fist shows the detector no palm: let the landmark network look for itself.
        for region in [whole_frame(image_bgr, 1.2), *skin_regions(image_bgr, most=1)]:
            for quarter_turns in (0, 1, -1):
                yield [region._replace(angle=quarter_turns * math.pi / 2)], _CERTAIN_HAND_SCORE
