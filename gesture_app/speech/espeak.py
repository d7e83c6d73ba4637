"""Sound on Linux: pyttsx3's eSpeak binding makes the samples, and we play them.

The driver's own playback drops the last second of every utterance, which is the whole of a
single word, and ignores a player that fails.
"""

import ctypes
import subprocess
import time
from typing import Any

from pyttsx3.drivers import _espeak

from gesture_app.core.errors import UserError

DEFAULT_VOICE = "en-us"
_RATE_HZ = 22050
_PLAYER = ("aplay", "-q", "-t", "raw", "-f", "S16_LE", "-r", str(_RATE_HZ), "-B", "100000")
_ASLEEP_AFTER_S = 4.0  # PulseAudio suspends an idle output after five seconds
_WAKING_SILENCE = bytes(2 * _RATE_HZ // 5)  # a waking output swallows this in place of a word


class EspeakPlayer:
    """Make it after `pyttsx3.init()`, whose voice, rate and volume it speaks with."""

    def __init__(self) -> None:
        self._samples = bytearray()
        self._sounded_s = time.monotonic() - _ASLEEP_AFTER_S
        _espeak.SetSynthCallback(self._collect)

    def say(self, text: str) -> None:
        asleep = time.monotonic() - self._sounded_s >= _ASLEEP_AFTER_S
        self._samples = bytearray(_WAKING_SILENCE if asleep else b"")
        _espeak.Synth(text.encode(errors="ignore"), flags=_espeak.ENDPAUSE | _espeak.CHARS_UTF8)
        _espeak.Synchronize()
        try:
            subprocess.run(_PLAYER, input=self._samples, capture_output=True, check=True)
        except FileNotFoundError as error:
            raise UserError(
                "The player aplay is missing. Run `sudo apt install alsa-utils`."
            ) from error
        except subprocess.CalledProcessError as error:
            raise UserError(
                "No speaker was found. Connect one, or choose an output in the sound settings."
            ) from error
        self._sounded_s = time.monotonic()

    def _collect(self, samples: Any, count: int, events: Any) -> int:
        if count > 0:
            self._samples += ctypes.string_at(samples, 2 * count)
        return 0
