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


_KINDS: dict[str, Callable[..., np.ndarray]] = {
    "take": lambda x, columns: x[:, columns],
    "standardise": lambda x, mean, spread: (x - mean) / spread,
    "affine": lambda x, weights, bias: x @ weights + bias,
}


def run_layers(layers: Sequence[Layer], features: np.ndarray) -> np.ndarray:
    """(n, features) to (n, classes) scores, of which the highest wins."""
    for kind, arrays in layers:
        features = _KINDS[kind](features, *arrays)
    return features
