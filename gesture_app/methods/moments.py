"""Classic features of a normalised 64x64 picture: Krawtchouk, DCT, contour and wavelets."""

import functools

import cv2
import numpy as np

SIDE_PX = 64
_RAYS, _BLOCKS = 64, 8


@functools.cache
def krawtchouk_basis(size: int, p: float = 0.5) -> np.ndarray:
    """Row n is the weighted Krawtchouk polynomial of order n, at x = 0 to size - 1.

    The three-term recurrence drifts at high orders. Its eigenvectors do not, and it is needed only
    for their signs, which are read where each is largest.
    """
    n, last = np.arange(size), size - 1
    level = p * (last - n) + n * (1 - p)
    beside = -np.sqrt(p * (1 - p) * n[1:] * (last - n[:-1]))
    vectors = np.linalg.eigh(np.diag(level) + np.diag(beside, 1) + np.diag(beside, -1))[1]
    rough = np.ones((size, size))
    for order in range(last):
        lower = beside[order - 1] * rough[order - 1] if order else 0
        rough[order + 1] = ((n - level[order]) * rough[order] - lower) / beside[order]
    first_peaks = (np.abs(vectors) > 0.5 * np.abs(vectors).max(axis=0)).argmax(axis=0)
    return np.asarray(vectors * np.sign((vectors * rough)[first_peaks, n]))


def krawtchouk(picture: np.ndarray, order: int) -> np.ndarray:
    """Weighted moments up to `order` each way.

    Low orders see only a picture's middle, so it is first shrunk into the part that they cover.
    """
    order = min(order, len(picture))
    basis, side = krawtchouk_basis(len(picture))[:order], len(picture)
    covered = min(side, 2 * round(np.sqrt(order * (side - order))) if 2 * order < side else side)
    small = cv2.resize(picture.astype(np.float64), (covered, covered), interpolation=cv2.INTER_AREA)
    part = basis[:, (side - covered) // 2 :][:, :covered]
    return np.asarray(part @ small @ part.T).ravel()


@functools.cache
def zigzag(side: int) -> np.ndarray:
    row, column = np.divmod(np.arange(side * side), side)
    return np.lexsort((np.where((row + column) % 2, row, column), row + column))


def dct(picture: np.ndarray, count: int) -> np.ndarray:
    """The lowest coefficients, in zigzag order."""
    return np.asarray(cv2.dct(picture.astype(np.float64)).ravel()[zigzag(len(picture))[:count]])


def combined(mask: np.ndarray) -> np.ndarray:
    """How far the outline reaches in each direction, then how full each block is."""
    rows, columns = np.nonzero(mask)
    reach = np.zeros(_RAYS)
    if len(rows):
        offsets = columns - columns.mean() + 1j * (rows - rows.mean())
        rays = ((np.angle(offsets) / (2 * np.pi) + 0.5) * _RAYS).astype(int) % _RAYS
        np.maximum.at(reach, rays, np.abs(offsets))
    blocks = cv2.resize((mask > 0).astype(float), (_BLOCKS, _BLOCKS), interpolation=cv2.INTER_AREA)
    return np.concatenate([reach / max(reach.max(), 1), blocks.ravel()])


def dwt(picture: np.ndarray, wavelet: str) -> np.ndarray:
    """Every coefficient of the second level, to be ranked by F-ratio."""
    import pywt  # slow to import, and only these recipes need it

    coarse = pywt.dwt2(picture.astype(np.float64), wavelet, "periodization")[0]
    approximation, details = pywt.dwt2(coarse, wavelet, "periodization")
    return np.concatenate([approximation, *details], axis=None)
