"""The child process that owns pyttsx3.

It reads a JSON request a line and answers each with a JSON line once the sound has ended.
"""

import json
import os
import re
import subprocess
import sys
import textwrap
import time
from typing import Any

_ASLEEP_AFTER_S = 4.0  # PulseAudio suspends an idle output after five seconds
_WAKING_SILENCE = bytes(4400)  # 0.1 s
_CLAUSE_CHARACTERS = 200
NO_ENGINE = (
    "No speech engine was found. On Debian or Ubuntu, run `sudo apt install espeak-ng alsa-utils`."
)


def clauses(text: str) -> list[str]:
    """Plain words in short pieces.

    Engines take brackets and control characters for commands, and pyttsx3's eSpeak driver
    reports that it has finished at the end of the first clause.
    """
    plain = re.sub(r"[\x00-\x1f<>\[\]\\`]", " ", text)
    pieces = re.split(r"[.,;:!?…。—–]+(?:\s+|$)|\s-+\s", plain)
    lines = (line for piece in pieces for line in textwrap.wrap(piece, _CLAUSE_CHARACTERS))
    return [line for line in lines if any(character.isalnum() for character in line)]


def _wake_speaker() -> str:
    """Play a moment of silence, which a sleeping output would swallow in place of a word.

    Returns why it failed, or "". On Linux, pyttsx3 plays through aplay and ignores its errors.
    """
    if sys.platform != "linux":
        return ""
    command = ["aplay", "-q", "-t", "raw", "-f", "S16_LE", "-r", "22050", "-B", "100000"]
    try:
        played = subprocess.run(command, input=_WAKING_SILENCE, capture_output=True, check=False)
    except FileNotFoundError:
        return "The sound player aplay is missing. Run `sudo apt install alsa-utils`."
    if played.returncode:
        return "No speaker was found. Connect one, or choose an output in the sound settings."
    return ""


def main() -> None:
    # Libraries print too: keep the real standard output for answers alone.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def answer(**fields: Any) -> None:
        answers.write(json.dumps(fields) + "\n")

    try:
        import pyttsx3

        engine = pyttsx3.init()
        voices = {voice.name: voice.id for voice in engine.getProperty("voices")}
        default_voice = engine.getProperty("voice")
    except Exception:  # each platform's driver fails in its own way
        answer(problem=NO_ENGINE, voices=[])
        return
    answer(problem="", voices=sorted(voices))

    sounded_s = -_ASLEEP_AFTER_S
    for line in sys.stdin:
        request = json.loads(line)
        if time.monotonic() - sounded_s >= _ASLEEP_AFTER_S and (problem := _wake_speaker()):
            answer(problem=problem)
            continue
        engine.setProperty("voice", voices.get(request["voice"], default_voice))
        engine.setProperty("rate", int(request["rate_wpm"]))
        engine.setProperty("volume", request["volume"])
        for clause in clauses(request["text"]):
            engine.say(clause)
            engine.runAndWait()
        sounded_s = time.monotonic()
        answer(problem="")


if __name__ == "__main__":
    main()
