"""A voice that can be cut off at any moment, because it lives in another process."""

import contextlib
import threading
import time
from collections.abc import Sequence
from typing import Protocol

from gesture_app.core.children import Child, ChildDiedError, Message, python_command
from gesture_app.core.errors import UserError
from gesture_app.core.settings import Settings

_ENGINE = python_command("gesture_app.speech.engine")
_PATIENCE_S = 6.0  # on top of the time that the words themselves should take
_CHARACTERS_PER_WORD = 2.0  # far under the true five, to allow for text that is spelled out


class VoiceHungError(UserError):
    """The engine died or stopped answering. A fresh one may work."""


class Voice(Protocol):
    names: Sequence[str]

    def say(self, text: str, settings: Settings, cut: threading.Event) -> None:
        """Return when the sound has ended or `cut` is set; raise `UserError` if there was none."""

    def close(self) -> None: ...


class SystemVoice:
    """The operating system's voices. Use it from one thread."""

    def __init__(self, command: Sequence[str] = _ENGINE, patience_s: float = _PATIENCE_S) -> None:
        self.names: Sequence[str] = ()
        self._command = command
        self._patience_s = patience_s
        self._engine: Child | None = None

    def say(self, text: str, settings: Settings, cut: threading.Event) -> None:
        speaking_s = 60 * len(text) / _CHARACTERS_PER_WORD / settings.rate_wpm
        request = {name: getattr(settings, name) for name in ("voice", "rate_wpm", "volume")}
        if self._engine is None:
            self._engine = Child(self._command, "Speech")
            hello = self._await(self._engine, 2 * self._patience_s, cut)
            if hello is None:
                return
            if hello["problem"]:
                self.close()
                raise UserError(hello["problem"])
            self.names = hello["voices"]
        self._engine.send({"text": text, **request})
        answer = self._await(self._engine, self._patience_s + speaking_s, cut)
        if answer and answer["problem"]:
            raise UserError(answer["problem"])

    def close(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None

    def _await(self, engine: Child, limit_s: float, cut: threading.Event) -> Message | None:
        deadline_s = time.monotonic() + limit_s
        with contextlib.suppress(ChildDiedError):
            while not cut.is_set() and time.monotonic() < deadline_s:
                if answer := engine.receive(0.01):
                    return answer
        self.close()  # pyttsx3's own stop() cannot cut a sound that is playing
        if cut.is_set():
            return None
        raise VoiceHungError("The speech engine stopped answering. Try another voice.")
