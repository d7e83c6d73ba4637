"""A fitted classifier as plain arrays, run by NumPy alone.

Every estimator is saved in this form, so a model holds no pickle and outlives any library version.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


class Layer(NamedTuple):
    kind: str
    arrays: tuple[np.ndarray, ...] = ()


def sigmoid(x: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


def squared_distances(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    squares = np.square(x).sum(axis=1)[:, None] + np.square(centres).sum(axis=1)
    return np.asarray((squares - 2 * x @ centres.T).clip(min=0))


def _bump(squares: np.ndarray, radius: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """The composite sigmoid unit: a difference of two sigmoids, flat on top."""
    distance = np.sqrt(squares)
    return np.asarray(sigmoid(slope * (distance + radius)) - sigmoid(slope * (distance - radius)))


def descriptors_in(row: np.ndarray, width: int) -> np.ndarray:
    """As RootSIFT, under which plain distance suits histograms."""
    parts = np.abs(np.pad(row, (0, -len(row) % width)).reshape(-1, width), dtype=np.float32)
    return np.asarray(np.sqrt(parts / (parts.sum(axis=1, keepdims=True) + 1e-6)))


def _bag(x: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each row's descriptors to the root of their histogram over the words."""
    nearest = (squared_distances(descriptors_in(r, words.shape[1]), words).argmin(1) for r in x)
    return np.sqrt([np.bincount(found, minlength=len(words)) / len(found) for found in nearest])


def _forest(
    x: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    """The nodes of all trees lie in one table, where a leaf is its own child."""
    nodes, rows = np.tile(roots, (len(x), 1)), np.arange(len(x))[:, None]
    for _ in range(len(children)):  # bounded, since a damaged table could loop
        goes_right = x[rows, feature[nodes]].astype(np.float32) > threshold[nodes]
        nodes, before = children[nodes, goes_right.astype(int)], nodes
        if np.array_equal(nodes, before):
            break
    return np.asarray(np.log(shares[nodes].mean(axis=1) + 0.01))


_KINDS: dict[str, Callable[..., np.ndarray]] = {
    "take": lambda x, columns: x[..., columns],
    "standardise": lambda x, mean, spread: (x - mean) / spread,
    "pool": lambda x: np.concatenate([x.mean(axis=1), x.std(axis=1)], axis=1),
    "affine": lambda x, weights, bias: x @ weights + bias,
    "relu": lambda x: x.clip(min=0),
    "sigmoid": sigmoid,
    "with squares": lambda x: np.concatenate([x, np.square(x)], axis=1),
    "distances": squared_distances,
    "gaussian": lambda squares, gamma: np.exp(-gamma * squares),
    "bump": _bump,
    "bag": _bag,
    "forest": _forest,
}


def run_layers(layers: Sequence[Layer], features: np.ndarray) -> np.ndarray:
    """(n, features) or (n, steps, features) to (n, classes) scores, of which the highest wins."""
    for kind, arrays in layers:
        features = _KINDS[kind](features, *arrays)
    return features
