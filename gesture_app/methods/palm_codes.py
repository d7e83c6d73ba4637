"""The default palm matcher: the direction of the skin's lines, compared block by block."""

import functools

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

CELLS = 32
WIDTH = 2 * CELLS * CELLS
_DIRECTIONS, _WAVELENGTH_PX, _SPREAD_PX = 6, 7.0, 2.4  # on the palm at 64 px
_REACH, _TURNS, _ZOOMS = 4, (-6, 0, 6), (0.93, 1.0, 1.07)
_BLANK, _AREA_CELLS, _LEAST_STRENGTH = 0.05, 3, 0.6
_BLOCK, _FLEX, _SHORTLIST = 8, 1, 40


@functools.cache
def _filters() -> list[np.ndarray]:
    angles = np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS
    kernels = [
        cv2.getGaborKernel((17, 17), _SPREAD_PX, a, _WAVELENGTH_PX, 0.6, 0, cv2.CV_32F)
        for a in angles
    ]
    return [kernel - kernel.mean() for kernel in kernels]


def line_responses(palm: np.ndarray) -> np.ndarray:
    """(directions, 64, 64): how dark a line runs each way, in a palm of any size."""
    small = cv2.resize(palm, (2 * CELLS,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32)
    return -np.array([cv2.filter2D(small, -1, kernel) for kernel in _filters()])


def palm_code(palm: np.ndarray) -> np.ndarray:
    """(CELLS, CELLS, 2): at each place, twice the darkest line's angle as a vector.

    The direction that a whole area shares is taken off, since all palms share much of that. Two
    codes' mean product is 1 for the same picture and near 0 for unrelated ones.
    """
    responses = line_responses(palm)
    angles = 2 * np.pi * responses.argmax(axis=0) / _DIRECTIONS
    fine = np.stack([np.cos(angles), np.sin(angles)], axis=2).astype(np.float32)
    fine[np.abs(responses).max(axis=0) < _BLANK] = 0
    code = cv2.resize(fine, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    code = cv2.subtract(code, cv2.GaussianBlur(code, (0, 0), _AREA_CELLS))
    return np.asarray(code / max(_LEAST_STRENGTH, np.sqrt(np.square(code).sum(axis=2).mean())))


def line_energy(picture: np.ndarray) -> np.ndarray:
    """How strongly lines run each way in each part: features that suit a face and a palm alike."""
    responses = line_responses(cv2.createCLAHE(2, (4, 4)).apply(picture))
    smooth = (cv2.GaussianBlur(np.sqrt(r.clip(min=0)), (0, 0), 2)[2::4, 2::4] for r in responses)
    energy = np.concatenate(list(smooth), axis=None)
    return np.asarray((energy - energy.mean()) / (energy.std() + 1e-6))


def _shifted(code: np.ndarray, reach: int) -> np.ndarray:
    padded = np.pad(code, ((reach, reach), (reach, reach), (0, 0)))
    return sliding_window_view(padded, (CELLS, CELLS, 2))[:, :, 0]


def match_codes(palm: np.ndarray, templates: np.ndarray) -> np.ndarray:
    """A score for each of (n, WIDTH) codes.

    All are compared whole, over shifts, turns and zooms. The best few are then compared again with
    each block free to move a little, because skin stretches; the others score 0.
    """
    if not len(templates):
        return np.zeros(0)
    middle, size = (len(palm) / 2 - 0.5,) * 2, palm.shape[::-1]
    moves = [cv2.getRotationMatrix2D(middle, turn, zoom) for turn in _TURNS for zoom in _ZOOMS]
    codes = [palm_code(cv2.warpAffine(palm, m, size, borderMode=cv2.BORDER_REFLECT)) for m in moves]
    views = np.array([_shifted(code, _REACH) for code in codes])
    whole = templates @ views.reshape(-1, WIDTH).T
    scores, side = np.zeros(len(templates)), CELLS // _BLOCK
    for index in np.argsort(-whole.max(axis=1))[:_SHORTLIST]:
        best = views[np.unravel_index(whole[index].argmax(), views.shape[:3])]
        agreement = (_shifted(best, _FLEX) * templates[index].reshape(best.shape)).sum(axis=4)
        blocks = agreement.reshape(-1, side, _BLOCK, side, _BLOCK).mean(axis=(2, 4))
        scores[index] = blocks.max(axis=0).mean()
    return scores
