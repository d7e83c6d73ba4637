"""Captions in the real window, through PulseAudio, while signs are recognised. Needs a screen.

The speech is synthetic. The microphone hears the speaker at full loudness.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication
from rapidfuzz.distance import Levenshtein

from benchmarks.common import DATA, print_machine
from benchmarks.screen import wait, wait_for
from gesture_app.live.events import Recognised
from gesture_app.speech.voice import SystemVoice
from gesture_app.tasks.conversation import HEARD, TYPED
from gesture_app.ui.app import open_window
from tests.helpers import ffmpeg
from tests.sound import VirtualSpeaker, synthesised, words_of

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
SENTENCES = """
Good morning, how can I help you?
Your appointment has been moved to Thursday afternoon.
Are you allergic to any medicine?
Take these tablets after breakfast and again before you go to bed.
The interpreter is on her way.
Do you want to pay by card or in cash?
Go down the stairs and turn left at the library.
I need to see your passport and your ticket, please.
That sounds good.
We tried to reach your brother last night, but nobody answered, so we left a message with the hotel.
Is anyone else still inside the building?
The train is running late because of the snow.
"""


def noises(rng: np.random.Generator) -> dict[str, np.ndarray]:
    times_s = np.arange(5 * 16000) / 16000
    hiss = rng.normal(0, 1, len(times_s))
    notes_hz = 220 * 2 ** (rng.integers(0, 13, 20).repeat(len(times_s) // 20) / 12)
    return {
        "silence": 0 * hiss,
        "hiss": 0.1 * hiss,
        "rumble": 0.02 * np.convolve(hiss, np.ones(60), "same"),
        "hum": 0.2 * np.sign(np.sin(2 * np.pi * 50 * times_s)),
        "knocks": 0.5 * hiss * np.exp(-60 * (times_s % 0.37)),
        "a tune": 0.3 * np.sin(2 * np.pi * notes_hz * times_s) * np.exp(-6 * (times_s % 0.25)),
    }


def main() -> None:
    print_machine()
    lines = SENTENCES.strip().splitlines()
    speech = [
        pair for v in VOICES for pair in zip(lines, synthesised(lines, v, False), strict=True)
    ]
    app = QApplication([])
    with tempfile.TemporaryDirectory() as name, VirtualSpeaker() as room:
        os.environ.update(room.environment, GESTURE_APP_HOME=name)
        clip, sign = Path(name, "signing.mp4"), DATA / "signs/webcam-clips/please/please.mp4"
        ffmpeg("-stream_loop", 250, "-i", sign, "-c", "copy", clip)
        window = open_window(str(clip), "signs", "", SystemVoice())
        controller, dialogue = window.controller, window.controller.dialogue
        read_s, heard_s = [], []
        controller.happened.connect(
            lambda event: isinstance(event, Recognised) and read_s.append(time.monotonic())
        )
        dialogue.heard.connect(lambda text: heard_s.append(time.monotonic()))
        controller.change("confirm", True)  # the signer never pauses, and would talk over them
        window.live.converse()
        dialogue.listen(True)
        wait_for(
            lambda: dialogue.speaker.wait(0) and "uted" in window.live.conversation.status.text()
        )
        wait(1)

        def captions_of(start) -> list[str]:
            dialogue.start_anew()
            wait_for(start())
            wait(2.5)
            return [turn.text for turn in dialogue.conversation.turns if turn.how == HEARD]

        def played(samples: np.ndarray):
            player = room.play(samples)
            return lambda: player.poll() is not None

        errors, words, waits_s, began_s = 0, 0, [], time.monotonic()
        for line, samples in speech:
            heard = " ".join(captions_of(lambda: played(samples)))  # noqa: B023
            waits_s.append(heard_s[-1] - room.loud_times_s()[-1] if heard else np.inf)
            wrong = Levenshtein.distance(words_of(line), words_of(heard))
            errors, words = errors + wrong, words + len(words_of(line))
            if wrong:
                print(f"  {line} -> {heard}")
        rates = np.histogram(read_s, np.arange(began_s, time.monotonic(), 1.0))[0]
        print(f"Word error rate {errors / words:.1%} of {words} words in {len(speech)} sentences")
        print(
            f"Caption after a sentence: median {np.median(waits_s):.2f} s, most "
            f"{max(waits_s):.2f} s"
        )
        print(f"Signs meanwhile: {rates.mean():.1f} frames/s; {rates.min()} in the worst second")
        for kind, samples in noises(np.random.default_rng(0)).items():
            print(f"Captions of {kind}:", captions_of(lambda: played(samples)))  # noqa: B023

        def own_voice():
            for line in lines[:6]:
                dialogue.say(line, TYPED)
            return lambda: dialogue.speaker.wait(0)

        print("Captions of its own voice:", captions_of(own_voice))
        window.close()
    app.quit()


if __name__ == "__main__":
    main()
