"""The child process that owns the microphone. Sound never leaves it, and is never stored.

It is told whenever the app's own voice starts and stops. It sends the sound's `level`, a `draft`
of the sentence under way, and each `caption`.
"""

import math
import queue
import threading
import time
from pathlib import Path

import numpy as np

from gesture_app.core.children import Message, Send, serve
from gesture_app.core.errors import explain
from gesture_app.media.microphone import listen
from gesture_app.speech.sentences import BLOCK, OPENS, Sentence, SentenceCutter, VoiceDetector
from gesture_app.speech.whisper import Whisper

_ECHO_S = 0.4  # our voice reaches the microphone this long after it has been played out
_DRAFT_EVERY_S, _LEVEL_EVERY = 1.0, 4
_QUIETEST_DB = -60


class Listener:
    def __init__(self) -> None:
        self._deaf_until_s = -math.inf
        self._waiting: queue.SimpleQueue[tuple[Sentence, bool]] = queue.SimpleQueue()

    def note_voice(self, message: Message) -> None:
        if message["speaking"]:
            self._deaf_until_s = math.inf
        else:
            self._deaf_until_s = min(self._deaf_until_s, time.monotonic() + _ECHO_S)

    def run(self, request: Message, send: Send) -> None:
        whisper, detector = Whisper(Path(request["folder"])), VoiceDetector()
        threading.Thread(target=self._write, args=(whisper, send), daemon=True).start()
        cutter, drafted_s, loudest = SentenceCutter(), 0.0, 0.0
        for number, (samples, time_s) in enumerate(listen(BLOCK)):
            if is_deaf := time_s < self._deaf_until_s:
                samples = np.zeros_like(samples)
            chance = detector.chance(samples) * (not is_deaf)
            if sentence := cutter.update(samples, chance, time_s):
                self._waiting.put((sentence, True))
            if not (is_speaking := cutter.is_speaking):
                drafted_s = time_s
            elif time_s - drafted_s >= _DRAFT_EVERY_S and chance >= OPENS:
                drafted_s = time_s
                self._waiting.put((cutter.so_far(), False))
            loudest = max(loudest, float(samples.std()))
            if number % _LEVEL_EVERY == 0:
                level = max(0.0, 1 - 20 * math.log10(loudest + 1e-9) / _QUIETEST_DB)
                send({"level": level, "hearing": is_speaking, "paused": is_deaf})
                loudest = 0.0

    def _write(self, whisper: Whisper, send: Send) -> None:
        try:
            while True:
                sentence, is_whole = self._waiting.get()
                is_behind = not self._waiting.empty()
                if is_whole:
                    text, sure = whisper.hear(sentence.samples, quick=is_behind)
                    ages_s = [time.monotonic() - time_s for time_s in sentence[1:]]
                    send({"caption": text, "sure": sure, "ages_s": ages_s})
                elif not is_behind and (draft := whisper.hear(sentence.samples, quick=True)).sure:
                    send({"draft": draft.text})
        except Exception as error:
            send({"error": explain(error)})


if __name__ == "__main__":
    listener = Listener()
    serve(listener.run, listener.note_voice)
