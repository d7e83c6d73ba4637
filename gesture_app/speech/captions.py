"""Live captions, as the app sees them. The microphone is open only while their process lives."""

import contextlib
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gesture_app.core.children import Child, ChildDiedError, python_command
from gesture_app.core.errors import CancelledError, UserError, explain
from gesture_app.core.progress import Progress, silent
from gesture_app.core.settings import Settings
from gesture_app.runtime.hub import SPEECH, Pretrained, ensure_converted

_LISTENER = python_command("gesture_app.speech.listener")
_STARTING_S, _STALLED_S, _RETRY_S = 30.0, 5.0, 2.0
_DIED = (
    "Captions stopped, and are starting again. If this lasts, check the microphone in the sound "
    "settings, and close other programs."
)


class Waiting(NamedTuple):
    """Nothing is being heard yet: what is under way, or what went wrong."""

    reason: str
    is_problem: bool = False


class GaveUp(NamedTuple):
    """The recogniser could not be fetched, and nothing more will be tried."""

    reason: str


class Sound(NamedTuple):
    """`level` runs from 0 to 1. `hearing` is true while someone speaks, and `paused` while the
    app itself does."""

    level: float
    hearing: bool
    paused: bool


class Draft(NamedTuple):
    text: str


class Caption(NamedTuple):
    """It replaces the draft. Times are those of `time.monotonic`; the text may be empty."""

    text: str
    sure: bool
    start_s: float
    end_s: float


CaptionEvent = Waiting | GaveUp | Sound | Draft | Caption


def recogniser(settings: Settings) -> Pretrained:
    return Pretrained(SPEECH, f"openai/whisper-{settings.whisper}")


def fetch_recogniser(settings: Settings, progress: Progress = silent) -> Path:
    return ensure_converted(recogniser(settings), settings.weights_dir, progress)


class Captions:
    """Listens until it is closed, and starts again whenever the microphone or the process is lost.
    Events arrive on its own thread."""

    def __init__(
        self,
        settings: Settings,
        is_speaking: Callable[[], bool],
        on_event: Callable[[CaptionEvent], None],
    ) -> None:
        self._settings, self._on_event = settings, on_event
        self._closed, self._telling = threading.Event(), threading.RLock()
        self._child: Child | None = None
        self._is_speaking = is_speaking
        self._thread = threading.Thread(target=self._run, name="gesture-app-captions", daemon=True)
        self._thread.start()

    def note_voice(self) -> None:
        """Call before the app's own voice starts and after it ends, from any thread."""
        with self._telling:
            if self._child:
                self._child.send({"speaking": self._is_speaking()})

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            folder = fetch_recogniser(self._settings, self._report)
        except CancelledError:
            return
        except Exception as error:
            self._on_event(GaveUp(explain(error)))
            return
        while not self._closed.is_set():
            try:
                with contextlib.closing(Child(_LISTENER, "Captioning")) as child:
                    self._follow(child, folder)
            except ChildDiedError:  # PortAudio, for one, aborts on a sound system that is amiss
                self._on_event(Waiting(_DIED, True))
            except Exception as error:
                self._on_event(Waiting(explain(error), True))
            self._closed.wait(_RETRY_S)

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._closed.is_set():
            raise CancelledError
        self._on_event(Waiting(f"{stage}, once: {done / total:.0%}" if done else f"{stage}, once"))

    def _follow(self, child: Child, folder: Path) -> None:
        with self._telling:
            self._child = child
            child.send({"folder": str(folder)})
            self.note_voice()
        due_s = time.monotonic() + _STARTING_S
        while not self._closed.is_set():
            message, now_s = child.receive(0.05), time.monotonic()
            if "level" in message:
                due_s = now_s + _STALLED_S
                self._on_event(Sound(**message))
            elif "draft" in message:
                self._on_event(Draft(message["draft"]))
            elif "caption" in message:
                times_s = (now_s - age_s for age_s in message["ages_s"])
                self._on_event(Caption(message["caption"], message["sure"], *times_s))
            elif now_s > due_s:
                raise UserError("The microphone stopped sending sound. Check its connection.")
