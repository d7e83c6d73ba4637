"""The child process that owns pyttsx3.

It reads a JSON request a line and answers each with a JSON line once the sound has ended.
"""

import json
import re
import sys
from collections.abc import Callable
from typing import Any

from gesture_app.core.children import answer_channel
from gesture_app.core.errors import UserError

_NO_ENGINE = "No speech engine was found. On Debian or Ubuntu, run `sudo apt install espeak-ng`."


def plain_words(text: str) -> str:
    """Engines take brackets, backslashes and control characters for commands."""
    return re.sub(r"[\x00-\x1f<>\[\]\\`]", " ", text).strip()


def _output(engine: Any) -> tuple[Callable[[str], None], str]:
    """The function that speaks, and the default voice."""
    if sys.platform == "linux":
        from gesture_app.speech.espeak import DEFAULT_VOICE, EspeakPlayer

        engine.proxy.setBusy(False)  # or it holds settings back until its own loop runs
        return EspeakPlayer().say, DEFAULT_VOICE

    def say(text: str) -> None:
        if text:
            engine.say(text)
            engine.runAndWait()

    return say, engine.getProperty("voice")


def main() -> None:
    send = answer_channel()

    def answer(**fields: Any) -> None:
        send(fields)

    try:
        import pyttsx3

        engine = pyttsx3.init()
        voices = {voice.name: voice.id for voice in engine.getProperty("voices")}
        say, default_voice = _output(engine)
    except Exception:  # each platform's driver fails in its own way
        answer(problem=_NO_ENGINE, voices=[])
        return
    answer(problem="", voices=sorted(voices))

    for line in sys.stdin:
        request = json.loads(line)
        engine.setProperty("voice", voices.get(request["voice"], default_voice))
        engine.setProperty("rate", int(request["rate_wpm"]))
        engine.setProperty("volume", request["volume"])
        try:
            say(plain_words(request["text"]))
            answer(problem="")
        except UserError as error:
            answer(problem=str(error))


if __name__ == "__main__":
    main()
