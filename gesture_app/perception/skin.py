"""Skin segmentation: a single Gaussian model (SGM), with k-means on skin-like backgrounds."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gesture_app.core.motion import PALM
from gesture_app.perception.hand import FINGER_CHAINS, Hand
from gesture_app.perception.regions import Region, brighten, whole_frame

SIDE_PX = 64
_MAX_DISTANCE = 3.5  # Mahalanobis; keeps 99.9% of the UCI table's skin and 0.7% of the rest
_CHROMA_NOISE = 2.0  # keeps the Gaussian of a flat-coloured hand from collapsing
_SKIN_LIKE_SHARE = 0.15  # of the background; above it the SGM alone cannot outline the hand
_LIFTED_LEVEL = 110
_KMEANS_ROUNDS = 3
_MARGIN = 1.35


class SkinModel(NamedTuple):
    """A Gaussian over (Cr, Cb)."""

    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def fit(cls, chroma: np.ndarray) -> "SkinModel":
        covariance, mean = cv2.calcCovarMatrix(
            chroma, np.empty(0), cv2.COVAR_NORMAL | cv2.COVAR_ROWS | cv2.COVAR_SCALE
        )
        return cls(mean[0], covariance + _CHROMA_NOISE * np.eye(2))

    def contains(self, chroma: np.ndarray) -> np.ndarray:
        """Whether each of (..., 2) pixels is skin."""
        (a, b), (_, d) = self.covariance.tolist()
        cr, cb = (
            chroma[..., 0] - np.float32(self.mean[0]),
            chroma[..., 1] - np.float32(self.mean[1]),
        )
        return np.asarray(
            d * cr * cr - 2 * b * cr * cb + a * cb * cb < _MAX_DISTANCE**2 * (a * d - b * b)
        )


PRIOR = SkinModel(np.array([159.4, 101.9]), np.array([[36.3, -40.7], [-40.7, 80.5]]))
"""Fitted to the UCI Skin Segmentation table (Rajen Bhatt and Abhinav Dhall, CC BY 4.0)."""


@dataclass(frozen=True, slots=True, eq=False)
class SegmentedHand:
    """An upright 64x64 view of a hand: `mask` is 1 on its skin, `shading` is its grey detail."""

    mask: np.ndarray
    shading: np.ndarray
    region: Region
    used_kmeans: bool

    def channels(self) -> np.ndarray:
        """(2, 64, 64) uint8: the mask, and the shading inside it."""
        return np.stack([self.mask * 255, self.shading * self.mask])


def segment_hand(image_bgr: np.ndarray, hand: Hand, allow_kmeans: bool = True) -> SegmentedHand:
    """Outline a hand by its own colour, whatever the skin tone or the light."""
    xy = hand.points_px[:, :2]
    low, high = xy.min(axis=0), xy.max(axis=0)
    side_px = _MARGIN * max(float((high - low).max()), hand.size_px)
    region = Region(float(low[0] + high[0]) / 2, float(low[1] + high[1]) / 2, side_px)
    # Cut at twice the size and halve, to average away the sensor's noise.
    crop = cv2.resize(region.crop(image_bgr, 2 * SIDE_PX), (SIDE_PX, SIDE_PX))
    points = ((xy - (low + high) / 2) * (SIDE_PX / side_px) + SIDE_PX / 2).round().astype(np.int32)
    bones, flesh, reach = _bones_and_reach(points, hand.size_px * SIDE_PX / side_px)

    brighten(crop, int(max(cv2.mean(crop, bones))), _LIFTED_LEVEL)
    ycrcb = cv2.cvtColor(crop, cv2.COLOR_BGR2YCrCb).astype(np.float32)
    on_bones, outside = bones > 0, reach == 0
    skin = SkinModel.fit(ycrcb[on_bones][:, 1:]).contains(ycrcb[..., 1:])
    use_kmeans = allow_kmeans and bool(skin[outside].sum() > _SKIN_LIKE_SHARE * outside.sum())
    if use_kmeans:
        skin &= flesh | _hand_cluster(ycrcb, skin, on_bones, outside)
    mask = _clean((skin & ~outside | on_bones).astype(np.uint8), points)

    grey = ycrcb[..., 0].copy()
    mean, spread = cv2.meanStdDev(grey, mask=bones)
    shading = ((grey - mean.item()) * (40 / (spread.item() + 3)) + 128).clip(0, 255)
    return SegmentedHand(mask, shading.astype(np.uint8), region, use_kmeans)


def skin_regions(image_bgr: np.ndarray, most: int) -> list[Region]:
    """Squares around the largest patches of skin colour, where a missed hand may be."""
    frame = whole_frame(image_bgr)
    small = frame.crop(image_bgr, SIDE_PX, border=cv2.BORDER_CONSTANT)
    skin = PRIOR.contains(cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb)[..., 1:].astype(np.float32))
    patches = cv2.connectedComponentsWithStats(skin.astype(np.uint8))[2][1:]
    regions = []
    for x, y, width, height, area in sorted(patches.tolist(), key=lambda patch: -patch[4])[:most]:
        if area >= 6:
            x_px, y_px = frame.to_frame(SIDE_PX) @ (x + width / 2, y + height / 2, 1)
            share = max(0.3, 1.6 * max(width, height) / SIDE_PX)
            regions.append(Region(x_px, y_px, share * frame.side_px))
    return regions


def _bones_and_reach(points: np.ndarray, palm_px: float) -> tuple[np.ndarray, ...]:
    """Masks of the bones, of a thin finger's width around them, and of all that may be hand."""
    bones = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    cv2.fillConvexPoly(bones, cv2.convexHull(points[PALM]), 1)
    cv2.polylines(bones, [points[list(chain)] for chain in FINGER_CHAINS], False, 1)
    distance_px = cv2.distanceTransform(1 - bones, cv2.DIST_L2, 3)
    reach = (distance_px < 0.3 * palm_px).astype(np.uint8)
    elbow = points[0] + 2 * (points[0] - points[9])
    cv2.line(reach, points[0].tolist(), elbow.tolist(), 1, max(1, round(0.9 * palm_px)))
    return bones, distance_px < 0.09 * palm_px, reach


