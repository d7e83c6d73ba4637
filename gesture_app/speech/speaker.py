"""The one queue through which the app speaks."""

import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from gesture_app.core.errors import UserError, explain
from gesture_app.core.remark import Priority, always
from gesture_app.core.settings import Settings
from gesture_app.speech.utterances import Utterance, UtteranceQueue, cuts_in
from gesture_app.speech.voice import Voice, VoiceHungError

_NOTICE_LIFE_S = 6.0
_TRIES = 3


class SpeechState(NamedTuple):
    """What is being said now, why the last attempt made no sound, and the words that it was for.
    Any may be empty."""

    saying: str = ""
    problem: str = ""
    unsaid: str = ""


class Speaker:
    """Speaks on a thread of its own; no method but `wait` and `close` blocks."""

    def __init__(
        self,
        voice: Voice,
        settings: Settings,
        on_state: Callable[[SpeechState], None] = lambda state: None,
    ) -> None:
        self.voice = voice
        self.state = SpeechState()
        self._settings = settings
        self._on_state = on_state
        self._queue = UtteranceQueue()
        self._changed = threading.Condition()
        self._cut = threading.Event()
        self._current: Utterance | None = None
        self._resume = False
        self._closed = False
        # Saying nothing starts the engine and shows at once whether it and a speaker work.
        self._queue.add(Utterance("", Priority.ALERT))
        self._thread = threading.Thread(target=self._run, name="gesture-app-speech", daemon=True)
        self._thread.start()

    def say(
        self, text: str, priority: Priority = Priority.WORD, holds: Callable[[], bool] = always
    ) -> None:
        """It waits its turn for as long as it `holds`; a notice with no such test, a few
        seconds."""
        is_notice = priority != Priority.WORD and holds is always
        expires_s = time.monotonic() + _NOTICE_LIFE_S if is_notice else math.inf
        utterance = Utterance(text, priority, expires_s, holds)
        with self._changed:
            self._queue.add(utterance)
            if self._current and cuts_in(utterance, self._current) and not self._cut.is_set():
                self._resume = True
                self._cut.set()
            self._changed.notify_all()

    def stop(self, up_to: Priority = Priority.ALERT) -> None:
        """Fall silent now, and forget what was waiting. Priorities past `up_to` go on."""
        with self._changed:
            self._queue.clear(up_to)
            if self._current and self._current.priority <= up_to:
                self._resume = False
                self._cut.set()

    def wait(self, timeout_s: float | None = None) -> bool:
        """Block until all has been said."""
        with self._changed:
            return self._changed.wait_for(lambda: not (self._queue or self._current), timeout_s)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.stop()
            self._changed.notify_all()
        self._thread.join()

    def _run(self) -> None:
        while utterance := self._next():
            self._report(SpeechState(utterance.text, self.state.problem))
            problem = self._speak(utterance.text)
            self._report(SpeechState("", problem, utterance.text if problem else ""))
        self.voice.close()

    def _next(self) -> Utterance | None:
        with self._changed:
            if self._current and self._resume:
                self._queue.put_back(self._current)
            self._current, self._resume = None, False
            while not self._closed:
                self._current = self._queue.pop(time.monotonic())
                if self._current:
                    self._cut.clear()
                    return self._current
                self._changed.notify_all()
                self._changed.wait()
            return None

    def _speak(self, text: str) -> str:
        """Returns why there was no sound, or ""."""
        problem = ""
        for _ in range(_TRIES):
            try:
                self.voice.say(text, self._settings, self._cut)
                return ""
            except VoiceHungError as error:
                problem = str(error)
            except (UserError, OSError) as error:
                return explain(error)
        return problem

    def _report(self, state: SpeechState) -> None:
        self.state = state
        self._on_state(state)
