"""Running a task over one whole photo or video."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gesture_app.core.finding import Finding, words_of
from gesture_app.core.frame import Frame
from gesture_app.tasks.protocol import Reading, Task


class Answer(NamedTuple):
    text: str
    findings: list[Finding]


def answer(
    task: Task,
    media: Frame | Iterable[Frame],
    on_frame: Callable[[Frame, Reading], None] = lambda frame, reading: None,
) -> Answer:
    """A photo's findings come best first, and a video's in time order."""
    if isinstance(media, Frame):
        reading = task.read_photo(media)
        on_frame(media, reading)
        return Answer(" ".join(g.label for g in reading.guesses if g.sure), reading.guesses)
    findings = []
    try:
        for frame in media:
            reading = task.update(frame)
            findings += reading.committed
            on_frame(frame, reading)
    finally:
        findings += task.finish()
    return Answer(words_of(findings), findings)
