"""Cutting the palm out of an open hand, or taking one that is already cut."""

import math

import cv2
import numpy as np

from gesture_app.core.errors import UnreadableError
from gesture_app.perception.hand import Hand
from gesture_app.perception.regions import Region
from gesture_app.perception.search import HandFinder

SIDE_PX = 128
_KNUCKLES, _TIPS = [5, 9, 13, 17], [8, 12, 16, 20]
_OPEN = 1.4  # a fingertip's distance from the wrist, in that of its knuckle
_SIDE, _BELOW = 1.05, 0.55  # in distances across the knuckles
_SMALLEST_PX, _LARGEST_CUT_PX = 56, 320
_FACING = 0.25
_SHARP = 0.0022  # fine contrast; about what a blur of 3 px leaves of a sharp palm
_LEAST_IN_VIEW = 0.4


def cut_palm(finder: HandFinder, image_bgr: np.ndarray) -> tuple[np.ndarray, Region | None]:
    """The (128, 128) grey palm, and where it lies if it had to be cut out."""
    height, width = image_bgr.shape[:2]
    may_be_cut = abs(height - width) <= 0.1 * width and _SMALLEST_PX <= width <= _LARGEST_CUT_PX
    is_grey = may_be_cut and np.ptp(image_bgr, axis=2).mean() < 2
    hands = [] if is_grey else finder.find(image_bgr)
    if hands:
        region = _palm_region(max(hands, key=lambda hand: hand.size_px))
        palm = region.smooth_crop(image_bgr, SIDE_PX)
        inside = (
            region.crop(np.ones(image_bgr.shape[:2], np.uint8), SIDE_PX, border=cv2.BORDER_CONSTANT)
            > 0
        )
        if inside.mean() < _LEAST_IN_VIEW:
            raise UnreadableError("the palm is partly out of view")
    elif may_be_cut and _is_all_skin(image_bgr):
        inside = np.ones((SIDE_PX, SIDE_PX), bool)
        region, palm = None, cv2.resize(image_bgr, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    else:
        raise UnreadableError("no hand in view")
    grey = cv2.cvtColor(palm, cv2.COLOR_BGR2GRAY)
    if _sharpness(grey, inside) < _SHARP:
        raise UnreadableError("the palm is blurred or too dark. Hold it still, in good light")
    grey[~inside] = grey[inside].mean()
    return grey, region


def _is_all_skin(image_bgr: np.ndarray) -> bool:
    """A cut palm has one colour, and no edge against a background."""
    levels = cv2.cvtColor(
        cv2.resize(image_bgr, (32, 32), interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2YCrCb
    )
    light, *colours = levels.std(axis=(0, 1))
    return bool(1 < light < 45 and max(colours) < 8)


def _sharpness(grey: np.ndarray, inside: np.ndarray) -> float:
    fine, medium = (cv2.GaussianBlur(grey.astype(np.float32), (0, 0), s) for s in (1, 2))
    return float(np.abs(fine - medium)[inside].mean() / (grey.mean() + 20))


def _palm_region(hand: Hand) -> Region:
    xy = hand.points_px[:, :2]
    from_wrist = np.linalg.norm(xy - xy[0], axis=1)
    if (from_wrist[_TIPS] < _OPEN * from_wrist[_KNUCKLES]).any():
        raise UnreadableError("open your hand, with the fingers straight")
    across, up = xy[17] - xy[5], xy[_KNUCKLES].mean(axis=0) - xy[0]
    turn = (across[0] * up[1] - across[1] * up[0]) / (up @ up)
    # Seen from the palm, a right hand has its little finger on the picture's left when upright.
    if turn * (1 if hand.rightness > 0.5 else -1) < -_FACING:
        raise UnreadableError("that is the back of the hand. Turn your palm to the camera")
    if abs(turn) < 2 * _FACING:
        raise UnreadableError("turn your palm flat to the camera")
    width_px = float(np.linalg.norm(across))
    down = np.array([-across[1], across[0]]) / width_px * -np.sign(turn)
    x, y = xy[_KNUCKLES].mean(axis=0) + _BELOW * width_px * down
    region = Region(float(x), float(y), _SIDE * width_px, math.atan2(-down[0], down[1]))
    if region.side_px < _SMALLEST_PX:
        raise UnreadableError("the palm is too far away. Bring it closer")
    return region
