"""One picture on its way through the app."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """An upright, unmirrored picture and the time it was taken.

    `image_bgr` is (height, width, 3) uint8. A large photo is reduced as it is decoded:
    `scale` turns its pixels back into pixels of the original.
    """

    image_bgr: np.ndarray
    time_s: float = 0.0
    scale: float = 1.0

    @property
    def size_px(self) -> tuple[float, float]:
        """The original's width and height."""
        height, width = self.image_bgr.shape[:2]
        return width * self.scale, height * self.scale


def nearest_frames(times: ArrayLike, wanted: np.ndarray) -> np.ndarray:
    """For each wanted time, the index of the nearest of `times`."""
    return np.asarray(np.abs(wanted[:, None] - np.asarray(times)).argmin(axis=1))
