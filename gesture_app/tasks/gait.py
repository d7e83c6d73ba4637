"""The `gait` task: an impression of how a walk looks."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from gesture_app.core.boxes import box_around
from gesture_app.core.errors import UnreadableError, UserError, sentence
from gesture_app.core.finding import GAIT, Box, Finding
from gesture_app.core.frame import Frame, nearest_frames
from gesture_app.core.motion import Motion
from gesture_app.core.remark import Priority, Remark
from gesture_app.methods.describers import Subject
from gesture_app.methods.strides import ANKLES, HIPS, KNEES, NO_STRIDE, SHOULDERS, Walk, stride_s
from gesture_app.models.pictures import PictureModel
from gesture_app.perception.bodies import Body, BodyNetworks, BodyTracker
from gesture_app.tasks.protocol import Answer, OnFrame, Reading

WALK_PICTURES, _SIDE_PX = 8, 128
_WINDOW_S, _EVERY_S, _GAP_S = 2.0, 0.5, 0.3
_LOOKS = 4  # live, an impression is told after this many, or when the walk ends
_IN_VIEW = 0.5
_QUIET_S, _HINT_S = 5.0, 2.0
_NOBODY, _PARTLY = "nobody is in view", "nobody is walking with their whole body in view"

Stride = tuple[np.ndarray, tuple[float, float], Box | None]


class WalkWindow:
    """The last two seconds in which one whole body was in view."""

    def __init__(self, networks: BodyNetworks, keeps_pictures: bool) -> None:
        self._tracker, self._keeps_pictures = BodyTracker(networks), keeps_pictures
        self._seen: deque[tuple[float, Body, np.ndarray | None]] = deque()
        self.trouble = _NOBODY
        self.box: Box | None = None
        self._judged_s = -math.inf

    @property
    def span_s(self) -> tuple[float, float]:
        return (self._seen[0][0], self._seen[-1][0]) if self._seen else (0.0, 0.0)

    def is_due(self, is_last: bool = False) -> bool:
        """Whether it holds a stretch that has not been judged, and that will grow no longer.
        It then counts as judged."""
        start_s, end_s = self.span_s
        has_ended = is_last or (self.trouble and end_s > start_s)
        is_ripe = has_ended or end_s - start_s >= _WINDOW_S - _GAP_S
        if is_due := bool(is_ripe and end_s - self._judged_s >= _EVERY_S):
            self._judged_s = end_s
        return is_due

    def update(self, frame: Frame) -> None:
        body, now_s = self._tracker.update(frame), frame.time_s
        is_whole = body and body.seen[SHOULDERS + HIPS + KNEES + ANKLES].min() >= _IN_VIEW
        self.trouble = "" if is_whole else _PARTLY if body else _NOBODY
        self.box = box_around(body.points_px, frame) if body else None
        if now_s - self.span_s[1] > _GAP_S:
            self._seen.clear()
        if body and is_whole:
            around = body.region._replace(side_px=0.85 * body.region.side_px, angle=0)
            picture = (
                around.smooth_crop(frame.image_bgr, _SIDE_PX) if self._keeps_pictures else None
            )
            self._seen.append((now_s, body, picture))
            while now_s - self._seen[0][0] > _WINDOW_S:
                self._seen.popleft()

    def features(self, describe: Callable[[Subject], np.ndarray]) -> np.ndarray:
        """Raises `UnreadableError` unless it holds a full stride."""
        if not self._seen:
            raise UnreadableError(self.trouble)
        times_s, bodies, pictures = zip(*self._seen, strict=True)
        points, world = (np.array([body[part] for body in bodies]) for part in (0, 1))
        walk = Walk(np.array(times_s), points, world)
        period_s = stride_s(walk)
        if not self._keeps_pictures:
            return describe(Subject.of_walk(walk))
        wanted_s = np.linspace(max(times_s[0], times_s[-1] - period_s), times_s[-1], WALK_PICTURES)
        nearest = nearest_frames(times_s, wanted_s)
        return np.array([describe(Subject.of_picture(pictures[index])) for index in nearest])


def strides_in(
    window: WalkWindow,
    frames: Iterable[Frame],
    describe: Callable[[Subject], np.ndarray],
    on_frame: Callable[[Frame], None] = lambda frame: None,
) -> Iterable[Stride]:
    """The features, time and place of each stretch of walking in a clip; or else the reason."""
    found = False
    reasons: Counter[str] = Counter()

    def attempt() -> Iterable[Stride]:
        nonlocal found
        try:
            yield window.features(describe), window.span_s, window.box
            found = True
        except UnreadableError as error:
            reasons[str(error)] += reasons.pop("", 0)

    for frame in frames:
        window.update(frame)
        on_frame(frame)
        reasons[window.trouble] += 1  # by frames; "" counts those that are not yet judged
        if window.is_due():
            yield from attempt()
    if window.is_due(is_last=True):
        yield from attempt()
    if not found:
        of_people = (
            reason for reason, frames in reasons.most_common() if frames and reason != _NOBODY
        )
        raise UnreadableError(next(of_people, _NOBODY) or NO_STRIDE)


class GaitTask:
    def __init__(self, model: PictureModel, networks: BodyNetworks) -> None:
        self._model, self._networks = model, networks
        self._begin()

    def _begin(self) -> None:
        self._window = WalkWindow(self._networks, keeps_pictures=self._model.head.is_of_clips)
        self._recent: deque[np.ndarray] = deque(maxlen=6)
        self._shown: Finding | None = None
        self._hint = self._told = ""
        self._told_s = -math.inf
        self._hint_s = math.inf

    def read_photo(self, frame: Frame) -> Reading:
        raise UserError("A walk is a movement, and this is a single picture. Give a video of it.")

    def read_landmarks(self, landmarks: np.ndarray | Motion) -> list[Finding]:
        return []

    def read_video(self, frames: Iterable[Frame], on_frame: OnFrame) -> Answer:
        self._begin()
        total, count, began_s = np.zeros(len(self._model.labels)), 0, math.inf
        try:
            for features, (start_s, end_s), box in strides_in(
                self._window, frames, self._model.describe, lambda f: on_frame(f, self._reading())
            ):
                total, count = total + self._model.head.chances(features), count + 1
                began_s = min(began_s, start_s)
                found = self._shown = self._judge(total / count, box, began_s, end_s)
        except UnreadableError as error:
            return Answer("", [], error.sentence)
        finally:
            self._begin()
        return Answer(found.caption * found.sure, [found])

    def update(self, frame: Frame) -> Reading:
        window, now_s = self._window, frame.time_s
        window.update(frame)
        start_s, end_s = window.span_s
        if window.is_due():
            self._look()
        elif end_s == start_s:
            self._recent.clear()
            self._shown = None
            self._set_hint(window.trouble or NO_STRIDE, now_s)
        reading, found = self._reading(), self._shown
        is_settled = len(self._recent) >= _LOOKS or bool(window.trouble)
        is_news = found and found.sure and is_settled and found.label != self._told
        if found and is_news and now_s - self._told_s >= _QUIET_S:
            self._told, self._told_s = found.label, now_s
            return replace(reading, committed=[found], remarks=[Remark(found.caption)])
        if self._hint and self._hint != self._told and now_s - self._hint_s >= _HINT_S:
            self._told, self._told_s = self._hint, -math.inf
            return replace(reading, remarks=[Remark(self._hint, Priority.HINT)])
        return reading

    def finish(self) -> list[Finding]:
        if self._window.is_due(is_last=True):
            self._look()
        pending = (
            [self._shown] if self._shown and self._shown.sure and self._told_s == -math.inf else []
        )
        self._begin()
        return pending

    def _look(self) -> None:
        window = self._window
        try:
            self._recent.append(self._model.head.chances(window.features(self._model.describe)))
            self._shown, self._hint = (
                self._judge(np.mean(self._recent, axis=0), window.box, *window.span_s),
                "",
            )
        except UnreadableError as error:
            self._shown = None
            self._set_hint(str(error), window.span_s[1])

    def _set_hint(self, hint: str, now_s: float) -> None:
        if hint != self._hint:
            self._hint, self._hint_s = hint, now_s

    def _reading(self) -> Reading:
        found = self._shown
        if not found:
            return Reading(hint=sentence(self._hint))
        return Reading(guesses=[replace(found, box=self._window.box)], overview=found.caption)

    def _judge(self, chances: np.ndarray, box: Box | None, start_s: float, end_s: float) -> Finding:
        (best, *others), sure = self._model.rank(chances)
        return Finding(GAIT, *best, sure, box, float(start_s), float(end_s), tuple(others))
