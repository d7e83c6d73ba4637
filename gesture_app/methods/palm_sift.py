"""The published palm matcher: SIFT key points, matched by the ratio test."""

import cv2
import numpy as np

from gesture_app.methods.layers import squared_distances

WIDTH = 130
_ENOUGH, _MOST = 120, 250
_CONTRASTS = (0.04, 0.02, 0.01, 0.004)
_RATIO = 0.85
_MOST_APART_PX = 14  # the palms are aligned, so a match from far away is chance


def key_points(palm: np.ndarray) -> np.ndarray:
    """(n, 130): x, y and a unit descriptor. The threshold is lowered until there are enough."""
    evened = cv2.createCLAHE(4, (4, 4)).apply(cv2.GaussianBlur(palm, (0, 0), 0.8))
    for contrast in _CONTRASTS:
        sift = cv2.SIFT.create(_MOST, contrastThreshold=contrast, edgeThreshold=30, sigma=1.2)
        points = sift.detect(evened)
        if len(points) >= _ENOUGH:
            break
    upright = {(p.pt, p.size): cv2.KeyPoint(p.pt[0], p.pt[1], max(p.size, 4), 0) for p in points}
    points, described = sift.compute(evened, list(upright.values()))
    if described is None:
        return np.zeros((1, WIDTH), np.float32)
    described = np.sqrt(described / (described.sum(axis=1, keepdims=True) + 1e-6))
    return np.column_stack([[point.pt for point in points], described]).astype(np.float32)


def share_matched(query: np.ndarray, template: np.ndarray) -> float:
    """Each of the template's points matches at most once."""
    if len(template) < 2:
        return 0.0
    squares, rows = squared_distances(query[:, 2:], template[:, 2:]), np.arange(len(query))
    nearest = squares.argmin(axis=1)
    best = squares[rows, nearest]
    squares[rows, nearest] = np.inf
    is_near = np.linalg.norm(query[:, :2] - template[nearest, :2], axis=1) < _MOST_APART_PX
    matched = nearest[is_near & (best < _RATIO**2 * squares.min(axis=1))]
    return len(set(matched.tolist())) / max(len(query), _ENOUGH // 2)
