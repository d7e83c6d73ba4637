"""Whether a body is walking, how long its stride takes, and how it carries itself.

No measure tells left from right, because the pose network swaps them on a walker's legs.
"""

from typing import NamedTuple

import numpy as np

from gesture_app.core.errors import UnreadableError

EARS, SHOULDERS, ELBOWS, WRISTS = [7, 8], [11, 12], [13, 14], [15, 16]
HIPS, KNEES, ANKLES = [23, 24], [25, 26], [27, 28]
NO_STRIDE = "no full stride was seen"
_STRIDES_S = np.arange(0.7, 2.1, 0.02)
_SHORTEST_S, _FEWEST_FRAMES, _OF_A_STRIDE, _NEARLY = 0.75, 8, 0.85, 0.75
_UPRIGHT_THIGH, _LEAST_STEP, _LEAST_RHYTHM = 0.35, 0.2, 0.25  # torsos, torsos, share of variance


class Walk(NamedTuple):
    """`times_s` (t,), `points_px` (t, 33, 2) and `world_m` (t, 33, 3), of one whole body."""

    times_s: np.ndarray
    points_px: np.ndarray
    world_m: np.ndarray


def _in_torsos(walk: Walk) -> tuple[np.ndarray, np.ndarray]:
    """The joints about the hips, and the hips' own path, without the approach to the camera."""
    hips, times_s = walk.points_px[:, HIPS].mean(axis=1), walk.times_s - walk.times_s[0]
    torso = np.linalg.norm(walk.points_px[:, SHOULDERS].mean(axis=1) - hips, axis=1)
    steady = np.polyval(np.polyfit(times_s, torso, 1), times_s).clip(min=1)
    return (walk.points_px - hips[:, None]) / steady[:, None, None], hips / steady.mean()


def _left_over(times_s: np.ndarray, values: np.ndarray, *waves: np.ndarray) -> np.ndarray:
    basis = np.column_stack([np.ones(len(times_s)), times_s - times_s[0], *waves])
    return np.asarray(values - basis @ np.linalg.lstsq(basis, values)[0])


def stride_s(walk: Walk) -> float:
    """Raises `UnreadableError` unless the walk holds a full stride."""
    times_s = walk.times_s
    if len(times_s) < _FEWEST_FRAMES or np.ptp(times_s) < _SHORTEST_S:
        raise UnreadableError(NO_STRIDE)
    joints, hips = _in_torsos(walk)
    if np.median(joints[:, KNEES, 1].max(axis=1)) < _UPRIGHT_THIGH:
        raise UnreadableError("this person is sitting, not walking")
    apart = np.linalg.norm(joints[:, ANKLES[0]] - joints[:, ANKLES[1]], axis=1)
    # Each of these rises and falls once a step, which is twice a stride.
    bob = hips[:, 1] + joints[:, EARS + SHOULDERS, 1].mean(axis=1)
    signals = np.column_stack([apart, joints[:, ANKLES, 1].min(axis=1), bob])
    spread = np.square(_left_over(times_s, signals)).sum(axis=0) + 1e-9
    turns = (4 * np.pi * times_s / period_s for period_s in _STRIDES_S)
    unexplained = np.array(
        [
            np.square(_left_over(times_s, signals, np.sin(t), np.cos(t))).sum(axis=0) / spread
            for t in turns
        ]
    )
    misfit, rhythm = np.log(unexplained + 1e-6).sum(axis=1), 1 - unexplained.mean(axis=1)
    if np.ptp(apart) < _LEAST_STEP or rhythm.max() < _LEAST_RHYTHM:
        raise UnreadableError("this person is not walking")
    best = int(np.where(np.ptp(times_s) >= _OF_A_STRIDE * _STRIDES_S, misfit, np.inf).argmin())
    if rhythm[best] < max(_LEAST_RHYTHM, _NEARLY * rhythm.max()):  # a longer stride fits far better
        raise UnreadableError(NO_STRIDE)
    return float(_STRIDES_S[best])


def pose_features(walk: Walk) -> np.ndarray:
    """Movement: stride time, arm swing, sway and bounce. Posture: the arms' spread and lift, and
    the head's height."""
    (joints, hips), times_s = _in_torsos(walk), walk.times_s

    def across(pair: list[int]) -> float:
        return float(np.linalg.norm(joints[:, pair[0]] - joints[:, pair[1]], axis=1).mean())

    shoulders = hips + joints[:, SHOULDERS].mean(axis=1)
    sway, bounce = _left_over(times_s, shoulders).std(axis=0)
    return np.array(
        [
            stride_s(walk),
            np.log(walk.world_m[:, WRISTS, 2].std(axis=0).mean() + 1e-3),
            np.log(sway + 1e-3),
            np.log(bounce + 1e-3),
            across(WRISTS) / (across(SHOULDERS) + 0.05),
            across(ELBOWS) / (across(SHOULDERS) + 0.05),
            np.percentile(joints[:, WRISTS, 1].min(axis=1), 10),
            (joints[:, SHOULDERS, 1] - joints[:, EARS, 1]).mean(),
        ]
    )
