"""The live loop: a capture thread feeding a recognition thread."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gesture_app.core.errors import CancelledError, UserError, explain
from gesture_app.core.frame import Frame
from gesture_app.core.memory import give_back
from gesture_app.core.progress import Progress
from gesture_app.live.capture import Capture
from gesture_app.live.events import (
    Answered,
    Captured,
    Listener,
    Loading,
    Recognised,
    SourceChanged,
    TaskChanged,
)
from gesture_app.live.mailbox import Mailbox
from gesture_app.media.sources import Source
from gesture_app.tasks.protocol import Task, ending

LoadTask = Callable[[Progress], Task]
_CLOSING_S = 6.0  # over the longest that opening a stream can block


class _Break:
    """The frames before and after this have nothing to do with each other."""


class _Question(NamedTuple):
    work: Callable[[Task], Any]
    then: Callable[[Any], object]


class LiveLoop:
    """Source and task can each be swapped while it runs. No method but `close` blocks."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._mailbox: Mailbox[SourceChanged | LoadTask | _Break | _Question | None] = Mailbox()
        self._captures: list[Capture] = []
        self._task: Task | None = None
        self._loaded = threading.Event()
        self._closing = False
        self._thread = threading.Thread(
            target=self._run, name="gesture-app-recognition", daemon=True
        )
        self._thread.start()

    def use(self, load: LoadTask) -> None:
        self._loaded.clear()
        self._mailbox.put(load)

    def ask(self, work: Callable[[Task], Any], then: Callable[[Any], object]) -> None:
        """Run `work` between two frames. `then` gets its result, or a `UserError`."""
        self._mailbox.put(_Question(work, then))

    def play(self, source: Source, fast: bool = False) -> None:
        self.stop()
        self._captures.append(Capture(source, self._deliver, self._ready, fast))
        self._captures[-1].start()

    def stop(self) -> None:
        """Release the source, and end the word being spelled."""
        for capture in self._captures:
            capture.stop()
        self._captures = [capture for capture in self._captures if capture.is_alive()]
        self._mailbox.put(_Break())

    def close(self) -> None:
        self._closing = True
        self.stop()
        self._mailbox.put(None)
        for thread in (self._thread, *self._captures):
            thread.join(_CLOSING_S)

    def _ready(self) -> bool:
        return self._loaded.wait(0.05) and self._mailbox.wait_until_empty(0.05)

    def _deliver(self, item: Frame | SourceChanged) -> None:
        if isinstance(item, Frame):
            self._listener(Captured(item))
        self._mailbox.put(item)

    def _run(self) -> None:
        while (item := self._mailbox.take()) is not None:
            try:
                if isinstance(item, Frame):
                    if self._task:
                        self._listener(Recognised(self._task.update(item)))
                    continue
                if isinstance(item, _Question):
                    self._listener(Answered(partial(item.then, self._answer(item))))
                    continue
                if self._task:
                    self._listener(Recognised(ending(self._task.finish())))
                if isinstance(item, SourceChanged):
                    self._listener(item)
                elif not isinstance(item, _Break):
                    self._task = None  # free the old networks first
                    self._task = item(self._report)
                    give_back()
                    self._loaded.set()
                    self._listener(TaskChanged())
            except CancelledError:
                return
            except Exception as error:
                self._task = None
                self._listener(TaskChanged(explain(error)))

    def _answer(self, question: _Question) -> Any:
        if self._task is None:
            return UserError("Recognition has stopped. The Live tab says why.")
        try:
            return question.work(self._task)
        except Exception as error:
            return UserError(explain(error))

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._closing:
            raise CancelledError
        self._listener(Loading(stage, done, total))
