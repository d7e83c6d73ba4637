"""Running a slow look beside the frames, one at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Seen = TypeVar("Seen")


class Beat(Generic[Seen]):
    """Without `in_background`, a look is over as soon as it starts: files give the same answer
    on any machine."""

    def __init__(self, in_background: bool) -> None:
        self._in_background = in_background
        self._look: Future[Seen] | None = None
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return self._look is not None

    def start(self, look: Callable[[], Seen]) -> None:
        self._look = future = Future[Seen]()

        def run() -> None:
            try:
                future.set_result(look())
            except Exception as error:
                future.set_exception(error)

        if self._in_background:
            self._thread = threading.Thread(target=run, name="gesture-app-look", daemon=True)
            self._thread.start()
        else:
            run()

    def collect(self) -> Seen | None:
        """The look's result, once; its error is raised here."""
        look = self._look
        if look is None or not look.done():
            return None
        self.drop()
        return look.result()

    def drop(self) -> None:
        """Wait for the look, since its networks serve one thread at a time, and forget it."""
        if self._thread:
            self._thread.join()
        self._look = self._thread = None
