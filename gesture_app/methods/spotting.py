"""Finding where signs start and end in a stream, and cutting them out to be named."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gesture_app.core.motion import Motion
from gesture_app.methods.steps import active_span, even_times, place, resample

WINDOW_HZ, WINDOW_STEPS = 15, 40
SIGN_STEPS, SIGN_WIDTH = 24, 256  # the steps of a cut sign, and the vector that describes it
_KEPT_S = 6.0  # the longest sign
_HOP_S = 0.095
_ENDS, _INSIDE = 0.5, 0.4
_STEPS_TO_CONFIRM = 3
_SHORTEST_S = 0.2
_MARGINS_S = (0.05, 0.15)

Spot = Callable[[np.ndarray, bool], np.ndarray]
"""A window's steps, and whether a face placed them, to (t, 2) chances of "inside" and "ends"."""


class Cut(NamedTuple):
    """One sign: `views` is (4, SIGN_STEPS, 2, 21, 2), with two margins, each also mirrored."""

    views: np.ndarray
    anchored: bool
    start_s: float
    end_s: float


def cut_sign(motion: Motion, start_s: float, end_s: float) -> Cut:
    times_s = motion.times_s
    motion = motion.take((times_s >= start_s - 0.5) & (times_s <= end_s + 0.5))
    hands, anchored = place(motion)
    spans = (np.linspace(start_s - m, end_s + m, SIGN_STEPS) for m in _MARGINS_S)
    views = np.stack(
        [resample(motion.times_s, hands, span.clip(*times_s[[0, -1]])) for span in spans]
    )
    return Cut(
        np.concatenate([views, views * np.array([-1, 1], np.float32)]), anchored, start_s, end_s
    )


def cut_lone_sign(motion: Motion, rate_hz: int = 30) -> Cut:
    """The sign in a clip that holds just one."""
    at_s = even_times(motion.times_s[0], motion.times_s[-1], rate_hz)
    first, last = active_span(resample(motion.times_s, place(motion)[0], at_s), rate_hz)
    return cut_sign(motion, float(at_s[first]), float(at_s[last]))


class SignStream:
    """Keeps the last few seconds, and slides the spotter's window along them."""

    def __init__(self, spot: Spot) -> None:
        self._spot = spot
        self._moments: deque[Motion] = deque()
        self._hopped_s = self._seen_s = self._ended_s = -np.inf
        self._began_s: float | None = None

    def update(self, moment: Motion) -> Cut | None:
        """Take one frame's motion. Returns a sign once it is clear that it has ended."""
        now_s = float(moment.times_s[0])
        self._moments.append(moment)
        while now_s - self._moments[0].times_s[0] > _KEPT_S:
            self._moments.popleft()
        if moment.seen.any():
            self._seen_s = now_s
        if now_s - self._hopped_s < _HOP_S or now_s - self._seen_s > 1:
            return None
        self._hopped_s = now_s
        return self._look(now_s)

    def finish(self) -> Cut | None:
        """The stream is over: a sign under way ends here."""
        if not self._moments or self._moments[-1].times_s[0] - self._seen_s > 1:
            return None
        return self._look(float(self._moments[-1].times_s[0]) + 2 * _STEPS_TO_CONFIRM / WINDOW_HZ)

    def _look(self, now_s: float) -> Cut | None:
        motion = Motion.join(self._moments)
        at_s = now_s + np.arange(1 - WINDOW_STEPS, 1) / WINDOW_HZ
        recent = motion.take(motion.times_s > at_s[0] - 0.3)
        hands, anchored = place(recent)
        inside, ends = self._spot(resample(recent.times_s, hands, at_s), anchored).T
        fresh = at_s > self._ended_s + 1 / WINDOW_HZ
        signing = (inside > _INSIDE) & fresh
        if not signing.any():
            self._began_s = None
            return None
        first = int(signing.argmax())
        if first > 0 or self._began_s is None:  # otherwise it began before this window
            self._began_s = float(at_s[first])
        for step in range(first, WINDOW_STEPS - _STEPS_TO_CONFIRM):
            after = slice(step + 1, step + 1 + _STEPS_TO_CONFIRM)
            long_enough = at_s[step] - self._began_s >= _SHORTEST_S - 1e-3
            peaks = long_enough and ends[step] >= max(_ENDS, ends[after].max())
            if peaks or not signing[after].any():
                start_s, self._began_s = max(self._began_s, motion.times_s[0]), None
                self._ended_s = min(float(at_s[step]), motion.times_s[-1])
                if not long_enough:
                    self._ended_s = float(at_s[step])
                    return self._look(now_s)
                return cut_sign(motion, float(start_s), float(self._ended_s))
        return None
