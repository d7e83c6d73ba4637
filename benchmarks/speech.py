"""How soon speech starts, and how soon it stops when cut, heard through a virtual speaker."""

import contextlib
import os
import time

import numpy as np

from benchmarks.common import print_machine
from gesture_app.core.settings import Settings
from gesture_app.speech.speaker import Speaker
from gesture_app.speech.voice import SystemVoice
from tests.helpers import wait_until
from tests.sound import VirtualSpeaker


def time_once(speaker: Speaker, output: VirtualSpeaker) -> tuple[float, float]:
    speaker.say("ready")
    speaker.wait()
    time.sleep(0.3)
    output.blocks.clear()
    asked_s = time.monotonic()
    speaker.say("all along a long lane many mellow llamas were lolling in a warm meadow")
    wait_until(output.loud_times_s)
    time.sleep(0.5)
    cut_s = time.monotonic()
    speaker.stop()
    time.sleep(0.8)
    return output.loud_times_s()[0] - asked_s, output.loud_times_s()[-1] - cut_s


def main() -> None:
    print_machine()
    with VirtualSpeaker() as output:
        os.environ.update(output.environment)
        with contextlib.closing(Speaker(SystemVoice(), Settings())) as speaker:
            times_ms = 1000 * np.array([time_once(speaker, output) for _ in range(10)])
    for name, column in zip(("First sound", "Silence after a cut"), times_ms.T, strict=True):
        print(f"{name}: median {np.median(column):.0f} ms, at most {column.max():.0f} ms")


if __name__ == "__main__":
    main()
