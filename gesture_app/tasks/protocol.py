"""What every task offers the front ends."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from gesture_app.core.finding import Finding
from gesture_app.core.frame import Frame
from gesture_app.perception.hand import Hand


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What a task made of one frame.

    `guesses` describe this frame alone, best first. `committed` are the findings that became
    final with it. `held` runs from 0 to 1 as a letter is held. `hint` is advice, or empty.
    """

    hands: list[Hand] = field(default_factory=list)
    guesses: list[Finding] = field(default_factory=list)
    committed: list[Finding] = field(default_factory=list)
    skin_mask: np.ndarray | None = None
    held: float = 0.0
    hint: str = ""


class Task(Protocol):
    def read_photo(self, frame: Frame) -> Reading:
        """Read a picture on its own, with no regard to earlier frames."""

    def read_points(self, points: np.ndarray) -> Finding:
        """Read a row of a landmark table, which comes without a picture."""

    def update(self, frame: Frame) -> Reading:
        """Read the next frame of a video."""

    def finish(self) -> list[Finding]:
        """End the video: commit what is pending, and be ready for another."""
