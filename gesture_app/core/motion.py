"""A signer's landmarks over time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

PALM = [0, 1, 5, 9, 13, 17]
"""The wrist and the base of each finger, in order around the palm."""


def palm_lengths(hands: np.ndarray) -> np.ndarray:
    """Of (..., 21, axes) hands, judged so that it holds when a palm tilts away."""
    spans = np.linalg.norm(hands[..., [9, 5], :] - hands[..., [0, 17], :], axis=-1)
    return np.asarray(np.maximum(spans[..., 0], 1.4 * spans[..., 1]))


class Motion(NamedTuple):
    """`times_s` (t,), `hands` (t, 2, 21, 2) and `face` (t, 3) as x, y and side.

    All are in one square unit, unmirrored, with NaN for what was not seen. The order of the two
    hands means nothing.
    """

    times_s: np.ndarray
    hands: np.ndarray
    face: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Motion"]) -> "Motion":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def take(self, frames: slice | np.ndarray) -> "Motion":
        return Motion(self.times_s[frames], self.hands[frames], self.face[frames])

    @property
    def seen(self) -> np.ndarray:
        """(t, 2): whether each hand is there."""
        return np.asarray(np.isfinite(self.hands[:, :, 0, 0]))
