"""The one type that describes a hand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gesture_app.core.finding import Box
from gesture_app.core.motion import PALM, palm_lengths

FINGER_CHAINS = (
    (0, 1, 2, 3, 4),
    (0, 5, 6, 7, 8),
    (9, 10, 11, 12),
    (13, 14, 15, 16),
    (0, 17, 18, 19, 20),
    (5, 9, 13, 17),
)
"""Runs of landmarks that, drawn as lines, make the skeleton."""


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand in one frame.

    `points_px` is (21, 3) in MediaPipe's order: x and y in pixels of the frame, z as depth from
    the wrist on the same scale. `rightness` is the chance that it is the person's right hand,
    given an unmirrored picture. `identity` stays the same while a hand is tracked.
    """

    points_px: np.ndarray
    score: float = 1.0
    rightness: float = 0.5
    identity: int = 0

    @cached_property
    def centre_px(self) -> np.ndarray:
        """The middle of the palm, which stays put while the fingers move."""
        return np.asarray(self.points_px[PALM, :2].mean(axis=0))

    @cached_property
    def size_px(self) -> float:
        return max(float(palm_lengths(self.points_px)), 1.0)

    @cached_property
    def shape(self) -> np.ndarray:
        """(21, 2): the points about the palm's middle, in palm lengths."""
        return np.asarray((self.points_px[:, :2] - self.centre_px) / self.size_px)

    def box(self, frame_shape: tuple[int, ...], scale: float = 1.0) -> Box:
        """The box around the hand, cut to the frame, in pixels of the original picture."""
        margin_px = 0.15 * self.size_px
        limit = (frame_shape[1], frame_shape[0])
        x0, y0 = np.clip(self.points_px[:, :2].min(axis=0) - margin_px, 0, limit) * scale
        x1, y1 = np.clip(self.points_px[:, :2].max(axis=0) + margin_px, 0, limit) * scale
        return int(x0), int(y0), int(x1) - int(x0), int(y1) - int(y0)
