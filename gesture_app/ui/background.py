"""Work that must not hold up the window."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from gesture_app.core.errors import CancelledError, explain


class Background(QObject):
    """Runs a generator on a thread, and hands over what it yields. One job at a time."""

    yielded = Signal(object)
    ended = Signal(str)  # why it failed, or ""
    _relay = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: tuple[threading.Thread, threading.Event] | None = None
        self._relay.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[Callable[..., None]], Iterator[Any]]) -> None:
        """`work` is given a function that raises once the job is cancelled."""
        self.cancel()
        cancelled = threading.Event()

        def check(*_: object) -> None:
            if cancelled.is_set():
                raise CancelledError

        def run() -> None:
            try:
                with contextlib.closing(work(check)) as items:  # type: ignore[type-var]
                    for item in items:
                        check()
                        self._relay.emit(cancelled, item, None)
                self._relay.emit(cancelled, None, "")
            except Exception as error:
                self._relay.emit(cancelled, None, explain(error))

        self._job = threading.Thread(target=run, name="gesture-app-background"), cancelled
        self._job[0].start()

    def cancel(self) -> None:
        """Nothing more is heard of the job."""
        if self._job:
            (thread, cancelled), self._job = self._job, None
            cancelled.set()
            thread.join()

    def _deliver(self, cancelled: threading.Event, item: object, problem: str | None) -> None:
        if cancelled.is_set():
            return
        if problem is None:
            self.yielded.emit(item)
        else:
            self.cancel()
            self.ended.emit(problem)
