"""What the seeing tasks share: slow looks on their own beat, and boxes that follow in between."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from gesture_app.core.errors import UnreadableError, sentence
from gesture_app.core.finding import Finding
from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.core.remark import Priority, Remark
from gesture_app.perception.drift import Drift, changed_share, thumbnail
from gesture_app.perception.light import BLURRED, COVERED, trouble_with
from gesture_app.tasks.beat import Beat
from gesture_app.tasks.places import PICTURE
from gesture_app.tasks.protocol import Answer, OnFrame, Reading, read_frames
from gesture_app.tasks.teaching import Study, study

_REAL_CHANGE = 0.002  # of the picture: a cup at three metres
_TROUBLE_S = 0.8  # a pan blurs, and a camera starts dark: wait before saying so
_STEADY, _SHAKY_S = 0.05, 1.5
_MOST_DRIFTS = 90


class View(NamedTuple):
    """What is in sight now. `fresh` is true on the frame that a look's findings arrive."""

    findings: list[Finding]
    size_px: tuple[float, float]
    time_s: float
    facing: str
    fresh: bool = True


class Narrator(Protocol):
    def overview(self, view: View) -> str:
        """All that is in sight, or ""."""

    def follow(self, view: View) -> Reading:
        """What to draw, commit and say for this frame."""

    def reset(self) -> None: ...


class Pace(NamedTuple):
    """When to look: the least time between looks, whether the camera must be held still, and
    whether to pass over a picture that seems to be of a covered lens."""

    every_s: float
    needs_steady: bool = False
    skips_covered: bool = True


class SeeingTask:
    """`look` is the slow step. `nothing` is said of a good picture in which it finds nothing."""

    def __init__(
        self,
        look: Callable[[Frame], list[Finding]],
        narrator: Narrator,
        nothing: str,
        pace: Pace,
        facing: Callable[[], str],
        in_background: bool,
    ) -> None:
        self._look, self._narrator, self._nothing = look, narrator, nothing
        self._pace, self._facing = pace, facing
        self._beat: Beat[tuple[list[Finding], str]] = Beat(in_background)
        self._begin()

    def _begin(self) -> None:
        self._found: list[Finding] = []
        self._boxes: list[Sequence[float]] = []  # theirs, moved on and not rounded
        self._drifts: list[Drift] = []  # since the frame that is being looked at
        self._previous: np.ndarray | None = None
        self._looked_at: np.ndarray | None = None
        self._looked_s = self._steady_s = self._empty_s = -math.inf
        self._overview = self._empty = self._told_empty = ""
        self._has_spoken = False
        self._narrator.reset()

    def finish(self) -> list[Finding]:
        self._beat.drop()
        self._begin()
        return []

    def read_landmarks(self, landmarks: np.ndarray | Motion) -> list[Finding]:
        return []

    def study(self, frames: Sequence[Frame]) -> Study:
        self._beat.drop()
        self._looked_at = None
        return study(self._look, frames)

    def read_photo(self, frame: Frame) -> Reading:
        self._beat.drop()
        self._looked_at = None
        findings, trouble = self._examine(frame)
        overview = self._narrator.overview(View(findings, frame.size_px, 0.0, PICTURE))
        hint = "" if overview else sentence(trouble or self._nothing)
        return Reading(guesses=findings, overview=overview, hint=hint)

    def read_video(self, frames: Iterable[Frame], on_frame: OnFrame) -> Answer:
        findings, said, note = [], [], self._nothing.capitalize()
        facing, self._facing = self._facing, lambda: PICTURE
        try:
            for reading in read_frames(self, frames, on_frame):
                findings += reading.committed
                said += [r.text for r in reading.remarks if r.text.lower() != reading.hint.lower()]
                note = reading.hint or note
        finally:
            self._facing = facing
        return Answer("; ".join(said), findings, "" if said else note)

    def update(self, frame: Frame) -> Reading:
        small = thumbnail(frame)
        moved = changed_share(self._previous, small)
        if moved and self._previous is not None and self._previous.shape == small.shape:
            self._carry(self._previous, small, frame)
        if moved:  # otherwise keep the older one, so that a slow creep adds up
            self._previous = small
        if moved < _STEADY or self._steady_s == -math.inf:
            self._steady_s = frame.time_s
        if self._is_time_to_look(small, frame.time_s):
            self._looked_at, self._looked_s, self._drifts = small, frame.time_s, []
            self._beat.start(lambda: self._examine(frame))
        seen = self._beat.collect()
        if seen:
            self._take(seen[0])
        view = View(self._placed(), frame.size_px, frame.time_s, self._facing(), bool(seen))
        reading = self._narrator.follow(view)
        if seen:
            self._overview = self._narrator.overview(view)
            empty = "" if self._overview else seen[1] or self._nothing
            if empty != self._empty:
                self._empty, self._empty_s = empty, frame.time_s
        hint = reading.hint or sentence(self._empty)
        remarks = reading.remarks + self._on_emptiness(
            frame.time_s, bool(reading.remarks or reading.hint)
        )
        return replace(reading, overview=self._overview, hint=hint, remarks=remarks)

    def _examine(self, frame: Frame) -> tuple[list[Finding], str]:
        trouble = trouble_with(frame.image_bgr)
        try:
            is_skipped = trouble == COVERED and self._pace.skips_covered
            return [] if is_skipped else self._look(frame), trouble
        except UnreadableError as error:
            return [], trouble if trouble not in ("", BLURRED) else str(error)

    def _is_time_to_look(self, small: np.ndarray, now_s: float) -> bool:
        if self._beat.busy or now_s - self._looked_s < self._pace.every_s:
            return False
        is_shaky = self._steady_s < now_s < self._looked_s + _SHAKY_S
        if self._pace.needs_steady and is_shaky:
            return False
        return changed_share(self._looked_at, small) >= _REAL_CHANGE

    def _carry(self, before: np.ndarray, after: np.ndarray, frame: Frame) -> None:
        if self._boxes or self._beat.busy:
            drift = Drift(before, after, frame.size_px[0])
            self._boxes = [drift.carry(box) for box in self._boxes]
            if self._beat.busy and len(self._drifts) < _MOST_DRIFTS:
                self._drifts.append(drift)

    def _take(self, findings: list[Finding]) -> None:
        """A look's findings belong to an earlier frame: bring their boxes up to date."""
        self._found = [found for found in findings if found.sure or found.confidence >= 0.5]
        self._boxes = [found.box for found in self._found if found.box]
        for drift in self._drifts:
            self._boxes = [drift.carry(box) for box in self._boxes]

    def _placed(self) -> list[Finding]:
        boxes = ((round(x), round(y), round(w), round(h)) for x, y, w, h in self._boxes)
        return [replace(f, box=next(boxes)) if f.box else f for f in self._found]

    def _on_emptiness(self, now_s: float, is_speaking: bool) -> list[Remark]:
        """A fault is told each time it arises; plain emptiness only if nothing else has been."""
        empty = self._empty
        self._has_spoken |= is_speaking
        wait_s = _TROUBLE_S * (2 if empty == BLURRED else 1)
        if empty == self._told_empty or now_s - self._empty_s < wait_s:
            return []
        after_fault = self._told_empty not in ("", self._nothing)
        self._told_empty = empty
        if not empty or (empty == self._nothing and self._has_spoken and not after_fault):
            return []
        self._has_spoken = True
        return [Remark(empty, Priority.HINT, lambda: self._empty == empty)]
