"""Whole commands on small and large inputs: time and peak memory, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import DATA, print_machine
from tests.helpers import ffmpeg


def measure(name: str, *arguments: object) -> None:
    began_s = time.perf_counter()
    command = [sys.executable, "-m", "gesture_app", *map(str, arguments)]
    app = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(app.pid, 0)
    assert status == 0, name
    print(f"{name:36}{time.perf_counter() - began_s:6.2f} s {usage.ru_maxrss / 1000:5.0f} MB")


def main() -> None:
    print_machine()
    photos = DATA / "handshapes" / "validation"
    photo = photos / "mon95" / "L" / "s03_0.jpg"
    clip = DATA / "signs" / "fingerspelled-words" / "alligator"
    measure("--help", "--help")
    measure("classify, 1 photo", "classify", photo)
    measure("classify, 230 photos", "classify", *photos.glob("mon95/*/s03_*"))
    measure("classify, 2,458 photos", "classify", photos)
    with tempfile.TemporaryDirectory() as name:
        large = Path(name, "large.jpg")
        ffmpeg("-i", photo, "-vf", "scale=8000:6000", large)
        measure("classify, a 48-megapixel photo", "classify", large)
        for height, seconds in ((480, 6), (480, 60), (1080, 6), (2160, 6)):
            video = Path(name, f"{height}-{seconds}.mp4")
            looped = ("-stream_loop", -1, "-i", next(clip.glob("*.mp4")), "-t", seconds)
            ffmpeg(*looped, "-vf", f"scale=-2:{height}", "-preset", "ultrafast", video)
            measure(f"watch --fast, {seconds} s of {height}p", "watch", video, "--fast")
            measure(f"classify, {seconds} s of {height}p", "classify", video)
        for seconds in (6, 180):
            video = Path(name, f"signs-{seconds}.mp4")
            sign = DATA / "signs" / "webcam-clips" / "milk" / "milk.mp4"
            ffmpeg("-stream_loop", -1, "-i", sign, "-t", seconds, "-c", "copy", video)
            measure(f"classify, {seconds} s of signs", "classify", video, "--task", "signs")


if __name__ == "__main__":
    main()
