"""Small grey patches: a cheap way to tell whether a hand has changed, and where it has gone."""

import cv2
import numpy as np

from gesture_app.perception.regions import Region

_CHANGE_CONTRAST = 0.45  # a pixel has changed when it moves by this share of the patch's spread
_HAND_PX = 24
_FINE = 3  # patches are cut this much larger and averaged down, which removes sensor noise
_MAX_FLOW_ERROR = 0.6  # mean mismatch after the flow, as a share of the patch's spread
_MAX_STRAY_PX = 8.0  # of the fine patch; a point that leaves its fellows is a finger moving fast


class Patch:
    """Its cost does not depend on the frame's size."""

    def __init__(self, image_bgr: np.ndarray, region: Region, side_px: int = _HAND_PX) -> None:
        self.region = region
        self._fine = cv2.cvtColor(region.crop(image_bgr, _FINE * side_px), cv2.COLOR_BGR2GRAY)
        self._coarse = cv2.resize(self._fine, (side_px, side_px), interpolation=cv2.INTER_AREA)
        self._spread = float(cv2.meanStdDev(self._coarse)[1].item())

    def changes(self, later: "Patch") -> np.ndarray:
        """1 where the two differ. Relative to the contrast, so that dim changes count too."""
        step = min(max(_CHANGE_CONTRAST * self._spread, 4.0), 16.0)
        return (cv2.absdiff(self._coarse, later._coarse) > step).view(np.uint8)

    def carry(self, points_px: np.ndarray, later: "Patch") -> np.ndarray | None:
        """Where optical flow takes (21, 3) points, or None if it cannot follow them."""
        to_frame = self.region.to_frame(len(self._fine))
        to_patch = cv2.invertAffineTransform(to_frame)
        start = np.asarray(points_px[:, :2] @ to_patch[:, :2].T + to_patch[:, 2], np.float32)
        end, found, error = cv2.calcOpticalFlowPyrLK(
            self._fine, later._fine, start, start.copy(), winSize=(11, 11), maxLevel=2
        )
        followed = found.ravel() > 0
        if followed.sum() < 15 or error[followed].mean() > _MAX_FLOW_ERROR * self._spread:
            return None
        moves = np.where(followed[:, None], end - start, (end - start)[followed].mean(axis=0))
        if np.abs(moves - moves.mean(axis=0)).max() > _MAX_STRAY_PX:
            return None
        carried = points_px.copy()
        carried[:, :2] += moves @ to_frame[:, :2].T
        return carried
