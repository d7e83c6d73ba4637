"""What every task offers the front ends."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from gesture_app.core.finding import Finding
from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.perception.hand import Hand


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What a task made of one frame.

    `guesses` describe this frame alone, best first. `committed` are the findings that became
    final with it. `held` runs from 0 to 1 as a letter is held. `hint` is advice, or empty.
    `undecided` is a sign that has ended but is too close to call: the user may pick.
    """

    hands: list[Hand] = field(default_factory=list)
    guesses: list[Finding] = field(default_factory=list)
    committed: list[Finding] = field(default_factory=list)
    skin_mask: np.ndarray | None = None
    held: float = 0.0
    hint: str = ""
    undecided: Finding | None = None


class Answer(NamedTuple):
    """What a whole file says. `note` tells why it says nothing, where that is known."""

    text: str
    findings: list[Finding]
    note: str = ""


OnFrame = Callable[[Frame, Reading], None]


class Task(Protocol):
    def read_photo(self, frame: Frame) -> Reading:
        """Read a picture on its own, with no regard to earlier frames."""

    def read_video(self, frames: Iterable[Frame], on_frame: OnFrame) -> Answer:
        """Read a whole clip, in constant memory."""

    def read_landmarks(self, landmarks: np.ndarray | Motion) -> list[Finding]:
        """Read a table's (21, 3) hand or stored motion, which come without pictures."""

    def update(self, frame: Frame) -> Reading:
        """Read the next frame of a video."""

    def finish(self) -> list[Finding]:
        """End the video: commit what is pending, and be ready for another."""
