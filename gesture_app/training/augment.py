"""Making one training photo look like many rooms, lights, skins and cameras."""

import math

import cv2
import numpy as np

from gesture_app.media.images import from_jpeg, to_jpeg
from gesture_app.perception.hand import Hand
from gesture_app.perception.skin import segment_hand

_SIDE_PX = 192
_CUT_OUT_LEVEL = 14  # darker than this is the black behind a cut-out hand


def vary(
    image_bgr: np.ndarray, hand: Hand, rng: np.random.Generator, turn: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """A new picture of the hand, turned by `turn` radians more, and its (21, 2) points in it."""
    move = _random_move(hand, rng, turn)
    size = (_SIDE_PX, _SIDE_PX)
    points_px = hand.points_px[:, :2] @ move[:, :2].T + move[:, 2]
    picture = cv2.warpAffine(image_bgr, move, size, borderMode=cv2.BORDER_REPLICATE)

    is_cut_out = (image_bgr[::4, ::4].max(axis=2) < _CUT_OUT_LEVEL).mean() > 0.3
    if is_cut_out:
        picture = cv2.warpAffine(image_bgr, move, size)
        matte = cv2.erode(
            cv2.medianBlur((picture.max(axis=2) > 2 * _CUT_OUT_LEVEL).view(np.uint8), 5),
            np.ones((2, 2)),
        )
        _add_forearm(picture, matte, points_px, rng)
    else:
        skin = segment_hand(picture, Hand(np.pad(points_px, ((0, 0), (0, 1)))))
        matte = cv2.warpAffine(skin.mask, skin.region.to_frame(len(skin.mask)), size)
    alpha = cv2.GaussianBlur(matte.astype(np.float32), (0, 0), 0.8 if is_cut_out else 3)[..., None]

    behind = picture.astype(np.float32) / 255
    if is_cut_out and rng.random() < 0.9:
        behind = _random_backdrop(rng)
    lit = _relight(picture.astype(np.float32) / 255, rng) * alpha + behind * (1 - alpha)
    return _through_a_camera(lit, rng), points_px


def _random_move(hand: Hand, rng: np.random.Generator, turn: float) -> np.ndarray:
    xy = hand.points_px[:, :2]
    extent_px = max(float(np.ptp(xy, axis=0).max()), 1.5 * hand.size_px)
    angle = turn + rng.normal(0, 0.2)
    stretch = math.exp(rng.normal(0, 0.09))
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    shape = np.array([[stretch * rng.choice([-1, 1]), rng.normal(0, 0.08)], [0, 1 / stretch]])
    linear = rotation @ shape * (_SIDE_PX / (1.8 * extent_px))
    centre_px = (xy.min(axis=0) + xy.max(axis=0)) / 2
    return np.column_stack([linear, _SIDE_PX / 2 - linear @ centre_px])


def _add_forearm(
    picture: np.ndarray, matte: np.ndarray, points_px: np.ndarray, rng: np.random.Generator
) -> None:
    """Cut-outs end at the wrist, which no real hand does."""
    along = points_px[0] - points_px[9]
    palm_px = float(np.linalg.norm(along))
    elbow = points_px[0] + 3 * (along + rng.normal(0, 0.25 * palm_px, 2))
    arm = np.zeros_like(matte)
    ends = points_px[0].astype(int).tolist(), elbow.astype(int).tolist()
    cv2.line(arm, *ends, 1, max(1, int(0.6 * palm_px)))
    picture[arm > matte] = cv2.mean(picture, matte)[:3]
    matte |= arm


def _blotches(cells: int, channels: int, rng: np.random.Generator) -> np.ndarray:
    noise = rng.standard_normal((cells, cells, channels), np.float32)
    smooth = cv2.resize(noise, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_CUBIC)
    return smooth.reshape(_SIDE_PX, _SIDE_PX, channels)


def _random_backdrop(rng: np.random.Generator) -> np.ndarray:
    def colour() -> np.ndarray:
        tint = (
            (0.7, 0.82, 1.0) if rng.random() < 0.3 else rng.uniform(0.75, 1, 3)
        )  # often skin-like
        return np.asarray(rng.uniform(0.15, 1) * np.array(tint), np.float32)

    backdrop = np.tile(colour(), (_SIDE_PX, _SIDE_PX, 1))
    for _ in range(rng.integers(5)):
        ends = rng.integers(-40, _SIDE_PX + 40, (2, 2)).tolist()
        cv2.line(backdrop, ends[0], ends[1], colour().tolist(), int(rng.integers(2, 70)))
    return np.asarray(backdrop + _blotches(int(rng.integers(2, 12)), 1, rng) * rng.uniform(0, 0.08))


def _relight(skin: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    grey = cv2.cvtColor(skin, cv2.COLOR_BGR2GRAY)[..., None]
    tinted = grey * np.array([0.72, 0.9, 1.25], np.float32)
    skin = skin + (tinted - skin) * rng.uniform(0, 1)
    skin = grey + (skin - grey) * rng.uniform(0.4, 1.2)
    skin = skin * np.exp(_blotches(3, 1, rng) * rng.uniform(0, 0.3))
    # Darker skin, then a hand against a window, whose detail drowns in glare.
    gain = rng.uniform(0.5, 1.25) if rng.random() < 0.7 else rng.uniform(0.08, 0.45)
    return np.asarray(skin * gain + rng.uniform(0, 0.08))


def _through_a_camera(scene: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    side_px = int(rng.uniform(0.3, 1) * _SIDE_PX)
    scene = cv2.resize(scene, (side_px, side_px), interpolation=cv2.INTER_AREA)
    exposure = rng.uniform(0.8, 1.3) if rng.random() < 0.7 else rng.uniform(0.3, 0.8)
    scene = scene * (255 * exposure * np.exp(rng.normal(0, 0.06, 3))).astype(np.float32)
    scene = scene + rng.standard_normal(scene.shape, np.float32) * rng.uniform(0, 3)
    packed = to_jpeg(scene.clip(0, 255).astype(np.uint8), quality=int(rng.integers(45, 96)))
    return cv2.resize(from_jpeg(packed), (_SIDE_PX, _SIDE_PX))
