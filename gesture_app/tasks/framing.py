"""Whether a hand is placed so that it can be read, and what to tell the signer if not."""

import numpy as np

from gesture_app.perception.hand import Hand

NO_HAND = "No hand in view. Raise one hand toward the camera."
OUT_OF_VIEW = "Your hand is partly out of view. Move it toward the middle."
TOO_CLOSE = "Your hand is too close. Move it back."
TOO_FAR = "Your hand is far away. Move closer."

_CLOSE_PALM_SHARE = 0.48  # of the frame's short side; an open hand is two palms long
_FAR_PALM_PX = 20
_MOST_POINTS_OUTSIDE = 5


def _points_outside(hand: Hand, frame_shape: tuple[int, ...]) -> int:
    xy = hand.points_px[1:, :2]  # a cut-off wrist does no harm
    return int(np.count_nonzero(((xy < 0) | (xy > frame_shape[1::-1])).any(axis=1)))


def is_readable(hand: Hand, frame_shape: tuple[int, ...]) -> bool:
    return _points_outside(hand, frame_shape) <= _MOST_POINTS_OUTSIDE


def framing_hint(hand: Hand, frame_shape: tuple[int, ...]) -> str:
    if hand.size_px > _CLOSE_PALM_SHARE * min(frame_shape[:2]):
        return TOO_CLOSE
    if _points_outside(hand, frame_shape):
        return OUT_OF_VIEW
    return TOO_FAR if hand.size_px < _FAR_PALM_PX else ""
