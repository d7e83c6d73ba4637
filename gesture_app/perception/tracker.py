"""Following up to two hands through a video, running each network only when it is needed."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.perception.detector import View
from gesture_app.perception.hand import Hand
from gesture_app.perception.patches import Patch
from gesture_app.perception.regions import Region, region_around, whole_frame
from gesture_app.perception.search import (
    CLEAR_HAND_SCORE,
    MAX_HANDS,
    HandFinder,
    harder_views,
    is_same_hand,
)
from gesture_app.perception.smoothing import PointSmoother

_MIN_HAND_SCORE = 0.2  # under MediaPipe's 0.5, which drops blurred hands in mid-sign
_EAGER_SEARCH_S = 0.15  # for this long after a hand is lost, every frame is searched
_IDLE_SEARCH_EVERY_S = 0.3
_REREAD_EVERY_S = 0.3  # a hand that looks unchanged is still read this often
_CARRY_S = 0.075  # optical flow may carry a reading this long: two frames at 30 a second
_SETTLED_PALMS = 0.12
_MOST_SETTLING_READS = 2  # on some hands the readings swing for ever
_OUTGROWN = 1.12  # a hand this much larger than its crop has fingers outside it: look wider
_REMEMBER_S = 0.5  # a hand that returns this soon keeps its identity
_TRUST_BLEND = 0.35
_SCENE_PX = 48
_CHANGED_PIXELS = 3


class Effort(NamedTuple):
    """How hard to look for a missing hand while something moves."""

    search_every_s: float
    min_palm_score: float
    min_new_score: float
    min_trust: float
    tracked_overlap: float  # a palm that overlaps a track this much is that hand


USUAL = Effort(0.06, 0.5, _MIN_HAND_SCORE, 0.0, 0.35)
THOROUGH = Effort(0.03, 0.2, 0.8, 0.7, 0.6)
"""For signs, whose hands are small, blurred, and often touch the face or each other."""


@dataclass(eq=False)
class _Track:
    reading: Hand  # as the network last gave it
    hand: Hand  # as it is now: carried, smoothed, with its identity
    smoother: PointSmoother
    region: Region  # where to read it next
    read_s: float
    patch: Patch | None = None  # how it looked when it was read
    settled: bool = False
    still_frames: int = 0
    trust: float = 0.9
    lost: bool = False


class HandTracker:
    """Give it frames in time order. An unchanged hand comes back as the very same object."""

    def __init__(self, finder: HandFinder, effort: Effort = USUAL) -> None:
        self._finder, self._effort = finder, effort
        self._searches = 0
        self._identities = itertools.count(1)
        self._tracks: list[_Track] = []
        self._searched_s = -math.inf
        self._searched_scene: Patch | None = None
        self._harder: Iterator[View] = iter(())
        self._looked_plainly = False

    def update(self, frame: Frame, likely: Region | None = None) -> list[Hand]:
        """`likely` is where hands are expected: it gets a closer look than the rest."""
        self._tracks = [
            t for t in self._tracks if not t.lost or frame.time_s - t.read_s <= _REMEMBER_S
        ]
        for track in self._seen():
            if not self._follow_cheaply(track, frame):
                self._read(track, frame)
        # Two tracks can end up on one hand when hands cross.
        for first, second in itertools.combinations(self._seen(), 2):
            if is_same_hand(first.hand, second.hand):
                min(first, second, key=lambda track: track.reading.score).lost = True
        if self._is_time_to_search(frame):
            self._search(frame, likely)
        return [track.hand for track in self._seen()]

    def _seen(self) -> list[_Track]:
        return [track for track in self._tracks if not track.lost]

    def _follow_cheaply(self, track: _Track, frame: Frame) -> bool:
        """Whether the hand is unchanged, or could be moved on by optical flow."""
        waited_s = frame.time_s - track.read_s
        if track.patch is None or waited_s >= _REREAD_EVERY_S:
            return False
        now = Patch(frame.image_bgr, track.patch.region)
        if np.count_nonzero(track.patch.changes(now)) < _CHANGED_PIXELS:
            track.still_frames += 1
            return track.settled or track.still_frames > _MOST_SETTLING_READS
        track.still_frames = 0
        if waited_s > _CARRY_S:
            return False
        points_px = track.patch.carry(track.reading.points_px, now)
        if points_px is not None:
            track.settled = False
            self._move(track, points_px, frame.time_s)
        return points_px is not None

    def _read(self, track: _Track, frame: Frame) -> None:
        reading = self._finder.reader.read(frame.image_bgr, track.region)
        # A real hand's score dips and recovers. A neck or a lock of hair stays middling.
        track.trust += _TRUST_BLEND * (reading.score - track.trust)
        track.lost = reading.score < _MIN_HAND_SCORE or track.trust < self._effort.min_trust
        if track.lost:
            return
        # The network needs a few readings to follow a sudden change, each from a better crop.
        # Only once two agree may the tracker rest on one.
        gaps_px = np.linalg.norm((reading.points_px - track.reading.points_px)[:, :2], axis=1)
        track.settled = bool(gaps_px.max() < _SETTLED_PALMS * reading.size_px)
        track.reading, track.read_s, before = reading, frame.time_s, track.region
        self._move(track, reading.points_px, frame.time_s)
        after = track.region
        if after.side_px > _OUTGROWN * before.side_px:
            track.region, track.patch = after._replace(side_px=_OUTGROWN * after.side_px), None
        else:
            track.patch = Patch(frame.image_bgr, after._replace(side_px=0.8 * after.side_px))

    def _move(self, track: _Track, points_px: np.ndarray, time_s: float) -> None:
        track.region = region_around(points_px)
        track.hand = Hand(
            track.smoother.update(points_px, time_s, track.reading.size_px),
            track.reading.score,
            0.8 * track.hand.rightness + 0.2 * track.reading.rightness,
            track.hand.identity,
        )

    def _is_time_to_search(self, frame: Frame) -> bool:
        seen, waited_s = self._seen(), frame.time_s - self._searched_s
        eager = any(t.lost and frame.time_s - t.read_s < _EAGER_SEARCH_S for t in self._tracks)
        if len(seen) >= MAX_HANDS or (waited_s < self._effort.search_every_s and not eager):
            return False
        scene = Patch(frame.image_bgr, whole_frame(frame.image_bgr), _SCENE_PX)
        if self._searched_scene and waited_s < _IDLE_SEARCH_EVERY_S:
            changes = self._searched_scene.changes(scene)
            to_scene = cv2.invertAffineTransform(scene.region.to_frame(_SCENE_PX))
            for track in seen:  # a tracked hand's own movement is no sign of another
                x, y = (round(float(v)) for v in to_scene @ (*track.hand.centre_px, 1))
                cv2.circle(changes, (x, y), round(1.2 * track.hand.size_px * to_scene[0, 0]), 0, -1)
            if np.count_nonzero(changes) < _CHANGED_PIXELS:
                return False
        self._searched_s, self._searched_scene = frame.time_s, scene
        return True

    def _search(self, frame: Frame, likely: Region | None) -> None:
        image = frame.image_bgr
        # With no hand in sight, every other search is one of the harder ones. Those invent more
        # hands than the plain view does, so theirs must be clear.
        if self._looked_plainly and not self._seen():
            view, min_score = self._next_harder_view(image), CLEAR_HAND_SCORE
            self._looked_plainly = False
        else:
            self._searches += 1
            view = View(likely if likely and self._searches % 3 else whole_frame(image))
            min_score = self._effort.min_new_score
            self._looked_plainly = not self._seen()
        for region in self._finder.detector.hand_regions(image, view, self._effort.min_palm_score):
            seen = self._seen()
            if len(seen) < MAX_HANDS and all(
                region.overlap(t.region) < self._effort.tracked_overlap for t in seen
            ):
                reading = self._finder.reader.read(image, region)
                if reading.score >= min_score and not any(
                    is_same_hand(reading, t.hand) for t in seen
                ):
                    self._start_track(reading, frame.time_s)

    def _next_harder_view(self, image_bgr: np.ndarray) -> View:
        view = next(self._harder, None)
        if view is None:
            self._harder = harder_views(image_bgr)
            view = next(self._harder)
        return view

    def _start_track(self, reading: Hand, now_s: float) -> None:
        def gap_px(track: _Track) -> float:
            return math.dist(track.hand.centre_px, reading.centre_px)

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
        self._harder, self._looked_plainly = iter(()), False
