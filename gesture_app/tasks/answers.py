"""Running a task over one whole photo or video."""

from collections.abc import Iterable

from gesture_app.core.frame import Frame
from gesture_app.tasks.protocol import Answer, OnFrame, Task


def answer(
    task: Task, media: Frame | Iterable[Frame], on_frame: OnFrame = lambda frame, reading: None
) -> Answer:
    """A photo's findings come best first, and a video's in time order."""
    if not isinstance(media, Frame):
        return task.read_video(media, on_frame)
    reading = task.read_photo(media)
    on_frame(media, reading)
    return Answer(reading.overview, reading.guesses, reading.hint)
