"""The One Euro filter: steadies a resting hand, and lets a moving one through without lag."""

import math

import numpy as np

_RESTING_CUTOFF_HZ = 2.0
_CUTOFF_HZ_PER_SPEED = 12.0  # speed in palm lengths a second
_SPEED_CUTOFF_HZ = 4.0


class PointSmoother:
    def __init__(self, points_px: np.ndarray, time_s: float) -> None:
        self._points_px: np.ndarray = points_px
        self._velocity = np.zeros_like(points_px)
        self._time_s = time_s

    def update(self, points_px: np.ndarray, time_s: float, size_px: float) -> np.ndarray:
        step_s = max(time_s - self._time_s, 1e-3)
        change_px = points_px - self._points_px
        self._velocity += _blend(_SPEED_CUTOFF_HZ, step_s) * (change_px / step_s - self._velocity)
        speed = np.hypot(self._velocity[:, :1], self._velocity[:, 1:2]) / size_px
        share = _blend(_RESTING_CUTOFF_HZ + _CUTOFF_HZ_PER_SPEED * speed, step_s)
        self._points_px = self._points_px + share * change_px
        self._time_s = time_s
        return np.asarray(self._points_px)


def _blend(cutoff_hz: float | np.ndarray, step_s: float) -> float | np.ndarray:
    return 1 / (1 + 1 / (2 * math.pi * cutoff_hz * step_s))
