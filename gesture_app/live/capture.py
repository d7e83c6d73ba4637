"""The thread that reads one source without pause."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from gesture_app.core.errors import explain
from gesture_app.core.frame import Frame
from gesture_app.live.events import SourceChanged, SourceState
from gesture_app.media.sources import Source

_RETRY_S = 1.0


class Capture(threading.Thread):
    """Plays a file at its own pace, and reopens a camera or stream until it is stopped.

    `ready` waits briefly and says whether recognition can take a frame. A file starts only when
    it can, and with `fast` waits for it before every frame.
    """

    def __init__(
        self,
        source: Source,
        deliver: Callable[[Frame | SourceChanged], None],
        ready: Callable[[], bool],
        fast: bool = False,
    ) -> None:
        super().__init__(name="gesture-app-capture", daemon=True)
        self._source, self._deliver, self._ready, self._fast = source, deliver, ready, fast
        self._stopped = threading.Event()
        self._delivering = threading.Lock()
        self._state: SourceChanged | None = None
        self._began_s = time.monotonic()

    def stop(self) -> None:
        """Nothing is delivered after this, though a blocked read may take seconds to end."""
        with self._delivering:
            self._stopped.set()

    def run(self) -> None:
        name = self._source.name
        while not self._stopped.is_set():
            try:
                self._play()
                self._announce(SourceState.ENDED, f"{name} has ended.")
            except Exception as error:
                state = SourceState.LOST if self._source.live else SourceState.FAILED
                self._announce(state, explain(error))
            if not self._source.live:
                return
            self._stopped.wait(_RETRY_S)

    def _play(self) -> None:
        name, zero_s = self._source.name, None
        with contextlib.closing(self._source.frames()) as frames:
            for number, frame in enumerate(frames):
                if number == 0 and self._state:
                    self._announce(SourceState.RESTORED, f"{name} is connected.")
                elif number == 0:
                    self._announce(SourceState.RUNNING, name)
                if self._source.live:
                    frame = replace(frame, time_s=frame.time_s - self._began_s)
                elif self._fast or zero_s is None:
                    while not (self._stopped.is_set() or self._ready()):
                        pass
                    zero_s = time.monotonic() - frame.time_s
                else:
                    self._stopped.wait(zero_s + frame.time_s - time.monotonic())
                if not self._send(frame):
                    return

    def _announce(self, state: SourceState, message: str) -> None:
        # An outage is told once, however its symptom changes from try to try.
        if self._state is None or state != self._state.state:
            self._state = SourceChanged(state, message)
            self._send(self._state)

    def _send(self, item: Frame | SourceChanged) -> bool:
        with self._delivering:
            if not self._stopped.is_set():
                self._deliver(item)
            return not self._stopped.is_set()
