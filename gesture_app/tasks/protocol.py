"""What every task offers the front ends."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from gesture_app.core.finding import OBJECT, WRITTEN, Finding
from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.core.remark import Remark, Tone
from gesture_app.perception.hand import Hand


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What a task made of one frame.

    `guesses` describe this frame alone, best first. `committed` are the findings that became
    final with it. `held` runs from 0 to 1 as a letter is held. `hint` is advice, or empty.
    `undecided` is a sign that has ended but is too close to call: the user may pick.
    `overview` is all that the frame shows, in words; `remarks` are what is to be said of it now.
    """

    hands: list[Hand] = field(default_factory=list)
    guesses: list[Finding] = field(default_factory=list)
    committed: list[Finding] = field(default_factory=list)
    skin_mask: np.ndarray | None = None
    held: float = 0.0
    hint: str = ""
    undecided: Finding | None = None
    overview: str = ""
    remarks: list[Remark] = field(default_factory=list)
    tone: Tone | None = None
    is_end: bool = False  # it follows the last frame, and holds only what was pending

    @property
    def shown(self) -> list[Finding]:
        """The guesses worth drawing: a detector's faint boxes would bury the picture."""
        return [found for found in self.guesses if found.sure or found.kind != OBJECT]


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


def ending(pending: list[Finding]) -> Reading:
    """What follows the last frame. A finding that no transcript takes is said."""
    remarks = [Remark(found.caption) for found in pending if found.kind not in WRITTEN]
    return Reading(committed=pending, remarks=remarks, is_end=True)


def read_frames(task: Task, frames: Iterable[Frame], on_frame: OnFrame) -> Iterator[Reading]:
    """A reading for each frame, and one for the end. The task is finished however it stops."""
    try:
        for frame in frames:
            reading = task.update(frame)
            on_frame(frame, reading)
            yield reading
    finally:
        pending = task.finish()
    yield ending(pending)
