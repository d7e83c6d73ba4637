"""Joining branches' answers into calibrated probabilities."""

import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def fit_weights(logits: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The weight of each branch that makes held-out answers likeliest.

    `logits` is (branches, n, classes). The weights' ratio fuses, and their size calibrates.
    """
    from scipy.optimize import minimize  # only training needs it, and it is slow to import

    def loss(weights: np.ndarray) -> float:
        chances = softmax(np.tensordot(weights, logits, 1))[np.arange(len(classes)), classes]
        return float(-np.log(chances + 1e-9).mean())

    # Bounded, or a small held-out set without errors would make every answer certain.
    start = np.full(len(logits), 1 / len(logits))
    return np.asarray(minimize(loss, start, bounds=[(0.05, 1.5)] * len(logits)).x)


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Expected calibration error over ten bins: how far confidence is from accuracy."""
    bins = np.minimum((confidence * 10).astype(int), 9)
    gaps = np.bincount(bins, confidence - correct, minlength=10)
    return float(np.abs(gaps).sum() / max(len(confidence), 1))
