"""Rotated square regions of a frame, and the crops cut from them."""

import functools
import math
from typing import NamedTuple

import cv2
import numpy as np

# The joints that stay put as fingers curl; MediaPipe frames the next crop around them.
_STEADY_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
DARK_LEVEL = 80  # of 255; landmarks on darker hands improve when the crop is lifted


class Region(NamedTuple):
    """A square centred on (x, y), turned clockwise by `angle` radians."""

    x_px: float
    y_px: float
    side_px: float
    angle: float = 0.0
    mirrored: bool = False

    @property
    def corners_px(self) -> np.ndarray:
        """(2, 2): the top left and the bottom right, ignoring rotation."""
        return np.asarray(np.add(self[:2], [[-self.side_px / 2], [self.side_px / 2]]))

    def to_frame(self, crop_side_px: int) -> np.ndarray:
        """The (2, 3) affine map from pixels of the crop to pixels of the frame."""
        step = self.side_px / crop_side_px
        cos, sin = step * math.cos(self.angle), step * math.sin(self.angle)
        flip = -1.0 if self.mirrored else 1.0
        half = crop_side_px / 2
        return np.array(
            [
                [flip * cos, -sin, self.x_px - half * (flip * cos - sin)],
                [flip * sin, cos, self.y_px - half * (flip * sin + cos)],
            ],
            np.float32,
        )

    def crop(
        self,
        image: np.ndarray,
        side_px: int,
        out: np.ndarray | None = None,
        border: int = cv2.BORDER_REPLICATE,
    ) -> np.ndarray:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, self.to_frame(side_px), (side_px, side_px), out, flags, border)

    def smooth_crop(self, image: np.ndarray, side_px: int) -> np.ndarray:
        """Cut near its own size and then averaged down, so that fine detail does not alias."""
        crop = self.crop(image, int(np.clip(self.side_px, side_px, 4 * side_px)))
        return cv2.resize(crop, (side_px, side_px), interpolation=cv2.INTER_AREA)

    def overlap(self, other: "Region") -> float:
        """Intersection over union, ignoring rotation."""
        reach, smaller = (self.side_px + other.side_px) / 2, min(self.side_px, other.side_px)
        width = min(smaller, max(0.0, reach - abs(self.x_px - other.x_px)))
        height = min(smaller, max(0.0, reach - abs(self.y_px - other.y_px)))
        return width * height / (self.side_px**2 + other.side_px**2 - width * height)


def whole_frame(image: np.ndarray, zoom_out: float = 1.0) -> Region:
    height, width = image.shape[:2]
    return Region(width / 2, height / 2, max(height, width) * zoom_out)


def upright_angle(from_px: np.ndarray, to_px: np.ndarray) -> float:
    """The angle of a region in which the line between two points runs straight up."""
    return math.atan2(to_px[0] - from_px[0], from_px[1] - to_px[1])


def region_around(points_px: np.ndarray) -> Region:
    """The crop in which the landmark network expects to find this hand."""
    xy = points_px[:, :2]
    angle = upright_angle(xy[0], (xy[5] + xy[13]) / 4 + xy[9] / 2)
    cos, sin = math.cos(angle), math.sin(angle)
    turned = xy[_STEADY_JOINTS] @ np.array([[cos, -sin], [sin, cos]])
    (left, top), (right, bottom) = turned.min(axis=0).tolist(), turned.max(axis=0).tolist()
    x, y = (left + right) / 2, (top + bottom) / 2 - 0.1 * (bottom - top)
    side_px = 2.0 * max(right - left, bottom - top, 1.0)
    return Region(x * cos - y * sin, x * sin + y * cos, side_px, angle)


def middle_level(crop_bgr: np.ndarray) -> int:
    """The median brightness of the middle of a crop, where the hand is."""
    side = len(crop_bgr)
    middle = slice(side * 3 // 8, side * 5 // 8, max(1, side // 32))
    levels = np.sort(crop_bgr[middle, middle].max(axis=2), axis=None)
    return int(levels[len(levels) // 2])


def shadow_level(image_bgr: np.ndarray) -> int:
    """The brightness of a picture's darker parts, padding aside: where a backlit hand is."""
    step = max(1, len(image_bgr) // 24)
    levels = np.sort(image_bgr[::step, ::step].max(axis=2), axis=None)
    levels = levels[levels > 0]
    return int(levels[len(levels) // 6]) if len(levels) else 0


def brighten(crop_bgr: np.ndarray, level: int, target: int = DARK_LEVEL) -> None:
    """Lift `level` to `target` in place, by a gamma curve, which spares the highlights."""
    if level < target:
        cv2.LUT(crop_bgr, _gamma_table(max(level, 4), target), crop_bgr)


@functools.cache
def _gamma_table(level: int, target: int) -> np.ndarray:
    gamma = math.log(target / 255) / math.log(level / 255)
    return np.asarray(np.round(255 * np.linspace(0, 1, 256) ** gamma), np.uint8)
