"""Beeps that guide: higher near the target, and from the side that it is on."""

import queue
import threading
from collections.abc import Callable

import numpy as np

from gesture_app.core.remark import Tone
from gesture_app.core.settings import Settings

_RATE_HZ, _LENGTH_S = 44100, 0.07
_LOWEST_HZ, _OCTAVES = 330.0, 2.0
_CLOSE_AFTER_S = 2.0
_NO_TONES = (
    "The guiding tones cannot play, so only words will guide. Connect a speaker; on Debian or "
    "Ubuntu, also run `sudo apt install libportaudio2`."
)


def samples_of(tone: Tone, volume: float) -> np.ndarray:
    """(n, 2) for the left and right ear."""
    times_s = np.arange(round(_RATE_HZ * _LENGTH_S)) / _RATE_HZ
    wave = np.sin(2 * np.pi * _LOWEST_HZ * 2 ** (_OCTAVES * tone.nearness) * times_s)
    turn = (np.clip(tone.pan, -1, 1) + 1) * np.pi / 4
    shaped = 0.4 * volume * wave * np.hanning(len(wave))
    return np.outer(shaped, [np.cos(turn), np.sin(turn)]).astype(np.float32)


class Tones:
    """Plays beside the voice, on a thread of its own. A tone that cannot start at once is
    dropped."""

    def __init__(self, settings: Settings, on_problem: Callable[[str], None]) -> None:
        self._settings, self._on_problem = settings, on_problem
        self._waiting: queue.Queue[Tone | None] = queue.Queue()
        self._thread: threading.Thread | None = None

    def play(self, tone: Tone) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="gesture-app-tones", daemon=True)
            self._thread.start()
        if self._waiting.empty():
            self._waiting.put(tone)

    def close(self) -> None:
        if self._thread:
            self._waiting.put(None)
            self._thread.join()

    def _run(self) -> None:
        told = False
        while tone := self._waiting.get():
            try:
                if not self._play_while_they_come(tone):
                    return
            except Exception:  # PortAudio is missing, or has no output
                if not told:
                    self._on_problem(_NO_TONES)
                told = True

    def _play_while_they_come(self, tone: Tone | None) -> bool:
        """Silence keeps the output awake in between. Returns False once closed."""
        import sounddevice  # loading it opens the sound system

        pause, quiet_s = np.zeros((_RATE_HZ // 50, 2), np.float32), 0.0
        with sounddevice.OutputStream(_RATE_HZ, channels=2, latency=0.1) as output:
            while tone and quiet_s < _CLOSE_AFTER_S:
                output.write(pause if quiet_s else samples_of(tone, self._settings.volume))
                try:
                    tone, quiet_s = self._waiting.get_nowait(), 0.0
                except queue.Empty:
                    quiet_s += len(pause) / _RATE_HZ
        return tone is not None