def _hand_cluster(
    ycrcb: np.ndarray, skin: np.ndarray, on_bones: np.ndarray, outside: np.ndarray
) -> np.ndarray:
    """K-means on the SGM-masked image, seeded as hand, skin-like background and black."""
    # Brightness is what tells such a background from the hand, but shadows vary it most.
    pixels = (ycrcb * np.array([0.35, 1, 1], np.float32) * skin[..., None]).reshape(-1, 3)
    seeds = np.where(skin, np.where(on_bones | ~outside, 0, 1), 2).astype(np.int32)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, _KMEANS_ROUNDS, 0)
    groups = cv2.kmeans(pixels, 3, seeds.reshape(-1, 1), stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)[1]
    groups = np.asarray(groups, np.intp).reshape(skin.shape)
    # The hand's group is the one that is commoner on the bones than in the background.
    on_hand = np.bincount(groups[on_bones], minlength=3) / on_bones.sum()
    off_hand = np.bincount(groups[outside & skin], minlength=3) / (outside & skin).sum()
    return np.asarray((on_hand > 0.5 * off_hand)[groups])


def _clean(mask: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Smooth the outline, fill specks, and keep what is joined to the hand."""
    mask = cv2.medianBlur(mask, 3)
    pieces = np.asarray(cv2.connectedComponents(mask, connectivity=4)[1], np.int32)
    x, y = points.clip(0, SIDE_PX - 1).T
    touched = np.zeros(pieces.max() + 1, np.uint8)
    touched[pieces[y, x]] = 1
    touched[0] = 0
    return np.asarray(touched[pieces])
