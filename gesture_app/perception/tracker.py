"""Following up to two hands through a video, running each network only when it is needed."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.perception.hand import Hand
from gesture_app.perception.palms import View
from gesture_app.perception.regions import Region, region_around, whole_frame
from gesture_app.perception.search import (
    CLEAR_HAND_SCORE,
    MAX_HANDS,
    HandFinder,
    harder_views,
    is_same_hand,
)
from gesture_app.perception.smoothing import PointSmoother

_MIN_HAND_SCORE = 0.3  # under MediaPipe's 0.5, which drops blurred hands in mid-sign
_MIN_PALM_SCORE = 0.45
_SEARCH_EVERY_S = 0.03  # while a hand is missing and something moves
_IDLE_SEARCH_EVERY_S = 0.3
_REREAD_EVERY_S = 0.3  # a hand that looks unchanged is still read this often
_SETTLING_READS = 3  # a new hand's crop takes a few readings to fit
_REMEMBER_S = 0.5  # a hand that returns this soon keeps its identity
_TRACKED_OVERLAP = 0.5  # MediaPipe's own: a palm that overlaps a track this much is that hand
_PATCH_PX = 24
_SCENE_PX = 48
_CHANGE_CONTRAST = 0.45  # a pixel has changed when it moves by this share of the picture's spread
_CHANGED_PIXELS = 3


@dataclass(eq=False)
class _Track:
    reading: Hand  # as the network gave it
    hand: Hand  # smoothed, with its identity
    smoother: PointSmoother
    region: Region
    read_s: float
    patch: np.ndarray | None = None
    patch_region: Region | None = None
    reads: int = 1
    lost: bool = False


class HandTracker:
    """Give it frames in time order. An unchanged hand comes back as the very same object."""

    def __init__(self, finder: HandFinder) -> None:
        self._finder = finder
        self._identities = itertools.count(1)
        self._tracks: list[_Track] = []
        self._searched_s = -math.inf
        self._searched_scene: np.ndarray | None = None
        self._harder: Iterator[View] = iter(())
        self._plain_failed = False

    def update(self, frame: Frame) -> list[Hand]:
        image, now_s = frame.image_bgr, frame.time_s
        self._tracks = [t for t in self._tracks if not t.lost or now_s - t.read_s <= _REMEMBER_S]
        for track in self._seen():
            if self._needs_reading(track, frame):
                self._advance(track, self._finder.reader.read(image, track.region), frame)
        self._drop_twin()
        if view := self._view_to_search(frame):
            self._adopt_new_hands(frame, view)
        return [track.hand for track in self._seen()]

    def _seen(self) -> list[_Track]:
        return [track for track in self._tracks if not track.lost]

    def _view_to_search(self, frame: Frame) -> View | None:
        seen, waited_s = self._seen(), frame.time_s - self._searched_s
        if len(seen) >= MAX_HANDS or waited_s < _SEARCH_EVERY_S:
            return None
        whole = whole_frame(frame.image_bgr)
        scene = _thumbnail(frame.image_bgr, whole, _SCENE_PX)
        if waited_s < _IDLE_SEARCH_EVERY_S and not _has_changed(self._searched_scene, scene):
            return None
        self._searched_s, self._searched_scene = frame.time_s, scene
        # With no hand in sight, every other search is one of the harder ones.
        self._plain_failed = not seen and not self._plain_failed
        if seen or self._plain_failed:
            return View(whole)
        view = next(self._harder, None)
        if view is None:
            self._harder = harder_views(frame.image_bgr)
            view = next(self._harder)
        return view

    def _needs_reading(self, track: _Track, frame: Frame) -> bool:
        if track.patch_region is None or frame.time_s - track.read_s >= _REREAD_EVERY_S:
            return True
        return _has_changed(track.patch, _thumbnail(frame.image_bgr, track.patch_region, _PATCH_PX))

    def _advance(self, track: _Track, reading: Hand, frame: Frame) -> None:
        track.lost = reading.score < _MIN_HAND_SCORE
        if track.lost:
            return
        track.reading, track.read_s, track.reads = reading, frame.time_s, track.reads + 1
        track.region = region_around(reading.points_px)
        points_px = track.smoother.update(reading.points_px, frame.time_s, reading.size_px)
        rightness = 0.8 * track.hand.rightness + 0.2 * reading.rightness
        track.hand = Hand(points_px, reading.score, rightness, track.hand.identity)
        if track.reads >= _SETTLING_READS:
            track.patch_region = track.region._replace(side_px=0.8 * track.region.side_px)
            track.patch = _thumbnail(frame.image_bgr, track.patch_region, _PATCH_PX)

    def _drop_twin(self) -> None:
        """Two tracks can end up on one hand when hands cross."""
        for first, second in itertools.combinations(self._seen(), 2):
            if is_same_hand(first.reading, second.reading):
                min(first, second, key=lambda track: track.reading.score).lost = True

    def _adopt_new_hands(self, frame: Frame, view: View) -> None:
        # The harder views invent more hands than the plain one, so theirs must be clear.
        min_score = (
            _MIN_HAND_SCORE if view == View(whole_frame(frame.image_bgr)) else CLEAR_HAND_SCORE
        )
        for region in self._finder.detector.hand_regions(frame.image_bgr, view, _MIN_PALM_SCORE):
            seen = self._seen()
            if len(seen) >= MAX_HANDS or any(
                region.overlap(t.region) > _TRACKED_OVERLAP for t in seen
            ):
                continue
            reading = self._finder.reader.read(frame.image_bgr, region)
            if reading.score >= min_score and not any(
                is_same_hand(reading, t.reading) for t in seen
            ):
                self._start_track(reading, frame.time_s)

    def _start_track(self, reading: Hand, now_s: float) -> None:
        def gap_px(track: _Track) -> float:
            return float(np.linalg.norm(track.reading.centre_px - reading.centre_px))

        nearest = min((track for track in self._tracks if track.lost), key=gap_px, default=None)
        if nearest and gap_px(nearest) < 3 * reading.size_px:
            self._tracks.remove(nearest)
            identity = nearest.hand.identity
        else:
            identity = next(self._identities)
        hand = replace(reading, identity=identity)
        smoother = PointSmoother(reading.points_px, now_s)
        self._tracks.append(
            _Track(reading, hand, smoother, region_around(reading.points_px), now_s)
        )
        self._harder = iter(())


def _thumbnail(image_bgr: np.ndarray, region: Region, side_px: int) -> np.ndarray:
    """A small grey picture whose cost does not depend on the frame's size."""
    grey = cv2.cvtColor(region.crop(image_bgr, 3 * side_px), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (side_px, side_px), interpolation=cv2.INTER_AREA)


def _has_changed(before: np.ndarray | None, now: np.ndarray) -> bool:
    if before is None:
        return True
    # Relative to the contrast, so that a dim scene's changes count too.
    step = min(max(_CHANGE_CONTRAST * cv2.meanStdDev(now)[1].item(), 4.0), 16.0)
    return int(np.count_nonzero(cv2.absdiff(before, now) > step)) >= _CHANGED_PIXELS
