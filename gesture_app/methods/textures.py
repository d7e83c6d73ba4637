"""A walker's silhouette and skeleton, and the LDP, LTP and LOOP texture codes.

Neighbours are numbered anticlockwise from the east, and neighbour n sets bit n.
"""

import cv2
import numpy as np

_STEPS = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))
_BITS = (1 << np.arange(8))[:, None, None]


def neighbours(grey: np.ndarray) -> np.ndarray:
    """(8, height, width), with the edge repeated."""
    padded, (height, width) = np.pad(grey.astype(np.int32), 1, "edge"), grey.shape
    return np.array([padded[1 + y :, 1 + x :][:height, :width] for y, x in _STEPS])


def kirsch(grey: np.ndarray) -> np.ndarray:
    """Each direction's edge response: 5 for the three neighbours that way, and -3 for the rest."""
    around = neighbours(grey)
    three = around + np.roll(around, 1, axis=0) + np.roll(around, -1, axis=0)
    return np.asarray(8 * three - 3 * around.sum(axis=0))


def _ranks(responses: np.ndarray) -> np.ndarray:
    """From 0 for the weakest to 7 for the strongest; of equals, the later is the stronger."""
    return np.argsort(np.argsort(responses, axis=0, kind="stable"), axis=0)


def ldp(grey: np.ndarray, strongest: int = 3) -> np.ndarray:
    is_strong = _ranks(np.abs(kirsch(grey))) >= 8 - strongest
    return np.asarray((is_strong * _BITS).sum(axis=0), np.uint8)


def ltp(grey: np.ndarray, dead_band: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """The upper and the lower code."""
    change = neighbours(grey) - grey
    upper, lower = (
        (side * _BITS).sum(axis=0) for side in (change >= dead_band, change <= -dead_band)
    )
    return upper.astype(np.uint8), lower.astype(np.uint8)


def loop(grey: np.ndarray) -> np.ndarray:
    """LBP's comparisons, each weighted by its direction's rank, so a turn changes nothing."""
    weighted = (neighbours(grey) >= grey) << _ranks(kirsch(grey))
    return np.asarray(weighted.sum(axis=0), np.uint8)


def grid_histograms(codes: np.ndarray, cells: int = 2, bins: int = 16) -> np.ndarray:
    row, column = (np.arange(side) * cells // side for side in codes.shape)
    slots = (row[:, None] * cells + column) * bins + codes.astype(int) * bins // 256
    return np.asarray(np.bincount(slots.ravel(), minlength=cells**2 * bins) * cells**2 / codes.size)


def silhouette(grey: np.ndarray) -> np.ndarray:
    """The walker, in a square cut around them: what an adaptive threshold parts from the sides."""
    side, smooth = len(grey), cv2.GaussianBlur(grey, (5, 5), 0)
    middle = slice(side * 3 // 10, side * 7 // 10)
    is_dark = np.median(smooth[:, side * 9 // 20 : side * 11 // 20]) < np.median(smooth)
    marked = cv2.adaptiveThreshold(
        smooth if is_dark else 255 - smooth,
        1,
        cv2.ADAPTIVE_THRESH_MEAN_C,
        cv2.THRESH_BINARY_INV,
        side // 2 | 1,
        4,
    )
    count, found = cv2.connectedComponents(
        cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((3, 3)))
    )
    pieces = np.asarray(found, np.intp)
    central = np.bincount(pieces[:, middle].ravel(), minlength=count)
    return np.asarray(
        ((2 * central > np.bincount(pieces.ravel())) & (central > side / 4))[pieces] & (pieces > 0)
    )


def skeleton_and_codes(picture_bgr: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The skeleton image, the weighted code image, and the codes' histograms."""
    from skimage.morphology import skeletonize  # slow to import, and only this recipe needs it

    grey = cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2GRAY)
    walker = silhouette(grey)
    codes = [code * walker for code in (ldp(grey), *ltp(grey), loop(grey))]
    weighted = np.average(codes, axis=0, weights=(2, 1, 1, 2)).astype(np.uint8)
    bones = skeletonize(walker).astype(np.uint8) * 255
    return bones, weighted, np.concatenate([grid_histograms(code) for code in codes])
