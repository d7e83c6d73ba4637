"""How the picture moves from frame to frame, so that boxes can follow between slow looks."""

from collections.abc import Sequence

import cv2
import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.perception.light import reduced

_SIDE_PX = 160
_CHANGED_LEVELS = 12
_MOVING_PIXELS = 6  # of the 160-pixel picture: fewer is sensor noise


def thumbnail(frame: Frame) -> np.ndarray:
    grey = cv2.cvtColor(reduced(frame.image_bgr, _SIDE_PX), cv2.COLOR_BGR2GRAY)
    return cv2.GaussianBlur(grey, (3, 3), 0)


def changed_share(before: np.ndarray | None, after: np.ndarray) -> float:
    """How much of two thumbnails differs; exactly 0 when only noise does."""
    if before is None or before.shape != after.shape:
        return 1.0
    step = min(_CHANGED_LEVELS, 4 + after.mean() / 6)
    count = int(np.count_nonzero(cv2.absdiff(before, after) > step))
    return count / after.size if count >= _MOVING_PIXELS else 0.0


class Drift:
    """The optical flow between two thumbnails of frames `width_px` wide."""

    def __init__(self, before: np.ndarray, after: np.ndarray, width_px: float) -> None:
        flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        flow.setFinestScale(1 if min(after.shape) >= 32 else 0)
        self._zoom = width_px / after.shape[1]
        self._field = np.asarray(flow.calc(before, after, None))  # type: ignore[call-overload]

    def carry(self, box: Sequence[float]) -> tuple[float, ...]:
        """The box, moved as its middle has."""
        x, y, width, height = np.array(box) / self._zoom
        rows, columns = self._field.shape[:2]
        top = int(np.clip(y + height / 4, 0, rows - 1))
        left = int(np.clip(x + width / 4, 0, columns - 1))
        middle = self._field[top : top + 1 + int(height / 2), left : left + 1 + int(width / 2)]
        across, down = np.median(middle[::2, ::2].reshape(-1, 2), axis=0) * self._zoom
        return box[0] + float(across), box[1] + float(down), box[2], box[3]
