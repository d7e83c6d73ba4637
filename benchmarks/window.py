"""The real window: time to start, memory, and CPU on a still, empty scene. Needs a screen."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import DATA, print_machine
from tests.helpers import ffmpeg

# The app as it is, printing the time of its first paint and of its first landmarks.
WATCHED_APP = """
import sys, time
from gesture_app.cli.main import main
from gesture_app.ui.chart import Chart
from gesture_app.ui.preview import Preview

def tell_once(kind, method, when):
    original = getattr(kind, method)
    def watched(self, value):
        original(self, value)
        if when(value) and method not in told:
            told.add(method)
            print(time.time(), flush=True)
    setattr(kind, method, watched)

told = set()
tell_once(Chart, "paintEvent", lambda event: True)
tell_once(Preview, "show_reading", lambda reading: reading.hands)
main(sys.argv[1:])
"""


def start(source: Path) -> psutil.Popen:
    command = [sys.executable, "-c", WATCHED_APP, "--source", source]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def time_start(clip: Path) -> list[float]:
    began_s = time.time()
    with start(clip) as app:
        times_s = sorted(float(app.stdout.readline()) - began_s for _ in range(2))
        app.terminate()
    return times_s


def footprint(name: str, clip: Path) -> None:
    with start(clip) as app:
        time.sleep(6)
        family = [app, *app.children(recursive=True)]
        for process in family:
            process.cpu_percent()
        time.sleep(10)
        cpu = sum(process.cpu_percent() for process in family)
        megabytes = sum(process.memory_info().rss for process in family) / 1e6
        app.terminate()
    print(f"{name}: {cpu:.0f}% of one core, {megabytes:.0f} MB with the speech process")


def main() -> None:
    print_machine()
    signing = DATA / "signs" / "webcam-clips" / "please" / "please.mp4"
    empty = min((DATA / "handshapes" / "validation" / "kaggle-asl-alphabet" / "none").iterdir())
    with tempfile.TemporaryDirectory() as name:
        os.environ["GESTURE_APP_HOME"] = name
        window_s, landmarks_s = zip(*(time_start(signing) for _ in range(5)), strict=True)
        print(f"Window after {statistics.median(window_s):.2f} s")
        print(f"First landmarks after {statistics.median(landmarks_s):.2f} s")
        still, busy = Path(name, "still.mp4"), Path(name, "busy.mp4")
        noisy = "scale=640:480,noise=alls=6:allf=t,format=yuv420p"
        ffmpeg(
            "-loop", 1, "-i", empty, "-t", 20, "-r", 30, "-vf", noisy, "-preset", "ultrafast", still
        )
        ffmpeg("-stream_loop", 9, "-i", signing, "-c", "copy", busy)
        footprint("Still, empty scene", still)
        footprint("Signing", busy)


if __name__ == "__main__":
    main()
