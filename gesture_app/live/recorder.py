"""Cutting one take out of the live frames, after a countdown."""

import math
from typing import NamedTuple

import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.media.takes import fitted

_BEAT_S = 0.8
_STILLS = 5


class Timing(NamedTuple):
    """`lead_s` leaves time to hear an instruction. Then `beats` are counted down."""

    lead_s: float
    beats: int
    length_s: float
    moving: bool


class Recorder:
    """It keeps the frames' own time. `cue` is what to show and say now, or ""."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._began_s = self._last_s = math.inf
        self._frames: list[Frame] = []
        self.cue = ""

    def update(self, frame: Frame) -> list[Frame] | None:
        """The take, once it is whole."""
        timing, now_s = self._timing, frame.time_s
        kept = fitted(frame) if self._frames else None
        resized = kept and kept.image_bgr.shape != self._frames[0].image_bgr.shape
        if not 0 <= now_s - self._last_s < 1 or resized:  # the first frame, or another source's
            self._began_s, self._frames = now_s, []
        self._last_s = now_s
        until_s = self._began_s + timing.lead_s + timing.beats * _BEAT_S - now_s
        if until_s > 0:
            left = math.ceil(until_s / _BEAT_S)
            self.cue = str(left) if left <= timing.beats else ""
            return None
        self.cue = "Go" if timing.moving else "Hold"
        self._frames.append(kept or fitted(frame))
        if -until_s < timing.length_s:
            return None
        if timing.moving:
            return self._frames
        spread = np.linspace(0, len(self._frames) - 1, _STILLS).round().astype(int)
        return [self._frames[index] for index in np.unique(spread)]
