"""What the live loop tells its front end. Events arrive on the loop's own threads."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from gesture_app.core.frame import Frame
from gesture_app.tasks.protocol import Reading


@dataclass(frozen=True)
class Captured:
    """A frame to show. It does not wait for recognition."""

    frame: Frame


@dataclass(frozen=True)
class Recognised:
    reading: Reading


@dataclass(frozen=True)
class Answered:
    """Call `deliver` on the front end's own thread, to hand over the outcome of `LiveLoop.ask`."""

    deliver: Callable[[], object]


class SourceState(Enum):
    RUNNING = auto()
    RESTORED = auto()
    LOST = auto()  # a camera or stream, which is tried again and again
    ENDED = auto()
    FAILED = auto()  # a file


@dataclass(frozen=True)
class SourceChanged:
    state: SourceState
    message: str

    @property
    def is_running(self) -> bool:
        return self.state in (SourceState.RUNNING, SourceState.RESTORED)

    @property
    def is_outage(self) -> bool:
        return self.state in (SourceState.LOST, SourceState.FAILED)

    @property
    def headline(self) -> str:
        """The cause without the remedy: short enough to say aloud."""
        return self.message.partition(". ")[0]


@dataclass(frozen=True)
class Loading:
    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class TaskChanged:
    """A task is ready, or `problem` says why none is running."""

    problem: str = ""


Event = Captured | Recognised | Answered | SourceChanged | Loading | TaskChanged
Listener = Callable[[Event], None]
